package nn

import "github.com/tphakala/simd/f32"

// Pairs lists pairs of rows to be scored, each with a bag of features.
type Pairs struct {
	left, right []int32
	features    Bags
}

// Add adds a pair.
func (p *Pairs) Add(left, right int, features ...int) {
	p.left, p.right = append(p.left, int32(left)), append(p.right, int32(right))
	p.features.Put(features...)
}

// Len is the number of pairs.
func (p *Pairs) Len() int { return len(p.left) }

// A PairScorer scores a row [a c] of one matrix with a row [b d] of another,
// as an affine map of relu(a + b + c∘d + the pair's features).
type PairScorer struct {
	features *Param
	out      Linear
}

// PairScorer declares a scorer whose inputs have twice the given width.
func (ps *Params) PairScorer(name string, width, features, outputs int) PairScorer {
	// The features are few and read often, so they stay floats.
	return PairScorer{ps.add(name+".features", vector, features, width, 0.05), ps.Linear(name+".out", width, outputs)}
}

// Apply returns a row of scores for each pair.
func (s PairScorer) Apply(g *Graph, x, y Value, pairs *Pairs) Value {
	w := s.features.Cols
	z := g.alloc(pairs.Len(), w)
	for i := range z.Rows {
		l, r, row := x.Row(int(pairs.left[i])), y.Row(int(pairs.right[i])), z.Row(i)
		f32.FMA(row, l[w:], r[w:], l[:w])
		f32.Add(row, row, r[:w])
		for _, t := range pairs.features.bag(i) {
			f32.Add(row, row, s.features.Row(int(t.row)))
		}
		f32.ReLU(row, row)
	}
	return s.out.Apply(g, g.record(z, func(dz Matrix, dx []Matrix) {
		d, features := g.alloc(1, w).Data, g.grad(s.features)
		for i := range z.Rows {
			// One where the unit was on, and zero elsewhere.
			f32.Scale(d, z.Row(i), 1e30)
			f32.Clamp(d, d, 0, 1)
			f32.Mul(d, d, dz.Row(i))
			li, ri := int(pairs.left[i]), int(pairs.right[i])
			dl, dr := dx[0].Row(li), dx[1].Row(ri)
			f32.Add(dl[:w], dl[:w], d)
			f32.Add(dr[:w], dr[:w], d)
			f32.FMA(dl[w:], d, y.Row(ri)[w:], dl[w:])
			f32.FMA(dr[w:], d, x.Row(li)[w:], dr[w:])
			for _, t := range pairs.features.bag(i) {
				row := features.Row(int(t.row))
				f32.Add(row, row, d)
			}
		}
	}, x, y))
}
