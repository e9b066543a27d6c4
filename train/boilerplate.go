package train

import (
	"hash/fnv"

	"ensue/schemas"
)

// A boilerplate counts how often each sentence, and each formula, has been
// seen. A formula is a long run of events, which press releases and the
// articles that bots write repeat with other names and numbers.
type boilerplate map[uint64]int

const (
	// mostCopies is how often a sentence or a formula is learnt from.
	mostCopies = 2
	// leastFormula is the fewest events that make a formula.
	leastFormula = 4
)

// strip returns a valid document without the sentences that have been seen too often.
func (b boilerplate) strip(d *schemas.Events) *schemas.Events {
	out := *d
	out.Sentences, out.Events, out.Links = nil, nil, nil
	kept := make([]int, len(d.Events))
	for n, lo, hi := 0, 0, 0; n < len(d.Sentences); n, lo = n+1, hi {
		key := fnv.New64()
		for ; hi < len(d.Events) && d.Events[hi].Sentence == n; hi++ {
			key.Write([]byte(d.Events[hi].Unit))
			kept[hi] = -1
		}
		if hi-lo < leastFormula {
			key.Write([]byte(d.Sentences[n].Hash))
		}
		if b[key.Sum64()]++; b[key.Sum64()] > mostCopies {
			continue
		}
		for i, e := range d.Events[lo:hi] {
			e.Sentence, kept[lo+i] = len(out.Sentences), len(out.Events)
			out.Events = append(out.Events, e)
		}
		out.Sentences = append(out.Sentences, d.Sentences[n])
	}
	if len(out.Sentences) == len(d.Sentences) {
		return d
	}
	for _, l := range d.Links {
		if l.Cause, l.Effect = kept[l.Cause], kept[l.Effect]; l.Cause >= 0 && l.Effect >= 0 {
			out.Links = append(out.Links, l)
		}
	}
	return &out
}
