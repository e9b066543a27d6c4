package device

import (
	"math"
	"math/rand/v2"
	"slices"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// layerLimit is about ten roundings to a half.
const layerLimit = 0.005

// Layers returns a probe for each layer. Together they run every kernel, on
// sizes that fill no pack, warp or block evenly.
func Layers() (probes []Probe) {
	const rows, cols, entries = 75, 21, 333
	var ps nn.Params
	linear, again := ps.Linear("linear", cols, 43), ps.Linear("again", 43, 1)
	norm, lstm, pairs := ps.Norm("norm", 150), ps.LSTM("lstm", cols, 13), ps.PairScorer("pairs", 24, 9, 5)
	table, tied := ps.Table("table", 40, cols, 1), ps.Tied("tied", entries, cols, 0.3)
	gru := ps.GRU("gru", cols, 43)
	ps.Init(1)
	// Biases and gains start out even, which would hide a mistake in them.
	for i, p := range ps.All {
		if p.Rows == 1 {
			p.Data = sample{r: rand.New(rand.NewPCG(2, uint64(i)))}.matrix(1, p.Cols).Data
		}
	}
	add := func(name string, f func(s sample) []nn.Matrix) {
		probes = append(probes, Probe{name, layerLimit, func(g *nn.Graph) []nn.Matrix {
			return f(sample{g, rand.New(rand.NewPCG(3, 0))})
		}})
	}

	add("linear", func(s sample) []nn.Matrix {
		y := linear.Apply(s.g, s.value(rows, cols))
		return s.read(y, again.Apply(s.g, y))
	})
	add("pool", func(s sample) []nn.Matrix {
		return s.read(nn.Embed(s.g, table, s.bags(rows, 40)), nn.Pool(s.g, linear.Apply(s.g, s.value(9, cols)), s.bags(rows, 9)))
	})
	add("add", func(s sample) []nn.Matrix {
		x := linear.Apply(s.g, s.value(rows, cols))
		s.g.Device().Overwrite(x, nn.Add(s.g, x, s.value(rows, 43)))
		return s.read(x)
	})
	add("gelu", func(s sample) []nn.Matrix { return s.read(nn.GELU(s.g, s.value(rows, cols))) })
	add("tanh", func(s sample) []nn.Matrix { return s.read(nn.Tanh(s.g, linear.Apply(s.g, s.value(rows, cols)))) })
	add("soften", func(s sample) []nn.Matrix {
		y := nn.Soften(s.g, linear.Apply(s.g, s.value(rows, cols)))
		return s.read(y, again.Apply(s.g, y))
	})
	add("join", func(s sample) []nn.Matrix {
		return s.read(linear.Apply(s.g, nn.Join(s.g, s.value(rows, 5), s.value(rows, 1), s.value(rows, cols-6))))
	})
	add("norm", func(s sample) []nn.Matrix { return s.read(norm.Apply(s.g, s.value(rows, 150), s.value(rows, 150))) })
	add("attention", func(s sample) []nn.Matrix {
		attend := func(size int) nn.Value { return nn.Attention(s.g, s.value(rows, 3*2*size), []int{7, 1, rows - 8}, 2) }
		return s.read(attend(8), attend(32), attend(40), attend(64))
	})
	add("recall", func(s sample) []nn.Matrix {
		ranges := []nn.Range{{First: 3, End: 4}, {First: 0, End: 7}, {First: 11, End: 11 + nn.MostRecalled}}
		return s.read(nn.Recall(s.g, s.value(3, entries), s.value(rows, entries), ranges), nn.Recall(s.g, s.value(3, cols), s.value(rows, cols), ranges))
	})
	add("pairs", func(s sample) []nn.Matrix {
		list := new(nn.Pairs)
		for range entries {
			list.Add(s.r.IntN(rows), s.r.IntN(11), s.r.Perm(9)[:s.r.IntN(4)]...)
		}
		return s.read(pairs.Apply(s.g, s.value(rows, 48), s.value(11, 48), list))
	})
	add("scores", func(s sample) []nn.Matrix {
		x, boosts := s.value(4, cols), []nn.Boost{}
		for i := range int32(entries) {
			boosts = append(boosts, nn.Boost{Row: i % 4, Entry: i, Amount: 0}, nn.Boost{Row: i % 3, Entry: i, Amount: 1})
		}
		return s.read(tied.Scores(s.g, x, s.value(4, 2), boosts), tied.Dots(s.g, x, s.cells(rows, 4, entries)))
	})
	add("lstm", func(s sample) []nn.Matrix {
		first := lstm.Apply(s.g, s.value(rows, cols), []int{37, 1, 20, 17}, nn.State{})
		next := lstm.Apply(s.g, s.value(6, cols), []int{1, 3, 2}, first.At(s.g, []int{36, 5, 70}))
		return s.read(first.Output, first.Memory, next.Output, next.Memory)
	})
	add("gru", func(s sample) []nn.Matrix {
		first := gru.Apply(s.g, s.value(rows, cols), []int{37, 1, 20, 17}, nn.Value{})
		return s.read(first, gru.Apply(s.g, s.value(6, cols), []int{1, 3, 2}, linear.Apply(s.g, s.value(3, cols))))
	})
	add("softmax", func(s sample) []nn.Matrix {
		chances := nn.Normalize(s.g, s.value(11, entries)).Chances(s.g, s.cells(entries, 11, entries))
		s.g.Wait()
		return []nn.Matrix{row(chances)}
	})
	add("top", func(s sample) []nn.Matrix { return s.top(entries) })
	return probes
}

// A sample makes up inputs on a graph.
type sample struct {
	g *nn.Graph
	r *rand.Rand
}

// matrix has numbers that halves hold exactly.
func (s sample) matrix(rows, cols int) nn.Matrix {
	m := kernel.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(math.Round(s.r.NormFloat64()*128) / 128)
	}
	return m
}

