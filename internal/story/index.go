// Package story groups documents into stories as they come, and weaves the
// documents of a story into one stream of events.
//
// A document joins the story that it is most like, or starts one. That choice is
// final, since its prediction has gone out with the story's id.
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

	"ensue/internal/model/bundled"
	"ensue/schemas"
)

// Options are the settings of threading.
type Options struct {
	// Stories is how many may be joined. The one that has been quiet longest makes room.
	Stories int
	// Threshold is how alike a document and a story must be.
	Threshold float64
	// Horizon is how long a forecast stays open.
	Horizon time.Duration
}

// Defaults has a threshold that was tuned on topics 1 to 20 of ECB+.
var Defaults = Options{Stories: 10000, Threshold: 0.32, Horizon: 7 * 24 * time.Hour}

const (
	// mostSentences is how far a document is read.
	mostSentences = 200
	// A story is found by so many of its heaviest terms, and so many stories are then compared in full.
	keyTerms, shortlist = 32, 16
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

	keys vector
}

type posting struct {
	story  *story
	weight float32
}

// An Index holds the stories that may be joined. It is for one goroutine.
type Index struct {
	Options
	ranks   ranks
	stories *simplelru.LRU[string, *story]
	byTerm  map[uint32][]posting
	// members has the story of each recent document, for Assign.
	members *simplelru.LRU[string, string]
	// dropped, if set, is told of a story that has made room.
	dropped func(id string)
	now     func() time.Time
}

// NewIndex returns one with no stories.
func NewIndex(o Options) (*Index, error) {
	v, err := bundled.Vocabulary()
	if err != nil {
		return nil, err
	}
	x := &Index{Options: o, ranks: make(ranks, len(v.Words)), byTerm: map[uint32][]posting{}, now: time.Now}
	for rank, word := range v.Words {
		x.ranks[word] = rank
	}
	if x.members, err = simplelru.NewLRU[string, string](4*o.Stories, nil); err != nil {
		return nil, err
	}
	x.stories, err = simplelru.NewLRU(o.Stories, func(id string, s *story) {
		if x.unlist(s); x.dropped != nil {
			x.dropped(id)
		}
	})
	return x, err
}

// Assign returns the id of a valid document's story, and adds the document to it. It stores nothing.
func (x *Index) Assign(d *schemas.Events) string {
	known, _ := x.members.Get(d.ID)
	if d.Deleted || d.Skipped != "" || known != "" && cmp.Or(d.Story, known) == known {
		return cmp.Or(d.Story, known)
	}
	p := x.ranks.describe(d)
	id := cmp.Or(d.Story, x.match(d, p))
	x.members.Add(d.ID, id)
	x.add(id, d, p)
	return id
}

// match returns the story that a document is most like, or else the id of a new one.
func (x *Index) match(d *schemas.Events, p *profile) string {
	rough := map[*story]float32{}
	for _, t := range p[wording] {
		for _, at := range x.byTerm[t.Hash] {
			rough[at.story] += t.Weight * at.weight
		}
	}
	// Most share only a common word, and are not worth sorting.
	maps.DeleteFunc(rough, func(_ *story, score float32) bool { return float64(score) < x.Threshold/8 })
	candidates := slices.SortedFunc(maps.Keys(rough), func(a, b *story) int { return cmp.Or(cmp.Compare(rough[b], rough[a]), cmp.Compare(a.ID, b.ID)) })
	id, best, when := fmt.Sprintf("s-%.6x", sha256.Sum256([]byte(d.ID))), x.Threshold, published(d)
	for _, s := range candidates[:min(len(candidates), shortlist)] {
		if score := s.likeness(p, when); score > best {
			id, best = s.ID, score
		}
	}
	return id
}

func (s *story) likeness(p *profile, when time.Time) (score float64) {
	compared := aspects
	// Dates draw texts together within three days, and part them after that. The years and weekdays
	// of the text then need not stand in for them, and a story may go on to new figures.
	if !when.IsZero() && s.Published != 0 {
		days := math.Abs(float64(when.Unix()-s.Published)) / (24 * 60 * 60)
		score, compared = 0.05*(1-math.Log2(1+days/3)), numbers
	}
	for aspect := range compared {
		if len(p[aspect]) > 0 && len(s.Profile[aspect]) > 0 {
			score += weights[aspect] * (p[aspect].cosine(s.Profile[aspect]) - usual[aspect])
		}
	}
	return score
}

// published returns the zero time if a document has no date as exact as a day.
func published(d *schemas.Events) time.Time {
	t, err := time.Parse(time.RFC3339, d.Published)
	if err != nil {
		t, _ = time.Parse(time.DateOnly, d.Published)
	}
	return t
}

func (x *Index) add(id string, d *schemas.Events, p *profile) *story {
	s, ok := x.stories.Get(id)
	if !ok {
		s = &story{ID: id}
	}
	// A date in the future is a slip, and would part the story from all that follows.
	if when := published(d); !when.IsZero() && (s.Published == 0 || when.Unix() > s.Published) {
		s.Published = min(when.Unix(), x.now().Unix())
	}
	s.Profile.add(p)
	x.put(s)
	return s
}

// put lists a story under the terms that it now has.
func (x *Index) put(s *story) {
	x.unlist(s)
	s.keys = s.Profile[wording].heaviest(keyTerms)
	norm := float32(max(s.Profile[wording].norm(), 1e-9))
	for _, t := range s.keys {
		x.byTerm[t.Hash] = append(x.byTerm[t.Hash], posting{s, t.Weight / norm})
	}
	x.stories.Add(s.ID, s)
}

func (x *Index) unlist(s *story) {
	for _, t := range s.keys {
		if x.byTerm[t.Hash] = slices.DeleteFunc(x.byTerm[t.Hash], func(p posting) bool { return p.story == s }); len(x.byTerm[t.Hash]) == 0 {
			delete(x.byTerm, t.Hash)
		}
	}
	s.keys = nil
}
