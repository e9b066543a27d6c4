package nn

import (
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Narrow cuts each feed-forward layer of an encoder that holds floats down to
// so many units. It keeps those that best explain the layer's output on a
// sample, and refits their weights so that they stand in for the rest.
func (e *Encoder) Narrow(cpu CPU, inner int, pieces, shapes, lengths []int) {
	g := NewGraph(cpu)
	x := e.embed(g, pieces, shapes, lengths)
	for _, b := range e.blocks {
		g.Scope(func() {
			y := b.attend(g, x, lengths, e.config.Heads)
			g.Scope(func() {
				units := GELU(g, b.up.Apply(g, y))
				b.keep(regress(g, units, b.down.Apply(g, units), inner))
			})
			copy(x.Data, b.feed(g, y).Data)
		})
	}
	e.config.Inner = inner
}

// regress fits y to a constant and n columns of x, each chosen in turn for the
// most error that it removes. The weights have a row for the constant, and
// then one for each column.
func regress(g *Graph, x, y Value, n int) (columns []int, weights [][]float32) {
	one := g.Input(kernel.New(x.Rows, 1))
	f32.AddScalar(one.Data, one.Data, 1)
	all, width := Join(g, one, x, y), 1+x.Cols
	// Gauss-Jordan elimination on [xᵀx | xᵀy], with a small ridge for stability.
	system := g.zeros(width, all.Cols)
	for i := 0; i < all.Rows; i += 256 {
		rows := min(256, all.Rows-i)
		g.cpu.product(kernel.TransA, system, all.View(i, 0, rows, width), all.View(i, 0, rows, all.Cols))
	}
	for i := range width {
		system.Row(i)[i] += 1e-5 * float32(x.Rows)
	}
	taken := make([]bool, width)
	for pivot := 0; ; {
		taken[pivot] = true
		row := system.Row(pivot)
		f32.Scale(row, row, 1/row[pivot])
		weights = append(weights, row[width:])
		next, most := -1, float32(-1)
		for i := range width {
			other := system.Row(i)
			if i != pivot {
				f32.AddScaled(other, -other[pivot], row)
			}
			if gain := f32.DotProduct(other[width:], other[width:]) / max(other[i], 1e-9); !taken[i] && gain > most {
				next, most = i, gain
			}
		}
		if len(columns) == n {
			return columns, weights
		}
		pivot, columns = next, append(columns, next-1)
	}
}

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
	b.down.W.Rows, b.down.W.Data = len(units), slices.Concat(down[1:]...)
}
