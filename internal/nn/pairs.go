package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Pairs lists pairs of rows to be scored, each with a bag of features.
type Pairs struct {
	Left, Right []int32
	// The features of pair i are Features[Ends[i-1]:Ends[i]].
	Features, Ends []int32
}

// Add adds a pair.
func (p *Pairs) Add(left, right int, features ...int) {
	p.Left, p.Right = append(p.Left, int32(left)), append(p.Right, int32(right))
	for _, f := range features {
		p.Features = append(p.Features, int32(f))
	}
	p.Ends = append(p.Ends, int32(len(p.Features)))
}

// Reset empties the list, and keeps its memory.
func (p *Pairs) Reset() { *p = Pairs{p.Left[:0], p.Right[:0], p.Features[:0], p.Ends[:0]} }

func (p *Pairs) featuresOf(i int) []int32 {
	if i == 0 {
		return p.Features[:p.Ends[0]]
	}
	return p.Features[p.Ends[i-1]:p.Ends[i]]
}

// Len is the number of pairs.
func (p *Pairs) Len() int { return len(p.Left) }

// A PairScorer scores a row [a c] of one matrix with a row [b d] of another,
// as an affine map of relu(a + b + c∘d + the pair's features).
type PairScorer struct {
	Features *Param
	Out      Linear
}

// PairScorer declares a scorer whose inputs have twice the given width.
func (ps *Params) PairScorer(name string, width, features, outputs int) PairScorer {
	// The features are few and read often, so they stay floats.
	return PairScorer{ps.add(name+".features", vector, features, width, 0.05), ps.Linear(name+".out", width, outputs)}
}

// Apply returns a row of scores for each pair.
func (s PairScorer) Apply(g *Graph, x, y Value, pairs *Pairs) Value {
	return g.dev.Relate(s, x, y, pairs)
}

func (g host) Relate(s PairScorer, x, y Value, pairs *Pairs) Value {
	w := s.Features.Cols
	relate := func(z Matrix, first int) {
		for i := range z.Rows {
			at := first + i
			kernel.Relate(z.Row(i), x.Row(int(pairs.Left[at])), y.Row(int(pairs.Right[at])), s.Features.Matrix, pairs.featuresOf(at))
		}
	}
	if !g.Training() {
		// Nothing is kept, so a few pairs at a time can stay in the cache.
		const most = 32
		scores, z := g.alloc(pairs.Len(), s.Out.W.Cols), g.alloc(most, w)
		for first := 0; first < scores.Rows; first += most {
			n := min(most, scores.Rows-first)
			relate(z.View(0, 0, n, w), first)
			s.Out.forward(g, scores.View(first, 0, n, scores.Cols), z.View(0, 0, n, w))
		}
		return Value{Matrix: scores}
	}
	z := g.alloc(pairs.Len(), w)
	relate(z, 0)
	return g.Linear(s.Out, g.record(z, func(dz Matrix, dx []Matrix) {
		d, features := g.alloc(1, w).Data, g.grad(s.Features)
		for i := range z.Rows {
			// One where the unit was on, and zero elsewhere.
			f32.Scale(d, z.Row(i), 1e30)
			f32.Clamp(d, d, 0, 1)
			f32.Mul(d, d, dz.Row(i))
			li, ri := int(pairs.Left[i]), int(pairs.Right[i])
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
