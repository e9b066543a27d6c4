package grouping

import (
	"math"
	"slices"
	"time"
)

const (
	// recentChanges is how many of the index's last changes count as recent. A term is thus as rare in
	// a long stream as in a short one.
	recentChanges = 1000
	// countBits is how much of a key chooses its counter. Terms seldom share one.
	countBits = 20
	// crowdChanges is how many of the last changes tell how busy the stream is.
	crowdChanges = 128
)

// recent knows the stories that changed last, so that the user's own stream tells what is common in it.
// A financial wire has "shares" in half of its reports, and there the word tells nothing.
type recent struct {
	// ring has each recent story in the slot of its last change.
	ring    [recentChanges]*Story
	stories int
	// counts has how many of those stories have each term.
	counts [1 << countBits]uint16
}

func slotOf(key uint32) uint32 { return (key ^ key>>countBits) % (1 << countBits) }

// add takes in the story that changed last. The index's change before that had the number last.
func (r *recent) add(s *Story, last int64) {
	for n := max(last, s.Touched-recentChanges) + 1; n <= s.Touched; n++ {
		if old := r.ring[n%recentChanges]; old != nil {
			r.remove(old)
		}
	}
	r.ring[s.Touched%recentChanges] = s
	r.stories++
	for _, t := range s.Profile.Terms {
		r.counts[slotOf(t.key)]++
	}
}

// remove takes out a story, if it is recent. The story must be as it was when it was added.
func (r *recent) remove(s *Story) {
	if r.ring[s.Touched%recentChanges] != s {
		return
	}
	r.ring[s.Touched%recentChanges] = nil
	r.stories--
	for _, t := range s.Profile.Terms {
		r.counts[slotOf(t.key)]--
	}
}

// rarity returns how few of the recent stories have a term, from 0 to 1.
func (r *recent) rarity(key uint32) float32 {
	const few = 3
	return float32(math.Sqrt(few / (few + float64(r.counts[slotOf(key)]))))
}

// discount returns the factor by which a word counts for less because many of the recent stories have it.
func (r *recent) discount(key uint32) float32 {
	// The first few stories are not taken for the whole stream.
	const unseen = 30
	// A word counts half if this share of the stories have it.
	const halving = 0.1
	share := float64(r.counts[slotOf(key)]) / float64(r.stories+unseen)
	return float32(1 / (1 + share/halving))
}

// discounted has the aspects whose terms are words. A country loses nothing by being much in the news.
var discounted = [aspects]bool{wording: true, topic: true, names: true, numbers: true}

// InStream returns the profile of the stream's next document, as Choose and Add take it. The words that are common
// in the stream count for less. The date is the zero time if the document has none.
func (x *Index) InStream(document *Profile, date time.Time) *Profile {
	p := *document
	p.Terms = slices.Clone(p.Terms)
	for i, t := range p.Terms {
		if discounted[t.aspect()] {
			p.Terms[i].weight *= x.recent.discount(t.key)
		}
	}
	p.normalise()
	p.Dates = nil
	if !date.IsZero() {
		p.Dates = []int64{date.Unix()}
	}
	return &p
}

// probe prepares a profile to be compared with the stories that the index now has.
func (x *Index) probe(p *Profile) *probe {
	rarity := make([]float32, len(p.Terms))
	for i, t := range p.Terms {
		rarity[i] = x.recent.rarity(t.key)
	}
	return &probe{shape: shapeOf(p), rarity: rarity, crowd: x.crowd(p)}
}

// crowd returns the share of the last stories that have had news within a day of a profile's last date.
// On a wire, two reports of one day are no likelier for that to belong together.
func (x *Index) crowd(p *Profile) float32 {
	if len(p.Dates) == 0 {
		return 0
	}
	var near, all float32
	for n := x.touches; n > max(0, x.touches-crowdChanges); n-- {
		s := x.recent.ring[n%recentChanges]
		if s == nil || len(s.Profile.Dates) == 0 {
			continue
		}
		all++
		if daysApart(s.Profile.lastDate(), p.lastDate()) <= 1 {
			near++
		}
	}
	return near / (all + 1)
}
