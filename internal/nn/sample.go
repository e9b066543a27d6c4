package nn

import (
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// A Sample is some entries of a Tied table. In training, the softmax over the
// sample stands in for the softmax over the whole table.
type Sample struct {
	// Places has, for each entry of the table that was taken, its column in the sampled scores.
	Places  []int32
	entries []int
	// offsets has what is added to the score of each entry taken.
	offsets []float32
}

// NewSample takes the needed entries, and takes each other entry with its own chance. An entry
// taken by chance is weighted by the inverse of that chance, so the softmax's sum is unbiased.
func NewSample(r *rand.Rand, chances []float32, needed []int32) Sample {
	s := Sample{Places: make([]int32, len(chances))}
	// Until an entry's turn comes, its place holds a mark if the entry is needed.
	const isNeeded = 1
	for _, entry := range needed {
		s.Places[entry] = isNeeded
	}
	for entry, chance := range chances {
		if s.Places[entry] == isNeeded || chance >= 1 {
			chance = 1
		} else if r.Float32() >= chance {
			continue
		}
		s.Places[entry] = int32(len(s.entries))
		s.entries = append(s.entries, entry)
		s.offsets = append(s.offsets, -float32(math.Log(float64(chance))))
	}
	return s
}

// Sampled is like Scores, but has a column for each entry of a sample.
// The sample must include every entry that is boosted.
func (t Tied) Sampled(g *Graph, s Sample, x, amounts Value, boosts []Boost) Value {
	y := g.alloc(x.Rows, len(s.entries))
	table := g.alloc(len(s.entries), x.Cols)
	bias := g.alloc(1, len(s.entries)).Data
	for i, entry := range s.entries {
		copy(table.Row(i), t.Table.Row(entry))
		bias[i] = t.Bias.Data[entry] + s.offsets[i]
	}
	fillRows(y, bias)
	g.cpu.product(kernel.TransB, y, x.Matrix, table)
	for _, b := range boosts {
		y.Row(int(b.Row))[s.Places[b.Entry]] += amounts.Row(int(b.Row))[b.Amount]
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		dInput, dAmounts := dx[0], dx[1]
		g.cpu.product(kernel.Plain, dInput, dy, table)
		// The copies of the sampled entries are no longer needed, so they take the gradients of those entries.
		clear(table.Data)
		clear(bias)
		g.cpu.product(kernel.TransA, table, dy, x.Matrix)
		addRows(bias, dy)
		dTable := g.grad(t.Table)
		dBias := g.grad(t.Bias).Data
		for i, entry := range s.entries {
			f32.Add(dTable.Row(entry), dTable.Row(entry), table.Row(i))
			dBias[entry] += bias[i]
		}
		for _, b := range boosts {
			dAmounts.Row(int(b.Row))[b.Amount] += dy.Row(int(b.Row))[s.Places[b.Entry]]
		}
	}, x, amounts)
}
