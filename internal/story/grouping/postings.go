package grouping

import (
	"cmp"
	"slices"
)

// mostKeys is how many of its heaviest terms a story is listed under, in each aspect.
var mostKeys = [aspects]int{wording: 24, names: 6, actors: 3, towns: 3, countries: 3, pairs: 2}

// mostSought is how many of a document's heaviest terms are looked up, in each aspect.
var mostSought = [aspects]int{wording: 40, names: 10, actors: 6, towns: 6, countries: 4, pairs: 3}

// keyWeights says how much each aspect counts in the rough score that chooses the candidates.
var keyWeights = [aspects]float32{wording: 1, names: 0.15, actors: 0.1, towns: 0.1, countries: 0.3, pairs: 0.1}

// mostRead is how many of the stories under one term are read, which are those that changed last. So a search
// takes no longer when there are more stories, and a story that has been quiet is found by its rarer terms.
const mostRead = 48

// A posting lists a story under a term, with the term's share of its aspect. It has no pointer, so that
// a search touches little memory, and the collector none.
type posting struct {
	touched int64
	slot    int32
	weight  float32
}

// postings finds stories by their terms.
type postings struct {
	// lists has the stories under each term, in the order in which they last changed.
	lists map[uint32][]posting
	// slots has each listed story, and free has the indexes of the slots that are empty.
	slots []*Story
	free  []int32
	// rough has the score of each slot during a search, and found has the slots whose score is not zero.
	rough []float32
	found []int32
}

// list lists the story that changed last under the terms that it now has.
func (ps *postings) list(s *Story) {
	if len(ps.free) == 0 {
		ps.free = append(ps.free, int32(len(ps.slots)))
		ps.slots = append(ps.slots, nil)
		ps.rough = append(ps.rough, 0)
	}
	s.slot = ps.free[len(ps.free)-1]
	ps.free = ps.free[:len(ps.free)-1]
	ps.slots[s.slot] = s
	s.keys = s.Profile.Terms.cut(&mostKeys)
	for _, t := range s.keys {
		share := t.weight / s.shape.lengths[t.aspect()]
		ps.lists[t.key] = append(ps.lists[t.key], posting{touched: s.Touched, slot: s.slot, weight: share})
	}
}

// unlist takes a story off its lists, if it is on them. Its Touched must be as it was when it was listed.
func (ps *postings) unlist(s *Story) {
	if s.keys == nil {
		return
	}
	byTouch := func(p posting, touched int64) int { return cmp.Compare(p.touched, touched) }
	for _, t := range s.keys {
		list := ps.lists[t.key]
		switch at, _ := slices.BinarySearchFunc(list, s.Touched, byTouch); {
		case len(list) == 1:
			delete(ps.lists, t.key)
		case at == 0:
			// The story that makes room is first on all its lists, which may be long.
			ps.lists[t.key] = list[1:]
		default:
			ps.lists[t.key] = slices.Delete(list, at, at+1)
		}
	}
	s.keys = nil
	ps.slots[s.slot] = nil
	ps.free = append(ps.free, s.slot)
}

// search returns up to so many of the stories whose key terms best match a probe, best first.
func (ps *postings) search(p *probe, most int) []*Story {
	ps.score(p)
	best := make([]int32, 0, most+1)
	for _, slot := range ps.found {
		if len(best) == most && ps.byRough(slot, best[most-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, slot, ps.byRough)
		best = slices.Insert(best, at, slot)
		best = best[:min(len(best), most)]
	}
	for _, slot := range ps.found {
		ps.rough[slot] = 0
	}
	stories := make([]*Story, len(best))
	for i, slot := range best {
		stories[i] = ps.slots[slot]
	}
	return stories
}

// score fills in rough and found.
func (ps *postings) score(p *probe) {
	// least keeps the score of a story that has been found above zero.
	const least = 1e-20
	ps.found = ps.found[:0]
	own := 0
	for _, t := range p.Terms.cut(&mostSought) {
		for p.Terms[own].key != t.key {
			own++
		}
		weight := t.weight / p.lengths[t.aspect()] * keyWeights[t.aspect()] * p.rarity[own]
		list := ps.lists[t.key]
		for _, at := range list[max(0, len(list)-mostRead):] {
			if ps.rough[at.slot] == 0 {
				ps.found = append(ps.found, at.slot)
			}
			ps.rough[at.slot] += weight*at.weight + least
		}
	}
}

// byRough puts the slot with the better match first, and of two that match alike the story that changed last.
func (ps *postings) byRough(a, b int32) int {
	switch {
	case ps.rough[a] > ps.rough[b]:
		return -1
	case ps.rough[a] < ps.rough[b]:
		return 1
	}
	return cmp.Compare(ps.slots[b].Touched, ps.slots[a].Touched)
}
