package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Gorgonia's own faults show only above 256 rows.
const testRows = 300

func sequence(n int) []int {
	out := make([]int, n)
	for i := range out {
		out[i] = i
	}
	return out
}

// input declares a layer input whose gradient can be checked.
func input(ps *Params, name string, cols int) func(*Graph) Value {
	p := ps.Table(name, testRows, cols, 1)
	return func(g *Graph) Value { return Embed(g, p, Rows(sequence(testRows))) }
}

// checkGradient compares the gradient of a random projection of f's output
// with finite differences, along the gradient and along a random direction.
func checkGradient(t *testing.T, ps *Params, f func(*Graph) Value) {
	t.Helper()
	ps.Init(1)
	g := NewGraph(CPU{Threads: 2})
	g.grads = map[*Param]*gradient{}
	var probe []float32
	var loss float64
	forward := func() []Value {
		g.rand = rand.New(rand.NewPCG(1, 1))
		y := f(g)
		for r := rand.New(rand.NewPCG(2, 2)); len(probe) < len(y.Data); {
			probe = append(probe, float32(r.NormFloat64()))
		}
		loss = 0
		for i, v := range y.Data {
			loss += float64(v) * float64(probe[i])
		}
		return []Value{g.record(g.zeros(1, 1), func(dy Matrix, dx []Matrix) { f32.Scale(dx[0].Data, probe, dy.Data[0]) }, y)}
	}
	if _, err := g.differentiate(forward); err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(3, 3))
	for _, p := range ps.All {
		grad, start := g.gradientOf(p).Data, slices.Clone(p.Data)
		norm := math.Sqrt(float64(f32.DotProduct(grad, grad)))
		if norm == 0 {
			t.Errorf("%s has no gradient", p.Name)
			continue
		}
		random := make([]float32, len(grad))
		for i := range random {
			random[i] = float32(r.NormFloat64())
		}
		for _, direction := range [][]float32{slices.Clone(grad), random} {
			f32.Scale(direction, direction, float32(1/math.Sqrt(float64(f32.DotProduct(direction, direction)))))
			const step = 0.02
			at := func(d float32) float64 {
				f32.AddScaled(p.Data, d, direction)
				defer copy(p.Data, start)
				g.Reset()
				g.tape = newTape(g, 0)
				forward()
				return loss
			}
			want, got := (at(step)-at(-step))/(2*step), float64(f32.DotProduct(grad, direction))
			if !(math.Abs(got-want) < 0.015*norm) {
				t.Errorf("%s: slope is %g, finite differences give %g (norm %g)", p.Name, got, want, norm)
			}
		}
	}
}

