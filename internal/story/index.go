package story

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"ensue/schemas"
)

// Options are the settings of threading.
type Options struct {
	// Stories is how many stories may be joined. The story that has been quiet longest makes room for a new story.
	Stories int
	// Threshold is how alike a document and a story must be.
	Threshold float64
}

// Defaults has a threshold that was tuned on topics 1 to 20 of ECB+.
var Defaults = Options{Stories: 10000, Threshold: 0.32}

const (
	day = 24 * time.Hour
	// mostSentences is how far a document is read.
	mostSentences = 200
	// keyTerms is how many of its heaviest terms a story can be found by.
	keyTerms = 32
	// shortlist is how many of the stories that are found are compared with a document in full.
	shortlist = 16
	// membersPerStory is how many documents Assign remembers for each story that the index can hold.
	membersPerStory = 4
	// mostDates is how many dates a story remembers.
	mostDates = 8
)

// An aspect that both texts have adds its weight times the cosine's excess over what is usual.
var (
	weights = [aspects]float64{wording: 1, people: 0.2, places: 0.15, numbers: 0.25, years: 0.22, weekdays: 0.12}
	usual   = [aspects]float64{people: 0.3, places: 0.4, numbers: 0.2, years: 0.4, weekdays: 0.4}
)

// A story is what a document is compared with.
type story struct {
	ID      string  `msgpack:"id"`
	Profile profile `msgpack:"profile"`
	// Dates has the last few different dates of its documents, as they came, in seconds since 1970.
	Dates []int64 `msgpack:"dates"`
	// Floor is the highest Joined of its documents from release 1, which filed a document at its arrival.
	// Any other document is filed after those.
	Floor int64 `msgpack:"joined"`
	// Touched orders the stories by when they last changed.
	Touched int64 `msgpack:"touched"`

	// keys are the terms under which the index lists the story.
	keys vector
}

// A posting lists a story under a term, with the term's weight in the story's wording.
type posting struct {
	story  *story
	weight float32
}

// An Index holds the stories that may be joined. It is for one goroutine.
type Index struct {
	Options
	now     func() time.Time
	ranks   ranks
	stories *simplelru.LRU[string, *story]
	byTerm  map[uint32][]posting
	// members has the story of each recent document, for Assign.
	members *simplelru.LRU[string, string]
	// touches is the Touched of the story that changed last.
	touches int64
	// dropped, if set, is called with the id of each story that makes room for another.
	dropped func(id string)
}

// NewIndex returns an index with no stories.
func NewIndex(o Options) (*Index, error) { return newIndex(o, time.Now) }

