package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

func TestLSTMResumesFromAState(t *testing.T) {
	ps := new(Params)
	x := input(ps, "x", 16)
	l := ps.LSTM("l", 16, 24)
	ps.Init(1)
	g := NewGraph(CPU{})
	whole := l.Apply(g, x(g), []int{100, 200}, State{})

	// The first sequence goes on for one row, and the second for two.
	rows := []int{50, 150, 151}
	start := whole.At(g, []int{49, 149})
	resumed := l.Apply(g, Pool(g, x(g), Rows(rows)), []int{1, 2}, start)
	for i, row := range rows {
		if !slices.Equal(resumed.Output.Row(i), whole.Output.Row(row)) {
			t.Errorf("row %d differs when the run is resumed", row)
		}
	}
}

func TestASampleKeepsTheSumOfTheSoftmax(t *testing.T) {
	const samples = 50
	ps := new(Params)
	x := input(ps, "x", 16)
	entries := ps.Tied("e", 2000, 16, 0.1)
	ps.Init(1)
	g := NewGraph(CPU{})
	sum := func(scores Value) float32 {
		f32.Exp(scores.Data, scores.Data)
		return f32.Mean(scores.Data) * float32(scores.Cols)
	}
	want := sum(entries.Scores(g, x(g), x(g), nil))

	r := rand.New(rand.NewPCG(1, 1))
	chances := slices.Repeat([]float32{0.1, 0.5}, 1000)
	var got float32
	for range samples {
		sample := NewSample(r, chances, []int32{0, 2})
		got += sum(entries.Sampled(g, sample, x(g), x(g), nil)) / samples
	}
	if math.Abs(float64(got/want-1)) > 0.02 {
		t.Errorf("the mean sum of samples is %g, want %g", got, want)
	}
}

func TestAdamFitsAndSurvivesQuantization(t *testing.T) {
	const classes = 7
	declare := func() (*Params, network) {
		ps := new(Params)
		x := input(ps, "x", 32)
		l := ps.Linear("l", 32, classes)
		return ps, func(g *Graph) Value { return l.Apply(g, x(g)) }
	}
	ps, scores := declare()
	losses := func(g *Graph, shard int) []Value {
		y := scores(g)
		var choices []Choice
		for i := shard; i < testRows; i += Shards {
			choices = append(choices, RowChoice(y, i, i%classes))
		}
		return []Value{CrossEntropy(g, y, choices, 0.01)}
	}
	ps.Init(1)
	adam := NewAdam(ps, 1)
	for range 60 {
		if _, err := adam.Step(0.05, losses); err != nil {
			t.Fatal(err)
		}
	}

	small, smallScores := declare()
	if err := small.Import(ps.Quantize()); err != nil {
		t.Fatal(err)
	}
	y := smallScores(NewGraph(CPU{}))
	for i := range testRows {
		if got := f32.MaxIdx(y.Row(i)); got != i%classes {
			t.Fatalf("row %d is class %d, want %d", i, got, i%classes)
		}
	}
}

func TestServingAllocatesNothingInItsLayers(t *testing.T) {
	config := EncoderConfig{Width: 64, Inner: 128, Heads: 2, Layers: 1}
	declare := func() (*Params, *Encoder, PairScorer) {
		ps := new(Params)
		return ps, ps.Encoder(config, 1), ps.PairScorer("s", 32, 9, 3)
	}
	trained, _, _ := declare()
	trained.Init(1)
	ps, encoder, scorer := declare()
	if err := ps.Import(trained.Quantize()); err != nil {
		t.Fatal(err)
	}

	const rows = 49
	lengths := []int{9, rows - 9}
	pairs := new(Pairs)
	for i := range rows {
		pairs.Add(i, rows-1-i, i%9)
	}
	g := NewGraph(CPU{})
	x := g.Input(kernel.New(rows, config.Width))
	serve := func() {
		g.Scope(func() {
			b := encoder.blocks[0]
			y := b.feed(g, b.attend(g, x, lengths, config.Heads))
			scorer.Apply(g, y, y, pairs)
		})
	}
	if n := testing.AllocsPerRun(20, serve); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