func TestGradients(t *testing.T) {
	type network = func(*Graph) Value
	lengths := []int{1, 33, 259, 7}
	for name, build := range map[string]func(*Params) network{
		"linear": func(ps *Params) network {
			x, l := input(ps, "x", 384), ps.Linear("l", 384, 70)
			return func(g *Graph) Value { return l.Apply(g, x(g)) }
		},
		"linear with one output": func(ps *Params) network {
			x, l := input(ps, "x", 160), ps.Linear("l", 160, 1)
			return func(g *Graph) Value { return l.Apply(g, x(g)) }
		},
		"norm": func(ps *Params) network {
			a, b, n := input(ps, "a", 384), input(ps, "b", 384), ps.Norm("n", 384)
			return func(g *Graph) Value { return n.Apply(g, a(g), b(g)) }
		},
		"gelu": func(ps *Params) network {
			x := input(ps, "x", 1536)
			return func(g *Graph) Value { return GELU(g, x(g)) }
		},
		"one value used many times": func(ps *Params) network {
			x := input(ps, "x", 384)
			return func(g *Graph) Value {
				v := x(g)
				return Join(g, v, Add(g, v, v), Dropout(g, v, 0.3), GELU(g, v), v)
			}
		},
		"bags": func(ps *Params) network {
			p, bags := ps.Table("t", testRows, 384, 1), new(Bags)
			for i := range testRows {
				bags.Add(i*7%testRows, 0.5)
				bags.Put(i/3, 299)
			}
			return func(g *Graph) Value { return Pool(g, Embed(g, p, bags), bags) }
		},
		"attention": func(ps *Params) network {
			x := input(ps, "x", 3*384)
			return func(g *Graph) Value { return Attention(g, x(g), lengths, 12) }
		},
		"pairs": func(ps *Params) network {
			x, y, s, pairs := input(ps, "x", 256), input(ps, "y", 256), ps.PairScorer("s", 128, 9, 3), new(Pairs)
			for i := range 3 * testRows {
				pairs.Add(i/3, i*11%testRows, i%9, i%4)
			}
			return func(g *Graph) Value { return s.Apply(g, x(g), y(g), pairs) }
		},
		"cross-entropy": func(ps *Params) network {
			x := input(ps, "x", 50)
			var choices []Choice
			for i := range testRows {
				choices = append(choices, Choice{i * 50, 10 + i%40, []int{i % 5, 5 + i%4}[:1+i%2]})
			}
			return func(g *Graph) Value { return CrossEntropy(g, x(g), choices, 0.5) }
		},
		"lstm": func(ps *Params) network {
			x, l := input(ps, "x", 200), ps.LSTM("l", 200, 64)
			return func(g *Graph) Value { return l.Apply(g, x(g), lengths, State{}).Output }
		},
		"tied scores, boosted": func(ps *Params) network {
			x, amounts, e := input(ps, "x", 128), input(ps, "amounts", 2), ps.Tied("e", 3*testRows, 128, 0.1)
			var boosts []Boost
			for i := range 4 * testRows {
				boosts = append(boosts, Boost{int32(i / 4), int32(i * 7 % 50), int32(i % 2)})
			}
			return func(g *Graph) Value {
				return e.Scores(g, Add(g, x(g), Embed(g, e.Table, Rows(sequence(testRows)))), amounts(g), boosts)
			}
		},
		"dots": func(ps *Params) network {
			x, e := input(ps, "x", 128), ps.Tied("e", testRows, 128, 1)
			var rows []int
			var cells []Cell
			for i := range 3 * testRows {
				rows, cells = append(rows, i/3), append(cells, Cell{int32(i / 3), int32(i * 11 % testRows)})
			}
			return func(g *Graph) Value {
				return Join(g, e.Dots(g, x(g), cells), Pool(g, e.Scores(g, x(g), x(g), nil), Rows(rows)))
			}
		},
		"gru, from a state and backwards": func(ps *Params) network {
			x, start, l := input(ps, "x", 200), input(ps, "start", 64), ps.GRU("l", 200, 64)
			return func(g *Graph) Value {
				return Join(g, l.Apply(g, x(g), lengths, Means(g, start(g), []int{1, 2, 3, 4})), l.Apply(g, Reverse(g, x(g), lengths), lengths, Value{}))
			}
		},
		"tanh and soften": func(ps *Params) network {
			x := input(ps, "x", 70)
			return func(g *Graph) Value { return Stack(g, []Value{Soften(g, x(g)), Tanh(g, x(g))}) }
		},
		"recall": func(ps *Params) network {
			queries, memory := input(ps, "queries", 256), input(ps, "memory", 256)
			var ranges []Range
			for i := range int32(testRows) {
				ranges = append(ranges, Range{i / 2, i/2 + 1 + i%MostRecalled})
			}
			return func(g *Graph) Value { return Recall(g, queries(g), memory(g), ranges) }
		},
		"sampled scores": func(ps *Params) network {
			x, amounts, e := input(ps, "x", 128), input(ps, "amounts", 2), ps.Tied("e", 3*testRows, 128, 0.1)
			boosts := []Boost{{0, 7, 0}, {299, 899, 1}}
			return func(g *Graph) Value {
				return e.Sampled(g, NewSample(g.Rand(), slices.Repeat([]float32{0.4}, 3*testRows), []int32{7, 899}), x(g), amounts(g), boosts)
			}
		},
		"cosines": func(ps *Params) network {
			a, b := input(ps, "a", 32), input(ps, "b", 32)
			return func(g *Graph) Value { return Cosines(g, a(g), Pool(g, b(g), Rows(sequence(70))), 10) }
		},
		"match, divergence and distance": func(ps *Params) network {
			a, b, c, targets := input(ps, "a", 9), input(ps, "b", 9), input(ps, "c", 9), kernel.New(testRows, 9)
			for i := 0; i < testRows; i += 2 {
				targets.Row(i)[i%4], targets.Row(i)[4+i%5] = 0.25, 0.75
			}
			return func(g *Graph) Value {
				return Join(g, Match(g, a(g), targets, 0.5), Divergence(g, b(g), sequence(280), 2), Distance(g, c(g), targets, 0.1))
			}
		},
		"mixture": mixture,
		"encoder": func(ps *Params) network {
			e := ps.Encoder(EncoderConfig{Pieces: testRows, Positions: 260, Width: 64, Inner: 128, Heads: 2, Layers: 2}, testRows)
			return func(g *Graph) Value { return e.Apply(g, sequence(testRows), sequence(testRows), lengths) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			ps := new(Params)
			checkGradient(t, ps, build(ps))
		})
	}
}

