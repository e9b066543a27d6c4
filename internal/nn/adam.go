package nn

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/tphakala/simd/f32"
	"golang.org/x/sync/errgroup"

	"ensue/internal/nn/kernel"
)

// Shards is how many parts of a batch run at once. It is fixed, so that a
// seed gives one model on any number of cores.
const Shards = 2

// Adam fits parameters with AdamW. Its exported fields are its saved state.
type Adam struct {
	Steps int `msgpack:"steps"`
	// Moments holds two averages for each parameter.
	Moments [][2][]float32 `msgpack:"moments"`

	params *Params
	seed   uint64
	graphs [Shards]*Graph
}

// NewAdam returns an optimiser for parameters that hold floats.
func NewAdam(params *Params, seed uint64) *Adam {
	a := &Adam{params: params, seed: seed}
	for _, p := range params.All {
		a.Moments = append(a.Moments, [2][]float32{make([]float32, len(p.Data)), make([]float32, len(p.Data))})
	}
	for i := range a.graphs {
		a.graphs[i] = NewGraph(CPU{Threads: runtime.GOMAXPROCS(0) / Shards, Half: true})
		a.graphs[i].grads = map[*Param]*gradient{}
	}
	return a
}

// Step takes one step down the sum of the losses that the shards return, and
// returns that sum. Rarely, it asks a shard again.
func (a *Adam) Step(rate float32, shard func(g *Graph, i int) []Value) (float32, error) {
	var group errgroup.Group
	var sums [Shards]float32
	for i, g := range a.graphs {
		group.Go(func() (err error) {
			sums[i], err = g.differentiate(func() []Value {
				g.rand = rand.New(rand.NewPCG(a.seed, uint64(a.Steps*Shards+i)))
				return shard(g, i)
			})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	a.Steps++
	return f32.Sum(sums[:]), a.update(rate)
}

// differentiate adds the gradients of the losses that f returns to g.grads.
func (g *Graph) differentiate(f func() []Value) (float32, error) {
	const attempts = 8
	for attempt := 0; ; attempt++ {
		g.Reset()
		g.tape = newTape(g, attempt)
		losses, sum := f(), float32(0)
		if len(losses) == 0 {
			return 0, nil
		}
		for _, l := range losses {
			sum += l.Data[0]
		}
		if err := g.tape.backward(g, losses); !errors.Is(err, errCollision) || attempt == attempts {
			return sum, err
		}
	}
}

// A span is a stretch of one parameter that has a gradient.
type span struct{ param, lo, hi int }

func (a *Adam) spans() []span {
	const most = 1 << 14
	var spans []span
	for i, p := range a.params.All {
		var rows []int
		for _, g := range a.graphs {
			d := g.gradientOf(p)
			for r := range d.rows {
				rows = append(rows, r)
			}
			clear(d.rows)
		}
		slices.Sort(rows)
		if p.kind == table {
			for _, r := range slices.Compact(rows) {
				spans = append(spans, span{i, r * p.Cols, (r + 1) * p.Cols})
			}
		} else if len(rows) > 0 {
			for lo := 0; lo < len(p.Data); lo += most {
				spans = append(spans, span{i, lo, min(lo+most, len(p.Data))})
			}
		}
	}
	return spans
}

func (a *Adam) update(rate float32) error {
	const beta1, beta2, decay, maxNorm = 0.9, 0.98, 0.01, 5
	spans, threads := a.spans(), runtime.GOMAXPROCS(0)
	grad := func(shard int, s span) []float32 { return a.graphs[shard].grads[a.params.All[s.param]].Data[s.lo:s.hi] }
	squares := make([]float32, len(spans))
	kernel.Parallel(threads, len(spans), func(i int) {
		d := grad(0, spans[i])
		for shard := 1; shard < Shards; shard++ {
			f32.Add(d, d, grad(shard, spans[i]))
			clear(grad(shard, spans[i]))
		}
		squares[i] = f32.DotProduct(d, d)
	})
	norm := math.Sqrt(float64(f32.Sum(squares)))
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return errors.New("training diverged; lower the learning rate")
	}
	clip := float32(min(1, maxNorm/norm))
	t := float64(a.Steps)
	unbias := float32(math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t)))
	kernel.Parallel(threads, len(spans), func(i int) {
		s := spans[i]
		p, d := a.params.All[s.param], grad(0, s)
		w, m, v := p.Data[s.lo:s.hi], a.Moments[s.param][0][s.lo:s.hi], a.Moments[s.param][1][s.lo:s.hi]
		// The tiny terms keep idle averages from decaying to denormal numbers.
		f32.Affine(m, m, beta1, 1e-30)
		f32.AddScaled(m, (1-beta1)*clip, d)
		f32.Mul(d, d, d)
		f32.Affine(v, v, beta2, 1e-18)
		f32.AddScaled(v, (1-beta2)*clip*clip, d)
		f32.Sqrt(d, v)
		f32.Div(d, m, d)
		if p.kind == weights {
			f32.Scale(w, w, 1-decay*rate*p.Rate)
		}
		f32.AddScaled(w, -rate*p.Rate*unbias, d)
		clear(d)
	})
	return nil
}
