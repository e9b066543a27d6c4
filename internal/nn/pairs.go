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
	p.Left = append(p.Left, int32(left))
	p.Right = append(p.Right, int32(right))
	for _, f := range features {
		p.Features = append(p.Features, int32(f))
	}
	p.Ends = append(p.Ends, int32(len(p.Features)))
}

// Reset empties the list, and keeps its memory.
func (p *Pairs) Reset() {
	*p = Pairs{Left: p.Left[:0], Right: p.Right[:0], Features: p.Features[:0], Ends: p.Ends[:0]}
}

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
	return PairScorer{
		// The features are few and read often, so they stay floats.
		Features: ps.add(name+".features", vector, features, width, 0.05),
		Out:      ps.Linear(name+".out", width, outputs),
	}
}

// Apply returns a row of scores for each pair.
func (s PairScorer) Apply(g *Graph, x, y Value, pairs *Pairs) Value {
	return g.dev.Relate(s, x, y, pairs)
}

func (g host) Relate(s PairScorer, x, y Value, pairs *Pairs) Value {
	if !g.Training() {
		return Value{Matrix: s.serve(g, x.Matrix, y.Matrix, pairs)}
	}
	w := s.Features.Cols
	z := g.alloc(pairs.Len(), w)
	s.hidden(z, x.Matrix, y.Matrix, pairs, 0)
	hidden := g.record(z, func(dz Matrix, dx []Matrix) {
		d := g.alloc(1, w).Data
		dFeatures := g.grad(s.Features)
		for i := range z.Rows {
			// Scaling and clamping gives the slope of relu: 1 where the unit was on, and 0 elsewhere.
			f32.Scale(d, z.Row(i), 1e30)
			f32.Clamp(d, d, 0, 1)
			f32.Mul(d, d, dz.Row(i))

			left, right := int(pairs.Left[i]), int(pairs.Right[i])
			dLeft := dx[0].Row(left)
			dRight := dx[1].Row(right)
			f32.Add(dLeft[:w], dLeft[:w], d)
			f32.Add(dRight[:w], dRight[:w], d)
			f32.FMA(dLeft[w:], d, y.Row(right)[w:], dLeft[w:])
			f32.FMA(dRight[w:], d, x.Row(left)[w:], dRight[w:])
			for _, f := range pairs.featuresOf(i) {
				row := dFeatures.Row(int(f))
				f32.Add(row, row, d)
			}
		}
	}, x, y)
	return g.Linear(s.Out, hidden)
}

// serve scores the pairs and keeps nothing for a backward pass, so a few pairs at a time can stay in the cache.
func (s PairScorer) serve(g host, x, y Matrix, pairs *Pairs) Matrix {
	const pairsAtOnce = 32
	scores := g.alloc(pairs.Len(), s.Out.W.Cols)
	room := g.alloc(pairsAtOnce, s.Features.Cols)
	for first := 0; first < scores.Rows; first += pairsAtOnce {
		n := min(pairsAtOnce, scores.Rows-first)
		z := room.View(0, 0, n, room.Cols)
		s.hidden(z, x, y, pairs, first)
		s.Out.forward(g, scores.View(first, 0, n, scores.Cols), z)
	}
	return scores
}

// hidden fills z with the units after the relu, with a row for each pair from first on.
func (s PairScorer) hidden(z, x, y Matrix, pairs *Pairs, first int) {
	for i := range z.Rows {
		pair := first + i
		left := x.Row(int(pairs.Left[pair]))
		right := y.Row(int(pairs.Right[pair]))
		kernel.Relate(z.Row(i), left, right, s.Features.Matrix, pairs.featuresOf(pair))
	}
}
