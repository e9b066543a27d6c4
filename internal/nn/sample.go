package nn

import (
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// A Sample is some entries of a Tied table, whose softmax stands in for the
// whole one in training.
type Sample struct {
	// Places has the column of each entry that was asked for.
	Places  []int32
	entries []int
	offsets []float32
}

// NewSample takes the needed entries, and each other one with its own chance.
// That one then counts for all that it stands for, so the softmax's sum is unbiased.
func NewSample(r *rand.Rand, chances []float32, needed []int32) Sample {
	s := Sample{Places: make([]int32, len(chances))}
	for _, entry := range needed {
		s.Places[entry] = 1
	}
	for entry, chance := range chances {
		if s.Places[entry] == 1 || chance >= 1 {
			chance = 1
		} else if r.Float32() >= chance {
			continue
		}
		s.Places[entry] = int32(len(s.entries))
		s.entries, s.offsets = append(s.entries, entry), append(s.offsets, -float32(math.Log(float64(chance))))
	}
	return s
}

// Sampled is like Scores, but has a column for each entry of a sample, which must have those of the boosts.
func (t Tied) Sampled(g *Graph, s Sample, x, amounts Value, boosts []Boost) Value {
	y, table, bias := g.alloc(x.Rows, len(s.entries)), g.alloc(len(s.entries), x.Cols), g.alloc(1, len(s.entries)).Data
	for i, entry := range s.entries {
		copy(table.Row(i), t.Table.Row(entry))
		bias[i] = t.Bias.Data[entry] + s.offsets[i]
	}
	for i := range y.Rows {
		copy(y.Row(i), bias)
	}
	g.cpu.product(kernel.TransB, y, x.Matrix, table)
	for _, b := range boosts {
		y.Row(int(b.Row))[s.Places[b.Entry]] += amounts.Row(int(b.Row))[b.Amount]
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		g.cpu.product(0, dx[0], dy, table)
		clear(table.Data)
		clear(bias)
		g.cpu.product(kernel.TransA, table, dy, x.Matrix)
		for i := range dy.Rows {
			f32.Add(bias, bias, dy.Row(i))
		}
		dTable, dBias := g.grad(t.Table), g.grad(t.Bias).Data
		for i, entry := range s.entries {
			f32.Add(dTable.Row(entry), dTable.Row(entry), table.Row(i))
			dBias[entry] += bias[i]
		}
		for _, b := range boosts {
			dx[1].Row(int(b.Row))[b.Amount] += dy.Row(int(b.Row))[s.Places[b.Entry]]
		}
	}, x, amounts)
}
