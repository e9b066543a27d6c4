package nn

import (
	"slices"

	"github.com/tphakala/simd/f32"
)

type term struct {
	row    int32
	weight float32
}

// Bags is a list of weighted sums of rows. The zero value is empty.
type Bags struct {
	terms []term
	ends  []int32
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
	b.ends, b.terms = slices.Grow(b.ends, bags), slices.Grow(b.terms, rows)
}

// Add adds a row to the bag being filled.
func (b *Bags) Add(row int, weight float32) { b.terms = append(b.terms, term{int32(row), weight}) }

// Put adds the given rows to the bag being filled, and closes it.
func (b *Bags) Put(rows ...int) {
	for _, r := range rows {
		b.Add(r, 1)
	}
	b.ends = append(b.ends, int32(len(b.terms)))
}

// Len is the number of closed bags.
func (b *Bags) Len() int { return len(b.ends) }

func (b *Bags) bag(i int) []term {
	if i == 0 {
		return b.terms[:b.ends[0]]
	}
	return b.terms[b.ends[i-1]:b.ends[i]]
}

// Embed returns a row for each bag of rows of a table.
func Embed(g *Graph, table *Param, bags *Bags) Value {
	y := g.zeros(bags.Len(), table.Cols)
	for i := range y.Rows {
		for _, t := range bags.bag(i) {
			table.addRow(y.Row(i), int(t.row), t.weight)
		}
	}
	return g.record(y, func(dy Matrix, _ []Matrix) {
		d := g.gradientOf(table)
		for i := range y.Rows {
			for _, t := range bags.bag(i) {
				f32.AddScaled(d.row(int(t.row)), t.weight, dy.Row(i))
			}
		}
	})
}

// Pool returns a row for each bag of rows of x.
func Pool(g *Graph, x Value, bags *Bags) Value {
	y := g.zeros(bags.Len(), x.Cols)
	for i := range y.Rows {
		for _, t := range bags.bag(i) {
			addScaled(y.Row(i), t.weight, x.Row(int(t.row)))
		}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i := range y.Rows {
			for _, t := range bags.bag(i) {
				addScaled(dx[0].Row(int(t.row)), t.weight, dy.Row(i))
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
