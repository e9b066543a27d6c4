package shem

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// The weights of HAQAE's losses: of a code's distance from what chose it, of
// the same distance for the encoder, and of a child's from what its parent expects.
const codeWeight, commitWeight, parentWeight = 1, 0.25, 0.15

// quantize is HAQAE's chain (Weber and others, 2018). Each node takes the nearest of its own codes.
func (b *batch) quantize(c *code, l *layer, states nn.Value, ranges []nn.Range) {
	g, parent := b.g, c.mean
	var parentCode nn.Value
	for i, n := range l.nodes {
		point := func(parent, states nn.Value) nn.Value {
			return nn.Tanh(g, n.out.Apply(g, nn.Join(g, nn.Recall(g, n.query.Apply(g, parent), states, ranges), parent)))
		}
		v := point(parent, states)
		chosen := nn.Embed(g, n.codes, nn.Rows(nearest(g.Read(v), n.codes.Entries())))
		if parent = chosen; g.Training() {
			weight := b.weight / float32(len(l.nodes)*v.Cols)
			b.losses = append(b.losses, nn.Distance(g, chosen, v.Matrix, codeWeight*weight), nn.Distance(g, v, chosen.Matrix, commitWeight*weight))
			if i > 0 {
				b.losses = append(b.losses, nn.Distance(g, point(parentCode, g.Input(states.Matrix)), chosen.Matrix, parentWeight*weight))
			}
			// This has the code's value, and passes its gradient straight to v.
			gap := kernel.New(v.Rows, v.Cols)
			f32.Sub(gap.Data, chosen.Data, v.Data)
			parent, parentCode = nn.Add(g, v, g.Input(gap)), chosen
		}
		c.vectors = append(c.vectors, parent)
	}
}

func nearest(points, codes nn.Matrix) []int {
	scores, rows := kernel.New(points.Rows, codes.Rows), make([]int, points.Rows)
	for j := range codes.Rows {
		half := f32.SumOfSquares(codes.Row(j)) / 2
		for i := range rows {
			scores.Row(i)[j] = -half
		}
	}
	kernel.Gemm(1, kernel.TransB, scores, points, codes)
	for i := range rows {
		rows[i] = f32.MaxIdx(scores.Row(i))
	}
	return rows
}
