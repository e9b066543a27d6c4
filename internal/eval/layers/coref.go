package layers

import (
	"maps"
	"slices"

	"ensue/internal/lang/parse"
)

type mention struct {
	sentence int
	parse.Span
}

// A chain is the mentions of one entity.
type chain []mention

// chainsOf returns the entities that have more than one mention, as OntoNotes marks them.
// A phrase that is in two entities stays in the first.
func chainsOf(d parse.Document) []chain {
	byEntity := map[int]chain{}
	seen := map[mention]bool{}
	for n, s := range d.Sentences {
		for _, m := range s.Mentions {
			at := mention{sentence: n, Span: m.Span}
			if m.Entity != 0 && !seen[at] {
				seen[at] = true
				byEntity[m.Entity] = append(byEntity[m.Entity], at)
			}
		}
	}
	var chains []chain
	for _, id := range slices.Sorted(maps.Keys(byEntity)) {
		if len(byEntity[id]) > 1 {
			chains = append(chains, byEntity[id])
		}
	}
	return chains
}

// coreference gives the measures of CoNLL 2012, on exact spans.
func coreference(gold, read []parse.Document) (int, []Measure) {
	var muc, cubed, ceaf match
	for i := range gold {
		want := chainsOf(gold[i])
		got := chainsOf(read[i])
		addLinks(want, got, &muc.recall, &cubed.recall)
		addLinks(got, want, &muc.precision, &cubed.precision)
		addAlignment(want, got, &ceaf)
	}
	return len(gold), []Measure{
		{"conll_f1", (muc.f1() + cubed.f1() + ceaf.f1()) / 3},
		{"muc", muc.f1()},
		{"b_cubed", cubed.f1()},
		{"ceaf_e", ceaf.f1()},
	}
}

// overlap counts the mentions that each chain of a has in each chain of b.
func overlap(a, b []chain) [][]float64 {
	chainOf := map[mention]int{}
	for j, c := range b {
		for _, m := range c {
			chainOf[m] = j
		}
	}
	shared := make([][]float64, len(a))
	for i, c := range a {
		shared[i] = make([]float64, len(b))
		for _, m := range c {
			if j, ok := chainOf[m]; ok {
				shared[i][j]++
			}
		}
	}
	return shared
}

// addLinks adds how well some chains are kept together in the other chains, by MUC and by B³.
// That is recall if the first chains are gold, and precision if the other chains are.
func addLinks(chains, others []chain, muc, cubed *share) {
	for i, row := range overlap(chains, others) {
		size := float64(len(chains[i]))
		muc.trials += size - 1
		cubed.trials += size
		for _, n := range row {
			muc.hits += max(n-1, 0)
			cubed.hits += n * n / size
		}
	}
}

// addAlignment adds entity-based CEAF: the likeness of the chains when they are best matched one to one.
func addAlignment(want, got []chain, ceaf *match) {
	likeness := overlap(want, got)
	for i, row := range likeness {
		for j := range row {
			row[j] *= 2 / float64(len(want[i])+len(got[j]))
		}
	}
	best := bestAssignment(likeness, len(got))
	ceaf.recall.hits += best
	ceaf.recall.trials += float64(len(want))
	ceaf.precision.hits += best
	ceaf.precision.trials += float64(len(got))
}
