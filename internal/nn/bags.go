package nn

import (
	"slices"

	"github.com/tphakala/simd/f32"
)

// A Term is a row in a bag, with its weight in the sum.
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

// Grow makes room for so many more bags, and for so many more rows in all of them together.
func (b *Bags) Grow(bags, rows int) {
	b.Ends = slices.Grow(b.Ends, bags)
	b.Terms = slices.Grow(b.Terms, rows)
}

// Add adds a row to the bag being filled.
func (b *Bags) Add(row int, weight float32) {
	b.Terms = append(b.Terms, Term{Row: int32(row), Weight: weight})
}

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

// addScaled adds weight times src to dst. It spares a row of one number the cost of a vector call.
func addScaled(dst []float32, weight float32, src []float32) {
	if len(dst) == 1 {
		dst[0] += weight * src[0]
	} else {
		f32.AddScaled(dst, weight, src)
	}
}

// Stack interleaves the rows of values of one shape: the first row of each value, then the second, and so on.
func Stack(g *Graph, xs []Value) Value {
	var y Value
	for i, x := range xs {
		// The bags of the rows that belong to other values stay empty.
		var rows Bags
		for row := range x.Rows * len(xs) {
			if row%len(xs) == i {
				rows.Add(row/len(xs), 1)
			}
			rows.Put()
		}
		spread := Pool(g, x, &rows)
		if i == 0 {
			y = spread
		} else {
			y = Add(g, y, spread)
		}
	}
	return y
}

// Means returns the mean row of each consecutive run of rows of the given lengths.
func Means(g *Graph, x Value, lengths []int) Value {
	var rows Bags
	next := 0
	for _, n := range lengths {
		for range n {
			rows.Add(next, 1/float32(n))
			next++
		}
		rows.Put()
	}
	return Pool(g, x, &rows)
}

// Reverse returns sequences with their rows in the opposite order.
func Reverse(g *Graph, x Value, lengths []int) Value {
	var rows Bags
	rows.Grow(x.Rows, x.Rows)
	for _, n := range lengths {
		first := rows.Len()
		for t := range n {
			rows.Put(first + n - 1 - t)
		}
	}
	return Pool(g, x, &rows)
}
