package nn

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// A Range is the rows from First up to End.
type Range struct{ First, End int32 }

// MostRecalled is the most rows that a range of Recall may have.
const MostRecalled = 64

// Recall is attention with one head, from each query to a range of the rows of
// a memory, which are both its keys and its values. No range may be empty.
func Recall(g *Graph, queries, memory Value, ranges []Range) Value {
	return g.dev.Recall(queries, memory, ranges)
}

func (g host) Recall(queries, memory Value, ranges []Range) Value {
	y := g.zeros(queries.Rows, queries.Cols)
	weights := g.alloc(queries.Rows, MostRecalled)
	scale := float32(1 / math.Sqrt(float64(queries.Cols)))
	for i, r := range ranges {
		p := weights.Row(i)[:r.End-r.First]
		for j := range p {
			p[j] = scale * f32.DotProduct(queries.Row(i), memory.Row(int(r.First)+j))
		}
		Softmax(p, p)
		for j, weight := range p {
			f32.AddScaled(y.Row(i), weight, memory.Row(int(r.First)+j))
		}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		dQueries, dMemory := dx[0], dx[1]
		slopes := g.alloc(1, MostRecalled).Data
		for i, r := range ranges {
			p := weights.Row(i)[:r.End-r.First]
			d := slopes[:r.End-r.First]
			for j := range d {
				d[j] = scale * f32.DotProduct(dy.Row(i), memory.Row(int(r.First)+j))
			}
			throughSoftmax(d, d, p)
			for j, slope := range d {
				key := int(r.First) + j
				f32.AddScaled(dQueries.Row(i), slope, memory.Row(key))
				f32.AddScaled(dMemory.Row(key), slope, queries.Row(i))
				f32.AddScaled(dMemory.Row(key), p[j], dy.Row(i))
			}
		}
	}, queries, memory)
}