func (s sample) value(rows, cols int) nn.Value { return s.g.Input(s.matrix(rows, cols)) }

// bags returns n bags, some of them empty, of rows below a limit.
func (s sample) bags(n, limit int) *nn.Bags {
	b := new(nn.Bags)
	for range n {
		for range s.r.IntN(4) {
			b.Add(s.r.IntN(limit), s.r.Float32())
		}
		b.Put()
	}
	return b
}

func (s sample) cells(n, rows, cols int) (cells []nn.Cell) {
	for range n {
		cells = append(cells, nn.Cell{Row: int32(s.r.IntN(rows)), Col: int32(s.r.IntN(cols))})
	}
	return cells
}

func (s sample) read(values ...nn.Value) (out []nn.Matrix) {
	for _, v := range values {
		out = append(out, s.g.Fetch(v))
	}
	s.g.Wait()
	return out
}

// top returns the groups and the totals of some rankings, of which the last is all ties.
func (s sample) top(cols int) []nn.Matrix {
	p := nn.Poll{Groups: s.bags(300, cols), Places: 12}
	for n := range 4 {
		if n < 3 {
			p.Rows.Add(n, 0.25)
			p.Rows.Add(n+1, 0.75)
			p.Extra.Add(299-n, 0.02)
		}
		p.Extra.Add(n, float32(math.Inf(-1)))
		p.Rows.Put()
		p.Extra.Put()
	}
	places := nn.Normalize(s.g, s.value(4, cols)).Top(s.g, p)
	s.g.Wait()
	var out []nn.Matrix
	for ranking := range slices.Chunk(places, p.Places) {
		var groups, totals []float32
		for _, place := range ranking {
			groups, totals = append(groups, float32(place.Group)), append(totals, place.Total)
		}
		out = append(out, row(groups), row(totals))
	}
	return out
}

func row(x []float32) nn.Matrix { return nn.Matrix{Rows: 1, Cols: len(x), Stride: len(x), Data: x} }
