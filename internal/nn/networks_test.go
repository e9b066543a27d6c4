package nn

import (
	"slices"

	"ensue/internal/nn/kernel"
)

// networks has the small networks whose gradients are checked. Together they use every layer and every loss.
var networks = map[string]func(*Params) network{
	"linear": func(ps *Params) network {
		x := input(ps, "x", 384)
		l := ps.Linear("l", 384, 70)
		return func(g *Graph) Value { return l.Apply(g, x(g)) }
	},
	"linear with one output": func(ps *Params) network {
		x := input(ps, "x", 160)
		l := ps.Linear("l", 160, 1)
		return func(g *Graph) Value { return l.Apply(g, x(g)) }
	},
	"norm": func(ps *Params) network {
		a := input(ps, "a", 384)
		b := input(ps, "b", 384)
		n := ps.Norm("n", 384)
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
		p := ps.Table("t", testRows, 384, 1)
		bags := new(Bags)
		for i := range testRows {
			bags.Add(i*7%testRows, 0.5)
			bags.Put(i/3, testRows-1)
		}
		return func(g *Graph) Value { return Pool(g, Embed(g, p, bags), bags) }
	},
	"attention": func(ps *Params) network {
		x := input(ps, "x", 3*384)
		return func(g *Graph) Value { return Attention(g, x(g), testLengths, 12) }
	},
	"pairs": func(ps *Params) network {
		x := input(ps, "x", 256)
		y := input(ps, "y", 256)
		scorer := ps.PairScorer("s", 128, 9, 3)
		pairs := new(Pairs)
		for i := range 3 * testRows {
			pairs.Add(i/3, i*11%testRows, i%9, i%4)
		}
		return func(g *Graph) Value { return scorer.Apply(g, x(g), y(g), pairs) }
	},
	"cross-entropy": func(ps *Params) network {
		x := input(ps, "x", 50)
		var choices []Choice
		for i := range testRows {
			right := []int{i % 5}
			if i%2 == 1 {
				right = append(right, 5+i%4)
			}
			choices = append(choices, Choice{Start: i * 50, N: 10 + i%40, Right: right})
		}
		return func(g *Graph) Value { return CrossEntropy(g, x(g), choices, 0.5) }
	},
	"lstm": func(ps *Params) network {
		x := input(ps, "x", 200)
		l := ps.LSTM("l", 200, 64)
		return func(g *Graph) Value { return l.Apply(g, x(g), testLengths, State{}).Output }
	},
	"tied scores, boosted": func(ps *Params) network {
		x := input(ps, "x", 128)
		amounts := input(ps, "amounts", 2)
		entries := ps.Tied("e", 3*testRows, 128, 0.1)
		var boosts []Boost
		for i := range int32(4 * testRows) {
			boosts = append(boosts, Boost{Row: i / 4, Entry: i * 7 % 50, Amount: i % 2})
		}
		return func(g *Graph) Value {
			sum := Add(g, x(g), Embed(g, entries.Table, Rows(sequence(testRows))))
			return entries.Scores(g, sum, amounts(g), boosts)
		}
	},
	"dots": func(ps *Params) network {
		x := input(ps, "x", 128)
		entries := ps.Tied("e", testRows, 128, 1)
		var rows []int
		var cells []Cell
		for i := range 3 * testRows {
			rows = append(rows, i/3)
			cells = append(cells, Cell{Row: int32(i / 3), Col: int32(i * 11 % testRows)})
		}
		return func(g *Graph) Value {
			dots := entries.Dots(g, x(g), cells)
			scores := entries.Scores(g, x(g), x(g), nil)
			return Join(g, dots, Pool(g, scores, Rows(rows)))
		}
	},
	"gru, from a state and backwards": func(ps *Params) network {
		x := input(ps, "x", 200)
		start := input(ps, "start", 64)
		l := ps.GRU("l", 200, 64)
		return func(g *Graph) Value {
			forwards := l.Apply(g, x(g), testLengths, Means(g, start(g), []int{1, 2, 3, 4}))
			backwards := l.Apply(g, Reverse(g, x(g), testLengths), testLengths, Value{})
			return Join(g, forwards, backwards)
		}
	},
	"tanh and soften": func(ps *Params) network {
		x := input(ps, "x", 70)
		return func(g *Graph) Value { return Stack(g, []Value{Soften(g, x(g)), Tanh(g, x(g))}) }
	},
	"recall": func(ps *Params) network {
		queries := input(ps, "queries", 256)
		memory := input(ps, "memory", 256)
		var ranges []Range
		for i := range int32(testRows) {
			ranges = append(ranges, Range{First: i / 2, End: i/2 + 1 + i%MostRecalled})
		}
		return func(g *Graph) Value { return Recall(g, queries(g), memory(g), ranges) }
	},
	"sampled scores": func(ps *Params) network {
		const size = 3 * testRows
		x := input(ps, "x", 128)
		amounts := input(ps, "amounts", 2)
		entries := ps.Tied("e", size, 128, 0.1)
		chances := slices.Repeat([]float32{0.4}, size)
		boosts := []Boost{{Row: 0, Entry: 7, Amount: 0}, {Row: testRows - 1, Entry: size - 1, Amount: 1}}
		return func(g *Graph) Value {
			sample := NewSample(g.Rand(), chances, []int32{7, size - 1})
			return entries.Sampled(g, sample, x(g), amounts(g), boosts)
		}
	},
	"cosines": func(ps *Params) network {
		a := input(ps, "a", 32)
		b := input(ps, "b", 32)
		return func(g *Graph) Value { return Cosines(g, a(g), Pool(g, b(g), Rows(sequence(70))), 10) }
	},
	"match, divergence and distance": func(ps *Params) network {
		a := input(ps, "a", 9)
		b := input(ps, "b", 9)
		c := input(ps, "c", 9)
		// Every other row of targets is all zeros.
		targets := kernel.New(testRows, 9)
		for i := 0; i < testRows; i += 2 {
			targets.Row(i)[i%4] = 0.25
			targets.Row(i)[4+i%5] = 0.75
		}
		return func(g *Graph) Value {
			match := Match(g, a(g), targets, 0.5)
			divergence := Divergence(g, b(g), sequence(280), 2)
			distance := Distance(g, c(g), targets, 0.1)
			return Join(g, match, divergence, distance)
		}
	},
	"survival": func(ps *Params) network {
		logRates := input(ps, "rates", 4)
		waited := kernel.New(testRows, 4)
		var arrivals []Arrival
		for i := range testRows {
			for span := range i % 5 {
				waited.Row(i)[span] = 0.1 * float32(span+1)
			}
			if i%5 < 4 {
				at := Cell{Row: int32(i), Col: int32(i % 5)}
				arrivals = append(arrivals, Arrival{Cell: at, Exposure: 0.7, Weight: 2})
			}
		}
		return func(g *Graph) Value { return Survival(g, logRates(g), waited, arrivals, 0.5) }
	},
	"mixture": func(ps *Params) network {
		scores := input(ps, "scores", 9)
		gates := input(ps, "gates", 1)
		edges := input(ps, "edges", 1)
		var outcomes, ends []int
		var targets [][]int
		for i := range testRows {
			// Every third row has three edges, and two of them name the same column.
			if i%3 == 2 {
				outcomes = append(outcomes, i%9, i%9, (i+1)%9)
			}
			ends = append(ends, len(outcomes))
			want := []int{i % 9}
			if i%2 == 1 {
				want = append(want, (i+4)%9)
			}
			targets = append(targets, want)
		}
		return func(g *Graph) Value {
			m := Mixture{Scores: scores(g), Gates: gates(g), Edges: edges(g), Outcomes: outcomes, Ends: ends}
			return m.Loss(g, targets, 0.5)
		}
	},
	"encoder": func(ps *Params) network {
		config := EncoderConfig{Pieces: testRows, Positions: 260, Width: 64, Inner: 128, Heads: 2, Layers: 2}
		e := ps.Encoder(config, testRows)
		return func(g *Graph) Value { return e.Apply(g, sequence(testRows), sequence(testRows), testLengths) }
	},
}
