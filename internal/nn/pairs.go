package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Pairs lists pairs of rows to be scored, each with a bag of features.
type Pairs struct {
	left, right []int32
	// The features of pair i are features[ends[i-1]:ends[i]].
	features, ends []int32
}

// Add adds a pair.
func (p *Pairs) Add(left, right int, features ...int) {
	p.left, p.right = append(p.left, int32(left)), append(p.right, int32(right))
	for _, f := range features {
		p.features = append(p.features, int32(f))
	}
	p.ends = append(p.ends, int32(len(p.features)))
}

// Reset empties the list, and keeps its memory.
func (p *Pairs) Reset() { *p = Pairs{p.left[:0], p.right[:0], p.features[:0], p.ends[:0]} }

func (p *Pairs) featuresOf(i int) []int32 {
	if i == 0 {
		return p.features[:p.ends[0]]
	}
	return p.features[p.ends[i-1]:p.ends[i]]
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
	relate := func(z Matrix, first int) {
		for i := range z.Rows {
			at := first + i
			kernel.Relate(z.Row(i), x.Row(int(pairs.left[at])), y.Row(int(pairs.right[at])), s.features.Matrix, pairs.featuresOf(at))
		}
	}
	if !g.Training() {
		// Nothing is kept, so a few pairs at a time can stay in the cache.
		const most = 32
		scores, z := g.alloc(pairs.Len(), s.out.W.Cols), g.alloc(most, w)
		for first := 0; first < scores.Rows; first += most {
			n := min(most, scores.Rows-first)
			relate(z.View(0, 0, n, w), first)
			s.out.forward(g, scores.View(first, 0, n, scores.Cols), z.View(0, 0, n, w))
		}
		return Value{Matrix: scores}
	}
	z := g.alloc(pairs.Len(), w)
	relate(z, 0)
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
			for _, f := range pairs.featuresOf(i) {
				row := features.Row(int(f))
				f32.Add(row, row, d)
			}
		}
	}, x, y))
}
