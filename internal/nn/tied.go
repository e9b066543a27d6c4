package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Tied is a table of embeddings that also scores its own entries.
type Tied struct{ Table, Bias *Param }

// Tied declares such a table.
func (ps *Params) Tied(name string, entries, cols int, std float32) Tied {
	t := Tied{ps.add(name, tied, entries, cols, std), ps.Vector(name+".bias", entries, 0)}
	t.Table.bias = t.Bias
	return t
}

// A Boost adds one of a row's amounts to its score for one entry.
type Boost struct{ Row, Entry, Amount int32 }

// Scores returns x·Tableᵀ + Bias, with boosts, of which no two may be the same.
func (t Tied) Scores(g *Graph, x, amounts Value, boosts []Boost) Value {
	return g.dev.Scores(t, x, amounts, boosts)
}

func (g host) Scores(t Tied, x, amounts Value, boosts []Boost) Value {
	y := g.alloc(x.Rows, t.Table.Rows)
	if t.Table.packed != nil {
		t.Table.packed.Apply(y, x.Matrix)
	} else {
		for i := range y.Rows {
			copy(y.Row(i), t.Bias.Data)
		}
		g.cpu.product(kernel.TransB, y, x.Matrix, t.Table.Matrix)
	}
	for _, b := range boosts {
		y.Row(int(b.Row))[b.Entry] += amounts.Row(int(b.Row))[b.Amount]
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		g.cpu.product(0, dx[0], dy, t.Table.Matrix)
		g.cpu.product(kernel.TransA, g.grad(t.Table), dy, x.Matrix)
		bias := g.grad(t.Bias).Data
		for i := range dy.Rows {
			f32.Add(bias, bias, dy.Row(i))
		}
		for _, b := range boosts {
			dx[1].Row(int(b.Row))[b.Amount] += dy.Row(int(b.Row))[b.Entry]
		}
	}, x, amounts)
}

// Dots returns a column with some cells of x·Tableᵀ.
func (t Tied) Dots(g *Graph, x Value, cells []Cell) Value { return g.dev.Dots(t, x, cells) }

func (g host) Dots(t Tied, x Value, cells []Cell) Value {
	y := g.alloc(len(cells), 1)
	for i, c := range cells {
		y.Data[i] = f32.DotProduct(x.Row(int(c.Row)), t.Table.Row(int(c.Col)))
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		table := g.grad(t.Table)
		for i, c := range cells {
			f32.AddScaled(dx[0].Row(int(c.Row)), dy.Data[i], t.Table.Row(int(c.Col)))
			f32.AddScaled(table.Row(int(c.Col)), dy.Data[i], x.Row(int(c.Row)))
		}
	}, x)
}
