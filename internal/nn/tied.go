package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Tied is a table of embeddings that also scores its own entries.
type Tied struct{ Table, Bias *Param }

// Tied declares a tied table, with a bias for the score of each entry.
func (ps *Params) Tied(name string, entries, cols int, std float32) Tied {
	table := ps.add(name, tied, entries, cols, std)
	table.bias = ps.Vector(name+".bias", entries, 0)
	return Tied{Table: table, Bias: table.bias}
}

// A Boost raises the score that row Row gives to entry Entry, by column Amount of that row's amounts.
type Boost struct{ Row, Entry, Amount int32 }

// Scores returns x·Tableᵀ + Bias, raised by the boosts. No two boosts may be the same.
func (t Tied) Scores(g *Graph, x, amounts Value, boosts []Boost) Value {
	return g.dev.Scores(t, x, amounts, boosts)
}

func (g host) Scores(t Tied, x, amounts Value, boosts []Boost) Value {
	y := g.alloc(x.Rows, t.Table.Rows)
	if t.Table.packed != nil {
		t.Table.packed.Apply(y, x.Matrix)
	} else {
		fillRows(y, t.Bias.Data)
		g.cpu.product(kernel.TransB, y, x.Matrix, t.Table.Matrix)
	}
	for _, b := range boosts {
		y.Row(int(b.Row))[b.Entry] += amounts.Row(int(b.Row))[b.Amount]
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		dInput, dAmounts := dx[0], dx[1]
		g.cpu.product(kernel.Plain, dInput, dy, t.Table.Matrix)
		g.cpu.product(kernel.TransA, g.grad(t.Table), dy, x.Matrix)
		addRows(g.grad(t.Bias).Data, dy)
		for _, b := range boosts {
			dAmounts.Row(int(b.Row))[b.Amount] += dy.Row(int(b.Row))[b.Entry]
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
		dTable := g.grad(t.Table)
		for i, c := range cells {
			f32.AddScaled(dx[0].Row(int(c.Row)), dy.Data[i], t.Table.Row(int(c.Col)))
			f32.AddScaled(dTable.Row(int(c.Col)), dy.Data[i], x.Row(int(c.Row)))
		}
	}, x)
}
