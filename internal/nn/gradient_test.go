package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"
)

// Gorgonia's own faults show only above 256 rows.
const testRows = 300

// testLengths cuts testRows rows into sequences.
var testLengths = []int{1, 33, 259, 7}

// A network is a forward pass over parameters that have been declared.
type network func(*Graph) Value

// sequence returns the numbers from 0 up to n.
func sequence(n int) []int {
	out := make([]int, n)
	for i := range out {
		out[i] = i
	}
	return out
}

// input declares a layer input whose gradient can be checked.
func input(ps *Params, name string, cols int) network {
	p := ps.Table(name, testRows, cols, 1)
	return func(g *Graph) Value { return Embed(g, p, Rows(sequence(testRows))) }
}

func normals(r *rand.Rand, n int) []float32 {
	out := make([]float32, n)
	for i := range out {
		out[i] = float32(r.NormFloat64())
	}
	return out
}

func length(v []float32) float64 { return math.Sqrt(float64(f32.DotProduct(v, v))) }

// A projection makes a loss of a network's output, by a dot product with random weights.
type projection struct {
	g       *Graph
	network network
	weights []float32
	// loss is the result of the latest forward pass, in more precision than a Value has.
	loss float64
}

func (p *projection) forward() []Value {
	p.g.rand = rand.New(rand.NewPCG(1, 1))
	y := p.network(p.g)
	if p.weights == nil {
		p.weights = normals(rand.New(rand.NewPCG(2, 2)), len(y.Data))
	}
	p.loss = 0
	for i, v := range y.Data {
		p.loss += float64(v) * float64(p.weights[i])
	}
	back := func(dy Matrix, dx []Matrix) { f32.Scale(dx[0].Data, p.weights, dy.Data[0]) }
	return []Value{p.g.record(p.g.zeros(1, 1), back, y)}
}

// slope returns the slope of the loss along a direction of one parameter, by finite differences.
func (p *projection) slope(param *Param, direction []float32) float64 {
	const step = 0.02
	start := slices.Clone(param.Data)
	lossAt := func(distance float32) float64 {
		f32.AddScaled(param.Data, distance, direction)
		defer copy(param.Data, start)
		p.g.Reset()
		p.g.tape = newTape(p.g, 0)
		p.forward()
		return p.loss
	}
	return (lossAt(step) - lossAt(-step)) / (2 * step)
}

// checkGradient compares the gradient of a random projection of a network's output
// with finite differences, along the gradient and along a random direction.
func checkGradient(t *testing.T, ps *Params, n network) {
	t.Helper()
	ps.Init(1)
	g := NewGraph(CPU{Threads: 2})
	g.grads = map[*Param]*gradient{}
	loss := &projection{g: g, network: n}
	if _, err := g.differentiate(loss.forward); err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(3, 3))
	for _, p := range ps.All {
		grad := g.gradientOf(p).Data
		norm := length(grad)
		if norm == 0 {
			t.Errorf("%s has no gradient", p.Name)
			continue
		}
		for _, direction := range [][]float32{slices.Clone(grad), normals(r, len(grad))} {
			f32.Scale(direction, direction, float32(1/length(direction)))
			want := loss.slope(p, direction)
			got := float64(f32.DotProduct(grad, direction))
			if !(math.Abs(got-want) < 0.015*norm) {
				t.Errorf("%s: slope is %g, finite differences give %g (norm %g)", p.Name, got, want, norm)
			}
		}
	}
}

func TestGradients(t *testing.T) {
	for name, declare := range networks {
		t.Run(name, func(t *testing.T) {
			ps := new(Params)
			checkGradient(t, ps, declare(ps))
		})
	}
}
