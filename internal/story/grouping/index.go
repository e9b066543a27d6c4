package grouping

import (
	"cmp"
	"slices"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Options are the settings of grouping.
type Options struct {
	// Stories is how many stories may be joined. The story that has been quiet longest makes room for a new story.
	Stories int
	// Threshold is the least chance that a document belongs to a story, at which it joins that story.
	// Two stories are merged at the same chance.
	Threshold float64
}

// Defaults has the threshold that scored best on held-out parts of the model's training streams.
var Defaults = Options{Stories: 10000, Threshold: 0.3}

// A Story is a story that can be joined. The caller may store and load its exported fields, and must not change them.
type Story struct {
	ID        string   `msgpack:"id"`
	Situation string   `msgpack:"situation"`
	Profile   *Profile `msgpack:"summed"`
	// Touched orders the stories by when they last changed. No two stories share it.
	Touched int64 `msgpack:"touched"`

	shape *shape
	// keys are the terms under which the index lists the story.
	keys terms
	// slot is the story's index in the index's slots, while it is listed.
	slot int32
}

// A situation groups some stories.
type situation struct {
	id string
	// stories counts its live stories.
	stories int
	// Most situations only ever have one story, and are described by its profile. That story is the founder.
	// When another comes, the situation gets a profile of its own, and has no founder.
	founder *Story
	own     *shape
}

func (s *situation) shape() *shape {
	if s.founder != nil {
		return s.founder.shape
	}
	return s.own
}

// A Journal is told of each change to an index, so that it can keep a copy.
type Journal interface {
	SaveStory(*Story)
	// DropStory is told of a story that has made room for another, or has been merged into another.
	DropStory(id string)
	SaveSituation(id string, p *Profile)
	DropSituation(id string)
}

type noJournal struct{}

func (noJournal) SaveStory(*Story)               {}
func (noJournal) DropStory(string)               {}
func (noJournal) SaveSituation(string, *Profile) {}
func (noJournal) DropSituation(string)           {}

// NoJournal is for an index that is not stored.
var NoJournal Journal = noJournal{}

// An Index holds the stories that may be joined, and their situations. It is for one goroutine.
type Index struct {
	Options
	judge      Judge
	stories    *simplelru.LRU[string, *Story]
	situations map[string]*situation
	postings   *postings
	recent     *recent
	// touches is the Touched of the story that changed last.
	touches int64
	// rows is reused by each question.
	rows []float32
}

// NewIndex returns an index with no stories.
func NewIndex(o Options, judge Judge) (*Index, error) {
	// The index itself drops the stories that it has no room for, so the list always has room for one more.
	stories, err := simplelru.NewLRU[string, *Story](o.Stories+1, nil)
	if err != nil {
		return nil, err
	}
	x := &Index{Options: o, judge: judge, stories: stories}
	x.Load(nil, nil, NoJournal)
	return x, nil
}

// Load makes the index hold only what a journal has kept: some stories, and the profiles of situations by their ids.
// The journal is told of the stories that there is no room for.
func (x *Index) Load(stories []*Story, situations map[string]*Profile, j Journal) {
	x.stories.Purge()
	x.postings = &postings{lists: map[uint32][]posting{}}
	x.recent = new(recent)
	x.situations = map[string]*situation{}
	x.touches = 0
	for id, p := range situations {
		x.situations[id] = &situation{id: id, own: shapeOf(p)}
	}
	slices.SortFunc(stories, func(a, b *Story) int { return cmp.Compare(a.Touched, b.Touched) })
	for _, s := range stories {
		x.enter(s)
		x.put(s)
	}
	// A situation must count all its stories before any is dropped.
	for _, s := range stories[:max(0, len(stories)-x.Stories)] {
		x.drop(s, j)
	}
}

// Len counts the live stories.
func (x *Index) Len() int { return x.stories.Len() }

// Story returns the live story with an id, or nil.
func (x *Index) Story(id string) *Story {
	s, _ := x.stories.Peek(id)
	return s
}

// A Placement says where a document goes.
type Placement struct {
	Story, Situation string
	// Merged has the ids of the stories that become part of the document's story.
	Merged []string
}

// Add puts a document's profile where a placement says. The story moves to the placement's situation.
func (x *Index) Add(at Placement, document *Profile, j Journal) {
	s := x.Story(at.Story)
	if s == nil {
		s = &Story{ID: at.Story, Profile: new(Profile)}
	}
	// news is what the situation does not have yet.
	news := document
	sum := s.Profile
	for _, id := range at.Merged {
		if absorbed := x.Story(id); absorbed != nil && absorbed != s {
			sum = sum.Plus(absorbed.Profile)
			if absorbed.Situation != at.Situation {
				news = absorbed.Profile.Plus(news)
			}
			x.drop(absorbed, j)
		}
	}
	sum = sum.Plus(document)
	if s.shape == nil || s.Situation != at.Situation {
		x.leave(s, j)
		s.Situation = at.Situation
		x.enter(s)
		news = sum
	}
	if wider := x.situations[s.Situation]; wider.founder == nil {
		wider.own = shapeOf(wider.own.Plus(news))
		j.SaveSituation(wider.id, wider.own.Profile)
	}
	x.Redescribe(s, sum, j)
	if x.stories.Len() > x.Stories {
		_, quietest, _ := x.stories.GetOldest()
		x.drop(quietest, j)
	}
}

// Redescribe gives a story another profile, as when a document has left it. Its situation is left to forget by fading.
func (x *Index) Redescribe(s *Story, p *Profile, j Journal) {
	x.unlist(s)
	s.Profile = p
	s.Touched = x.touches + 1
	x.put(s)
	j.SaveStory(s)
}

// put makes a story that is not listed the most recent story.
func (x *Index) put(s *Story) {
	x.recent.add(s, x.touches)
	x.touches = s.Touched
	s.shape = shapeOf(s.Profile)
	x.postings.list(s)
	x.stories.Add(s.ID, s)
}

func (x *Index) unlist(s *Story) {
	x.postings.unlist(s)
	x.recent.remove(s)
}

func (x *Index) drop(s *Story, j Journal) {
	x.unlist(s)
	x.stories.Remove(s.ID)
	x.leave(s, j)
	j.DropStory(s.ID)
}

// enter counts a story in its situation, which may be new.
func (x *Index) enter(s *Story) {
	wider := x.situations[s.Situation]
	switch {
	case wider == nil:
		wider = &situation{id: s.Situation, founder: s}
		x.situations[wider.id] = wider
	case wider.founder != nil:
		wider.own = wider.founder.shape
		wider.founder = nil
	}
	wider.stories++
}

// leave takes a story out of its situation, if it has entered one. The situation ends with its last story.
func (x *Index) leave(s *Story, j Journal) {
	if s.shape == nil {
		return
	}
	wider := x.situations[s.Situation]
	wider.stories--
	if wider.stories > 0 {
		return
	}
	delete(x.situations, wider.id)
	if wider.founder == nil {
		j.DropSituation(wider.id)
	}
}