func mixture(ps *Params) func(*Graph) Value {
	scores, gates, edges := input(ps, "scores", 9), input(ps, "gates", 1), input(ps, "edges", 1)
	var outcomes, ends []int
	var targets [][]int
	for i := range testRows {
		for j := range []int{0, 0, 3}[i%3] {
			outcomes = append(outcomes, (i+j/2)%9)
		}
		ends, targets = append(ends, len(outcomes)), append(targets, []int{i % 9, (i + 4) % 9}[:1+i%2])
	}
	return func(g *Graph) Value {
		return Mixture{scores(g), gates(g), edges(g), outcomes, ends}.Loss(g, targets, 0.5)
	}
}

func TestLSTMResumesFromAState(t *testing.T) {
	ps := new(Params)
	x, l := input(ps, "x", 16), ps.LSTM("l", 16, 24)
	ps.Init(1)
	g := NewGraph(CPU{})
	whole := l.Apply(g, x(g), []int{100, 200}, State{})
	tails := l.Apply(g, Pool(g, x(g), Rows([]int{50, 150, 151})), []int{1, 2}, whole.At(g, []int{49, 149}))
	for i, row := range []int{50, 150, 151} {
		if !slices.Equal(tails.Output.Row(i), whole.Output.Row(row)) {
			t.Errorf("row %d differs when the run is resumed", row)
		}
	}
}

func TestASampleKeepsTheSumOfTheSoftmax(t *testing.T) {
	ps := new(Params)
	x, e := input(ps, "x", 16), ps.Tied("e", 2000, 16, 0.1)
	ps.Init(1)
	g, r := NewGraph(CPU{}), rand.New(rand.NewPCG(1, 1))
	sum := func(scores Value) float32 {
		f32.Exp(scores.Data, scores.Data)
		return f32.Mean(scores.Data) * float32(scores.Cols)
	}
	want, got := sum(e.Scores(g, x(g), x(g), nil)), float32(0)
	for range 50 {
		got += sum(e.Sampled(g, NewSample(r, slices.Repeat([]float32{0.1, 0.5}, 1000), []int32{0, 2}), x(g), x(g), nil)) / 50
	}
	if math.Abs(float64(got/want-1)) > 0.02 {
		t.Errorf("the mean sum of samples is %g, want %g", got, want)
	}
}

func TestAdamFitsAndSurvivesQuantization(t *testing.T) {
	build := func() (*Params, func(*Graph) Value) {
		ps := new(Params)
		x, l := input(ps, "x", 32), ps.Linear("l", 32, 7)
		return ps, func(g *Graph) Value { return l.Apply(g, x(g)) }
	}
	ps, scores := build()
	ps.Init(1)
	adam := NewAdam(ps, 1)
	for range 60 {
		if _, err := adam.Step(0.05, func(g *Graph, shard int) []Value {
			y := scores(g)
			var choices []Choice
			for i := shard; i < testRows; i += Shards {
				choices = append(choices, RowChoice(y, i, i%7))
			}
			return []Value{CrossEntropy(g, y, choices, 0.01)}
		}); err != nil {
			t.Fatal(err)
		}
	}
	small, scores := build()
	if err := small.Import(ps.Quantize()); err != nil {
		t.Fatal(err)
	}
	y := scores(NewGraph(CPU{}))
	for i := range testRows {
		if got := f32.MaxIdx(y.Row(i)); got != i%7 {
			t.Fatalf("row %d is class %d, want %d", i, got, i%7)
		}
	}
}

func TestServingAllocatesNothingInItsLayers(t *testing.T) {
	build := func() (*Params, *Encoder, PairScorer) {
		ps := new(Params)
		return ps, ps.Encoder(EncoderConfig{Width: 64, Inner: 128, Heads: 2, Layers: 1}, 1), ps.PairScorer("s", 32, 9, 3)
	}
	trained, _, _ := build()
	trained.Init(1)
	ps, e, scorer := build()
	if err := ps.Import(trained.Quantize()); err != nil {
		t.Fatal(err)
	}
	g, lengths, pairs := NewGraph(CPU{}), []int{9, 40}, new(Pairs)
	x := g.Input(kernel.New(49, 64))
	for i := range 49 {
		pairs.Add(i, 48-i, i%9)
	}
	if n := testing.AllocsPerRun(20, func() {
		g.Scope(func() {
			y := e.blocks[0].feed(g, e.blocks[0].attend(g, x, lengths, 2))
			scorer.Apply(g, y, y, pairs)
		})
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
