package nn

import (
	"slices"

	"github.com/tphakala/simd/f32"
)

// A Term is a row in a bag.
type Term struct {
	Row    int32
	Weight float32
}

// Bags is a list of weighted sums of rows. The zero value is empty.
type Bags struct {
	// Bag i is Terms[Ends[i-1]:Ends[i]].
	Terms []Term
	Ends  []int32
}

// Rows returns one bag for each of the given rows.
func Rows(rows []int) *Bags {
	b := new(Bags)
	b.Grow(len(rows), len(rows))
	for _, r := range rows {
		b.Put(r)
	}
	return b
}

// Grow makes room for so many more bags, and rows in them.
func (b *Bags) Grow(bags, rows int) {
	b.Ends, b.Terms = slices.Grow(b.Ends, bags), slices.Grow(b.Terms, rows)
}

// Add adds a row to the bag being filled.
func (b *Bags) Add(row int, weight float32) { b.Terms = append(b.Terms, Term{int32(row), weight}) }

// Put adds the given rows to the bag being filled, and closes it.
func (b *Bags) Put(rows ...int) {
	for _, r := range rows {
		b.Add(r, 1)
	}
	b.Ends = append(b.Ends, int32(len(b.Terms)))
}

// Len is the number of closed bags.
func (b *Bags) Len() int { return len(b.Ends) }

// Bag returns the terms of a closed bag.
func (b *Bags) Bag(i int) []Term {
	if i == 0 {
		return b.Terms[:b.Ends[0]]
	}
	return b.Terms[b.Ends[i-1]:b.Ends[i]]
}

// Embed returns a row for each bag of rows of a table.
func Embed(g *Graph, table *Param, bags *Bags) Value { return g.dev.Embed(table, bags) }

func (g host) Embed(table *Param, bags *Bags) Value {
	y := g.zeros(bags.Len(), table.Cols)
	for i := range y.Rows {
		for _, t := range bags.Bag(i) {
			table.addRow(y.Row(i), int(t.Row), t.Weight)
		}
	}
	return g.record(y, func(dy Matrix, _ []Matrix) {
		d := g.gradientOf(table)
		for i := range y.Rows {
			for _, t := range bags.Bag(i) {
				f32.AddScaled(d.row(int(t.Row)), t.Weight, dy.Row(i))
			}
		}
	})
}

// Pool returns a row for each bag of rows of x.
func Pool(g *Graph, x Value, bags *Bags) Value { return g.dev.Pool(x, bags) }

func (g host) Pool(x Value, bags *Bags) Value {
	y := g.zeros(bags.Len(), x.Cols)
	for i := range y.Rows {
		for _, t := range bags.Bag(i) {
			addScaled(y.Row(i), t.Weight, x.Row(int(t.Row)))
		}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i := range y.Rows {
			for _, t := range bags.Bag(i) {
				addScaled(dx[0].Row(int(t.Row)), t.Weight, dy.Row(i))
			}
		}
	}, x)
}

// addScaled spares a row of one number the cost of a vector call.
func addScaled(dst []float32, weight float32, src []float32) {
	if len(dst) == 1 {
		dst[0] += weight * src[0]
	} else {
		f32.AddScaled(dst, weight, src)
	}
}