func newIndex(o Options, now func() time.Time) (*Index, error) {
	ranks, err := bundledRanks()
	if err != nil {
		return nil, err
	}
	x := &Index{Options: o, now: now, ranks: ranks, byTerm: map[uint32][]posting{}}
	x.members, err = simplelru.NewLRU[string, string](membersPerStory*o.Stories, nil)
	if err != nil {
		return nil, err
	}
	x.stories, err = simplelru.NewLRU(o.Stories, x.evict)
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Assign returns the id of a valid document's story, and adds the document to that story. It stores nothing.
func (x *Index) Assign(d *schemas.Events) string {
	known, _ := x.members.Get(d.ID)
	id := cmp.Or(d.Story, known)
	alreadyThere := known != "" && id == known
	if Gone(d) || alreadyThere {
		return id
	}
	p := x.ranks.describe(d)
	date := toTheDay(x.ownDate(d))
	if id == "" {
		id = x.match(d.ID, p, date)
	}
	x.members.Add(d.ID, id)
	x.add(id, p, date)
	return id
}

// Gone reports whether a record stands for a document that was retracted or skipped, and so tells nothing.
func Gone(d *schemas.Events) bool { return d.Deleted || d.Skipped != "" }

// match returns the id of the story that a document is most like, or else the id of a new story.
// The date is the zero time if the document has none.
func (x *Index) match(document string, p *profile, when time.Time) string {
	id := fmt.Sprintf("s-%.6x", sha256.Sum256([]byte(document)))
	best := x.Threshold
	for _, s := range x.candidates(p) {
		if score := s.likeness(p, when); score > best {
			id = s.ID
			best = score
		}
	}
	return id
}

// candidates returns the shortlist of stories whose key terms best match the wording of a document.
func (x *Index) candidates(p *profile) []*story {
	rough := map[*story]float32{}
	for _, t := range p[wording] {
		for _, at := range x.byTerm[t.Hash] {
			rough[at.story] += t.Weight * at.weight
		}
	}
	// Most stories share only a common word with the document, and are not worth sorting.
	maps.DeleteFunc(rough, func(_ *story, score float32) bool { return float64(score) < x.Threshold/8 })
	found := slices.SortedFunc(maps.Keys(rough), func(a, b *story) int {
		return cmp.Or(cmp.Compare(rough[b], rough[a]), cmp.Compare(a.ID, b.ID))
	})
	return found[:min(len(found), shortlist)]
}

// likeness scores a document, by its profile and its date, against the story.
func (s *story) likeness(p *profile, when time.Time) (score float64) {
	compared := aspects
	if !when.IsZero() && len(s.Dates) > 0 {
		// Dates draw texts together within three days, and part them after that.
		score = 0.05 * (1 - math.Log2(1+s.daysFrom(when)/3))
		// The years and weekdays of the text need not stand in for dates, and a story may go on to
		// new figures. So only the aspects before numbers are compared.
		compared = numbers
	}
	for aspect := range compared {
		if len(p[aspect]) > 0 && len(s.Profile[aspect]) > 0 {
			score += weights[aspect] * (p[aspect].cosine(s.Profile[aspect]) - usual[aspect])
		}
	}
	return score
}

// daysFrom returns the days between a time and the nearest of the story's dates.
// So a document with a wrong date does not part its story from all that follows.
func (s *story) daysFrom(when time.Time) float64 {
	nearest := math.Inf(1)
	for _, date := range s.Dates {
		nearest = min(nearest, math.Abs(float64(when.Unix()-date)))
	}
	return nearest / day.Seconds()
}

// add adds a document's profile, and its date unless that is the zero time, to the story with an id.
// It returns the story, which may be new.
func (x *Index) add(id string, p *profile, when time.Time) *story {
	s, ok := x.stories.Peek(id)
	if !ok {
		s = &story{ID: id}
	}
	if !when.IsZero() {
		others := slices.DeleteFunc(s.Dates, func(date int64) bool { return date == when.Unix() })
		s.Dates = append(others[max(0, len(others)-mostDates+1):], when.Unix())
	}
	s.Profile.add(p)
	x.touch(s)
	return s
}

// touch notes that a story has changed.
func (x *Index) touch(s *story) {
	x.touches++
	s.Touched = x.touches
	x.put(s)
}

// replace makes the index hold only some stories, which are in the order in which they last changed.
func (x *Index) replace(stories []*story) {
	// The old stories are not making room, so they are not reported as dropped.
	dropped := x.dropped
	x.dropped = nil
	clear(x.byTerm)
	x.stories.Purge()
	x.dropped = dropped
	x.touches = 0
	for _, s := range stories {
		x.put(s)
		x.touches = s.Touched
	}
}

// put lists a story under the terms that it now has, and makes it the most recent story.
func (x *Index) put(s *story) {
	x.unlist(s)
	s.keys = s.Profile[wording].heaviest(keyTerms)
	norm := s.Profile[wording].divisor()
	for _, t := range s.keys {
		x.byTerm[t.Hash] = append(x.byTerm[t.Hash], posting{story: s, weight: t.Weight / norm})
	}
	x.stories.Add(s.ID, s)
}

func (x *Index) unlist(s *story) {
	for _, t := range s.keys {
		others := slices.DeleteFunc(x.byTerm[t.Hash], func(p posting) bool { return p.story == s })
		if len(others) == 0 {
			delete(x.byTerm, t.Hash)
		} else {
			x.byTerm[t.Hash] = others
		}
	}
	s.keys = nil
}

func (x *Index) evict(id string, s *story) {
	x.unlist(s)
	if x.dropped != nil {
		x.dropped(id)
	}
}
