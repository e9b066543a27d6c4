package layers

import (
	"maps"
	"math"
	"slices"

	"ensue/internal/lang/parse"
)

type mention struct {
	sentence int
	parse.Span
}

// chains returns the entities with more than one mention, as OntoNotes marks them.
func chains(d parse.Document) [][]mention {
	byEntity, seen := map[int][]mention{}, map[mention]bool{}
	for n, s := range d.Sentences {
		for _, m := range s.Mentions {
			if at := (mention{n, m.Span}); m.Entity != 0 && !seen[at] {
				byEntity[m.Entity], seen[at] = append(byEntity[m.Entity], at), true
			}
		}
	}
	var out [][]mention
	for _, id := range slices.Sorted(maps.Keys(byEntity)) {
		if len(byEntity[id]) > 1 {
			out = append(out, byEntity[id])
		}
	}
	return out
}

// coreference gives the measures of CoNLL 2012, on exact spans.
func coreference(gold, read []parse.Document) (int, []Measure) {
	var muc, cubed, ceaf match
	for i := range gold {
		want, got := chains(gold[i]), chains(read[i])
		shared := overlap(want, got)
		links(want, shared, &muc.recall, &cubed.recall)
		links(got, overlap(got, want), &muc.precision, &cubed.precision)
		for a, row := range shared {
			for b := range row {
				row[b] *= 2 / float64(len(want[a])+len(got[b]))
			}
		}
		best := bestAssignment(shared, len(got))
		ceaf.recall = share{ceaf.recall.hits + best, ceaf.recall.trials + float64(len(want))}
		ceaf.precision = share{ceaf.precision.hits + best, ceaf.precision.trials + float64(len(got))}
	}
	return len(gold), []Measure{{"conll_f1", (muc.f1() + cubed.f1() + ceaf.f1()) / 3}, {"muc", muc.f1()}, {"b_cubed", cubed.f1()}, {"ceaf_e", ceaf.f1()}}
}

// overlap counts the mentions that each chain of a has in each chain of b.
func overlap(a, b [][]mention) [][]float64 {
	chainOf := map[mention]int{}
	for j, chain := range b {
		for _, m := range chain {
			chainOf[m] = j
		}
	}
	out := make([][]float64, len(a))
	for i, chain := range a {
		out[i] = make([]float64, len(b))
		for _, m := range chain {
			if j, ok := chainOf[m]; ok {
				out[i][j]++
			}
		}
	}
	return out
}

// links adds one side of MUC and of B³.
func links(chains [][]mention, overlap [][]float64, muc, cubed *share) {
	for i, chain := range chains {
		size := float64(len(chain))
		muc.trials, cubed.trials = muc.trials+size-1, cubed.trials+size
		for _, n := range overlap[i] {
			muc.hits, cubed.hits = muc.hits+max(n-1, 0), cubed.hits+n*n/size
		}
	}
}

// bestAssignment returns the largest sum of gains that takes at most one from
// each row and column, by the Hungarian method.
func bestAssignment(gain [][]float64, columns int) float64 {
	// Spare columns give every row a place, and one more roots each search.
	root := max(columns, len(gain))
	at := func(row, col int) float64 {
		if col >= columns {
			return 0
		}
		return gain[row][col]
	}
	rowPrice, colPrice := make([]float64, len(gain)), make([]float64, root+1)
	owner, from := slices.Repeat([]int{-1}, root+1), make([]int, root+1)
	for row := range gain {
		slack, reached := slices.Repeat([]float64{math.Inf(1)}, root+1), make([]bool, root+1)
		col := root
		for owner[root] = row; owner[col] >= 0; {
			reached[col] = true
			next := -1
			for c := range root {
				if reached[c] {
					continue
				}
				if s := -at(owner[col], c) - rowPrice[owner[col]] - colPrice[c]; s < slack[c] {
					slack[c], from[c] = s, col
				}
				if next < 0 || slack[c] < slack[next] {
					next = c
				}
			}
			step := slack[next]
			for c := range reached {
				if reached[c] {
					rowPrice[owner[c]], colPrice[c] = rowPrice[owner[c]]+step, colPrice[c]-step
				} else {
					slack[c] -= step
				}
			}
			col = next
		}
		for ; col != root; col = from[col] {
			owner[col] = owner[from[col]]
		}
	}
	sum := 0.0
	for col, row := range owner[:root] {
		if row >= 0 {
			sum += at(row, col)
		}
	}
	return sum
}
