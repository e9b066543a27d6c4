package nn

import (
	"cmp"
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

// These are the settings of AdamW.
const (
	// beta1 and beta2 are the shares that a step keeps of the averages of the gradient and of its square.
	beta1 = 0.9
	beta2 = 0.98
	// weightDecay applies only to the weights of Linear layers.
	weightDecay = 0.01
	// maxNorm is the length to which a longer gradient is clipped.
	maxNorm = 5
)

// Adam fits parameters with AdamW. Its exported fields are its saved state.
type Adam struct {
	Steps int `msgpack:"steps"`
	// Moments holds, for each parameter, the running averages of its gradient and of the gradient's square.
	Moments [][2][]float32 `msgpack:"moments"`

	params *Params
	seed   uint64
	graphs [Shards]*Graph
}

// NewAdam returns an optimiser for parameters that hold floats.
func NewAdam(params *Params, seed uint64) *Adam {
	a := &Adam{params: params, seed: seed}
	for _, p := range params.All {
		mean := make([]float32, len(p.Data))
		meanSquare := make([]float32, len(p.Data))
		a.Moments = append(a.Moments, [2][]float32{mean, meanSquare})
	}
	for i := range a.graphs {
		a.graphs[i] = NewGraph(CPU{Threads: runtime.GOMAXPROCS(0) / Shards, Half: true})
		a.graphs[i].grads = map[*Param]*gradient{}
	}
	return a
}

// Step takes one step down the sum of the losses that the shards return, and
// returns that sum. The shards run at the same time. Rarely a shard's graph must
// be built again, and shard is then called again with the same random numbers.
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

// update moves the parameters along the shards' gradients, and leaves the gradients at zero.
func (a *Adam) update(rate float32) error {
	spans := a.takeSpans()
	threads := runtime.GOMAXPROCS(0)
	squares := make([]float32, len(spans))
	kernel.Parallel(threads, len(spans), func(i int) {
		d := a.sumShards(spans[i])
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
		a.move(spans[i], rate, clip, unbias)
	})
	return nil
}

// A span is a stretch of one parameter that has a gradient. It is the work of one thread.
type span struct{ param, lo, hi int }

// takeSpans returns the spans that any shard has touched, and clears the shards' marks.
func (a *Adam) takeSpans() []span {
	const longest = 1 << 14
	var spans []span
	for i, p := range a.params.All {
		var rows []int
		for _, g := range a.graphs {
			d := g.gradientOf(p)
			for r := range d.touched {
				rows = append(rows, r)
			}
			clear(d.touched)
		}
		slices.Sort(rows)
		switch {
		case p.kind == table:
			for _, r := range slices.Compact(rows) {
				spans = append(spans, span{param: i, lo: r * p.Cols, hi: (r + 1) * p.Cols})
			}
		case len(rows) > 0:
			for lo := 0; lo < len(p.Data); lo += longest {
				spans = append(spans, span{param: i, lo: lo, hi: min(lo+longest, len(p.Data))})
			}
		}
	}
	return spans
}

// grad returns one shard's gradient over a span.
func (a *Adam) grad(shard int, s span) []float32 {
	p := a.params.All[s.param]
	return a.graphs[shard].grads[p].Data[s.lo:s.hi]
}

// sumShards moves every shard's gradient over a span into the first shard, and returns the sum.
func (a *Adam) sumShards(s span) []float32 {
	sum := a.grad(0, s)
	for shard := 1; shard < Shards; shard++ {
		d := a.grad(shard, s)
		f32.Add(sum, sum, d)
		clear(d)
	}
	return sum
}

// move updates one span from the summed gradient, whose memory it works in and then clears.
func (a *Adam) move(s span, rate, clip, unbias float32) {
	p := a.params.All[s.param]
	values := p.Data[s.lo:s.hi]
	mean := a.Moments[s.param][0][s.lo:s.hi]
	meanSquare := a.Moments[s.param][1][s.lo:s.hi]
	d := a.grad(0, s)

	// The tiny terms keep idle averages from decaying to denormal numbers.
	f32.Affine(mean, mean, beta1, 1e-30)
	f32.AddScaled(mean, (1-beta1)*clip, d)
	f32.Mul(d, d, d)
	f32.Affine(meanSquare, meanSquare, beta2, 1e-18)
	f32.AddScaled(meanSquare, (1-beta2)*clip*clip, d)

	f32.Sqrt(d, meanSquare)
	f32.Div(d, mean, d)
	if p.kind == weights {
		f32.Scale(values, values, 1-cmp.Or(p.Decay, weightDecay)*rate*p.Rate)
	}
	f32.AddScaled(values, -rate*p.Rate*unbias, d)
	clear(d)
}
