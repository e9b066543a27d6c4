package nn

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// Tanh returns the hyperbolic tangent of x.
func Tanh(g *Graph, x Value) Value { return g.dev.Tanh(x) }

func (g host) Tanh(x Value) Value {
	y := g.alloc(x.Rows, x.Cols)
	f32.Tanh(y.Data, x.Data)
	return g.record(y, func(dy Matrix, dx []Matrix) {
		d := dx[0].Data
		f32.Mul(d, y.Data, y.Data)
		f32.SubFromScalar(d, d, 1)
		f32.Mul(d, d, dy.Data)
	}, x)
}

// Soften returns the softmax of each row, as a value that other layers can read.
func Soften(g *Graph, x Value) Value { return g.dev.Soften(x) }

func (g host) Soften(x Value) Value {
	y := g.alloc(x.Rows, x.Cols)
	for i := range y.Rows {
		Softmax(y.Row(i), x.Row(i))
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i := range y.Rows {
			throughSoftmax(dx[0].Row(i), dy.Row(i), y.Row(i))
		}
	}, x)
}

// throughSoftmax sets d to the gradient of some scores, given that of their softmax p.
func throughSoftmax(d, dp, p []float32) {
	f32.AddScalar(d, dp, -f32.DotProduct(dp, p))
	f32.Mul(d, d, p)
}

// A Range is the rows from First up to End.
type Range struct{ First, End int32 }

// MostRecalled is the longest range of Recall.
const MostRecalled = 64

// Recall is attention with one head, from each query to a range of the rows of
// a memory, which are both its keys and its values. No range may be empty.
func Recall(g *Graph, queries, memory Value, ranges []Range) Value {
	return g.dev.Recall(queries, memory, ranges)
}

func (g host) Recall(queries, memory Value, ranges []Range) Value {
	y, weights := g.zeros(queries.Rows, queries.Cols), g.alloc(queries.Rows, MostRecalled)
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
		slopes := g.alloc(1, MostRecalled).Data
		for i, r := range ranges {
			p, d := weights.Row(i)[:r.End-r.First], slopes[:r.End-r.First]
			for j := range d {
				d[j] = scale * f32.DotProduct(dy.Row(i), memory.Row(int(r.First)+j))
			}
			throughSoftmax(d, d, p)
			for j, slope := range d {
				key := int(r.First) + j
				f32.AddScaled(dx[0].Row(i), slope, memory.Row(key))
				f32.AddScaled(dx[1].Row(key), slope, queries.Row(i))
				f32.AddScaled(dx[1].Row(key), p[j], dy.Row(i))
			}
		}
	}, queries, memory)
}

// Stack deals out the rows of some values of one shape: the first row of each, then the second, and so on.
func Stack(g *Graph, xs []Value) (y Value) {
	for i, x := range xs {
		var rows Bags
		for row := range x.Rows * len(xs) {
			if row%len(xs) == i {
				rows.Add(row/len(xs), 1)
			}
			rows.Put()
		}
		if spread := Pool(g, x, &rows); i == 0 {
			y = spread
		} else {
			y = Add(g, y, spread)
		}
	}
	return y
}

// Means returns the mean of each of some runs of rows.
func Means(g *Graph, x Value, lengths []int) Value {
	var rows Bags
	for _, n := range lengths {
		for range n {
			rows.Add(len(rows.Terms), 1/float32(n))
		}
		rows.Put()
	}
	return Pool(g, x, &rows)
}
