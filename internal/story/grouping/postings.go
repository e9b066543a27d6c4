package grouping

import (
	"cmp"
	"math"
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

// A posting lists a story under a term, with the term's share of its aspect.
type posting struct {
	story   *Story
	touched int64
	weight  float32
}

// postings lists the stories under each term, in the order in which they last changed.
type postings map[uint32][]posting

// list lists the story that changed last under the terms that it now has.
func (ps postings) list(s *Story) {
	s.keys = s.Profile.Terms.cut(&mostKeys)
	for _, t := range s.keys {
		share := t.weight / s.shape.lengths[t.aspect()]
		ps[t.key] = append(ps[t.key], posting{story: s, touched: s.Touched, weight: share})
	}
}

// unlist takes a story off its lists. Its Touched must be as it was when it was listed.
func (ps postings) unlist(s *Story) {
	for _, t := range s.keys {
		list := ps[t.key]
		at := since(list, s.Touched)
		if len(list) == 1 {
			delete(ps, t.key)
		} else {
			ps[t.key] = slices.Delete(list, at, at+1)
		}
	}
	s.keys = nil
}

// since returns the index of the first posting that is no older than a change.
func since(list []posting, touched int64) int {
	at, _ := slices.BinarySearchFunc(list, touched, func(p posting, t int64) int { return cmp.Compare(p.touched, t) })
	return at
}

// probe prepares a profile to be compared with the stories that the index now has.
func (x *Index) probe(p *Profile) *probe {
	rarity := make([]float32, len(p.Terms))
	for i, t := range p.Terms {
		rarity[i] = x.recent.rarity(t.key)
	}
	return &probe{shape: shapeOf(p), rarity: rarity, crowd: x.crowd(p)}
}

// search returns up to so many of the stories whose key terms best match a probe, best first.
func (x *Index) search(p *probe, most int) []*Story {
	found := x.found[:0]
	own := 0
	for _, t := range p.Terms.cut(&mostSought) {
		for p.Terms[own].key != t.key {
			own++
		}
		weight := t.weight / p.lengths[t.aspect()] * keyWeights[t.aspect()] * p.rarity[own]
		list := x.postings[t.key]
		for _, at := range list[max(0, len(list)-mostRead):] {
			if at.story.rough == 0 {
				found = append(found, at.story)
			}
			at.story.rough += max(weight*at.weight, math.SmallestNonzeroFloat32)
		}
	}
	best := make([]*Story, 0, most+1)
	for _, s := range found {
		if len(best) == most && byRough(s, best[most-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, s, byRough)
		best = slices.Insert(best, at, s)
		best = best[:min(len(best), most)]
	}
	for _, s := range found {
		s.rough = 0
	}
	clear(found)
	x.found = found
	return best
}

// byRough puts the better match first, and of two that match alike the one that changed last.
func byRough(a, b *Story) int {
	if a.rough != b.rough {
		return cmp.Compare(b.rough, a.rough)
	}
	return cmp.Compare(b.Touched, a.Touched)
}
