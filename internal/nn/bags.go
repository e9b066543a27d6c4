package nn

import "github.com/tphakala/simd/f32"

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
	b := &Bags{make([]term, 0, len(rows)), make([]int32, 0, len(rows))}
	for _, r := range rows {
		b.Put(r)
	}
	return b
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
			f32.AddScaled(y.Row(i), t.weight, x.Row(int(t.row)))
		}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i := range y.Rows {
			for _, t := range bags.bag(i) {
				f32.AddScaled(dx[0].Row(int(t.row)), t.weight, dy.Row(i))
			}
		}
	}, x)
}
