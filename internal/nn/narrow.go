package nn

import (
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Narrow cuts each feed-forward layer of an encoder that holds floats down to
// inner units. It keeps the units that best explain the layer's output on a
// sample of sentences, and refits their weights so that they stand in for the rest.
func (e *Encoder) Narrow(cpu CPU, inner int, pieces, shapes, lengths []int) {
	g := NewGraph(cpu)
	x := e.embed(g, pieces, shapes, lengths)
	for _, b := range e.blocks {
		g.Scope(func() {
			y := b.attend(g, x, lengths, e.config.Heads)
			g.Scope(func() {
				units := GELU(g, b.up.Apply(g, y))
				outputs := b.down.Apply(g, units)
				kept, down := regress(g, units, outputs, inner)
				b.keep(kept, down)
			})
			copy(x.Data, b.feed(g, y).Data)
		})
	}
	e.config.Inner = inner
}

// regress fits y to a constant and n columns of x, each chosen in turn for the
// most error that it removes. The weights have a row for the constant, and
// then a row for each chosen column.
//
// It is Gauss-Jordan elimination on the normal equations, whose first unknown is the constant.
func regress(g *Graph, x, y Value, n int) (columns []int, weights [][]float32) {
	system := normalEquations(g, x, y)
	width := system.Rows
	taken := make([]bool, width)
	pivot := 0
	for {
		taken[pivot] = true
		row := system.Row(pivot)
		f32.Scale(row, row, 1/row[pivot])
		weights = append(weights, row[width:])

		// Eliminate the pivot from the other rows, and find the unknown that would remove most of the error left.
		best := -1
		bestGain := float32(-1)
		for i := range width {
			other := system.Row(i)
			if i != pivot {
				f32.AddScaled(other, -other[pivot], row)
			}
			gain := f32.DotProduct(other[width:], other[width:]) / max(other[i], 1e-9)
			if !taken[i] && gain > bestGain {
				best, bestGain = i, gain
			}
		}
		if len(columns) == n {
			return columns, weights
		}
		pivot = best
		columns = append(columns, best-1)
	}
}

// normalEquations returns [aᵀa | aᵀy], where a is x with a column of ones before it.
// A small ridge on the diagonal keeps the solution stable.
func normalEquations(g *Graph, x, y Value) Matrix {
	const rowsAtOnce = 256
	const ridge = 1e-5
	ones := g.Input(kernel.New(x.Rows, 1))
	f32.AddScalar(ones.Data, ones.Data, 1)
	all := Join(g, ones, x, y)
	width := 1 + x.Cols
	system := g.zeros(width, all.Cols)
	for i := 0; i < all.Rows; i += rowsAtOnce {
		rows := min(rowsAtOnce, all.Rows-i)
		g.cpu.product(kernel.TransA, system, all.View(i, 0, rows, width), all.View(i, 0, rows, all.Cols))
	}
	for i := range width {
		system.Row(i)[i] += ridge * float32(x.Rows)
	}
	return system
}

// keep drops all but the given units of the block's feed-forward layer.
// In down are the layer's new bias, and then the new weights of each kept unit.
func (b block) keep(units []int, down [][]float32) {
	for _, p := range []*Param{b.up.W, b.up.B} {
		kept := kernel.New(p.Rows, len(units))
		for i := range p.Rows {
			for j, unit := range units {
				kept.Row(i)[j] = p.Row(i)[unit]
			}
		}
		p.Matrix = kept
	}
	copy(b.down.B.Data, down[0])
	b.down.W.Rows = len(units)
	b.down.W.Data = slices.Concat(down[1:]...)
}
