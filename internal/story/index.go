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
	// Horizon is how long a forecast stays open.
	Horizon time.Duration
}

// Defaults has a threshold that was tuned on topics 1 to 20 of ECB+.
var Defaults = Options{Stories: 10000, Threshold: 0.32, Horizon: 7 * day}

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
	// Published is the latest date of its documents, in seconds since 1970, or zero if they have none.
	Published int64 `msgpack:"published"`
	// Joined is when its latest document came.
	Joined int64 `msgpack:"joined"`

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
	if id == "" {
		id = x.match(d, p)
	}
	x.members.Add(d.ID, id)
	x.add(id, d, p)
	return id
}

// Gone reports whether a record stands for a document that was retracted or skipped, and so tells nothing.
func Gone(d *schemas.Events) bool { return d.Deleted || d.Skipped != "" }

// match returns the id of the story that a document is most like, or else the id of a new story.
func (x *Index) match(d *schemas.Events, p *profile) string {
	id := fmt.Sprintf("s-%.6x", sha256.Sum256([]byte(d.ID)))
	best := x.Threshold
	when := published(d)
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
	if !when.IsZero() && s.Published != 0 {
		// Dates draw texts together within three days, and part them after that.
		days := math.Abs(float64(when.Unix()-s.Published)) / day.Seconds()
		score = 0.05 * (1 - math.Log2(1+days/3))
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

// published returns the date of a document, or the zero time if it has no date as exact as a day.
func published(d *schemas.Events) time.Time {
	t, err := time.Parse(time.RFC3339, d.Published)
	if err != nil {
		t, _ = time.Parse(time.DateOnly, d.Published)
	}
	return t
}

// add adds a document's profile and date to the story with an id, which may be new, and returns the story.
func (x *Index) add(id string, d *schemas.Events, p *profile) *story {
	s, ok := x.stories.Get(id)
	if !ok {
		s = &story{ID: id}
	}
	if when := published(d); !when.IsZero() && (s.Published == 0 || when.Unix() > s.Published) {
		// A date in the future is a slip, and would part the story from all that follows.
		s.Published = min(when.Unix(), x.now().Unix())
	}
	s.Profile.add(p)
	x.put(s)
	return s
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
