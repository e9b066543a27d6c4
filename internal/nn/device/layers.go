package device

import (
	"math"
	"math/rand/v2"
	"slices"

	"ensue/internal/nn"
)

// layerLimit is the error of about ten roundings to a 16-bit float.
const layerLimit = 0.005

// These are the sizes of the probes. They fill no pack, warp or block of a GPU evenly.
const (
	probeRows = 75
	probeCols = 21
	// probeOutputs is the width of the linear layer's output, and of the GRU.
	probeOutputs = 43
	probeEntries = 333
	normCols     = 150
	lstmWidth    = 13
	tableRows    = 40
	pairWidth    = 24
	pairFeatures = 9
)

// Layers returns a probe for each layer. Together they run every kernel.
func Layers() []Probe {
	l := newProbeLayers()
	return []Probe{
		layerProbe("linear", l.probeLinear),
		layerProbe("pool", l.probePool),
		layerProbe("add", l.probeAdd),
		layerProbe("gelu", probeGELU),
		layerProbe("tanh", l.probeTanh),
		layerProbe("soften", l.probeSoften),
		layerProbe("join", l.probeJoin),
		layerProbe("norm", l.probeNorm),
		layerProbe("attention", probeAttention),
		layerProbe("recall", probeRecall),
		layerProbe("pairs", l.probePairs),
		layerProbe("scores", l.probeScores),
		layerProbe("lstm", l.probeLSTM),
		layerProbe("gru", l.probeGRU),
		layerProbe("softmax", probeSoftmax),
		layerProbe("top", probeTop),
	}
}

// layerProbe returns a probe that gives run the same random numbers on every device.
func layerProbe(name string, run func(sample) []nn.Matrix) Probe {
	scores := func(g *nn.Graph) []nn.Matrix {
		return run(sample{g: g, r: rand.New(rand.NewPCG(3, 0))})
	}
	return Probe{Name: name, Limit: layerLimit, Scores: scores}
}

// probeLayers has a layer of each kind, with random parameters.
type probeLayers struct {
	// again reads the output of linear, and has one output.
	linear, again nn.Linear
	norm          nn.Norm
	lstm          nn.LSTM
	pairs         nn.PairScorer
	table         *nn.Param
	tied          nn.Tied
	gru           nn.GRU
}

func newProbeLayers() *probeLayers {
	var ps nn.Params
	l := &probeLayers{
		linear: ps.Linear("linear", probeCols, probeOutputs),
		again:  ps.Linear("again", probeOutputs, 1),
		norm:   ps.Norm("norm", normCols),
		lstm:   ps.LSTM("lstm", probeCols, lstmWidth),
		pairs:  ps.PairScorer("pairs", pairWidth, pairFeatures, 5),
		table:  ps.Table("table", tableRows, probeCols, 1),
		tied:   ps.Tied("tied", probeEntries, probeCols, 0.3),
		gru:    ps.GRU("gru", probeCols, probeOutputs),
	}
	ps.Init(1)
	// Biases and gains start with one value throughout, which would hide a mistake in them.
	for i, p := range ps.All {
		if p.Rows == 1 {
			s := sample{r: rand.New(rand.NewPCG(2, uint64(i)))}
			p.Data = s.matrix(1, p.Cols).Data
		}
	}
	return l
}

// product returns rows from the linear layer. A GPU adds a layer's bias only
// when the next kernel reads the result, so such rows test that kernel further.
func (l *probeLayers) product(s sample, rows int) nn.Value {
	return l.linear.Apply(s.g, s.value(rows, probeCols))
}

func (l *probeLayers) probeLinear(s sample) []nn.Matrix {
	y := l.product(s, probeRows)
	return s.read(y, l.again.Apply(s.g, y))
}

func (l *probeLayers) probePool(s sample) []nn.Matrix {
	embedded := nn.Embed(s.g, l.table, s.bags(probeRows, tableRows))
	x := l.product(s, 9)
	pooled := nn.Pool(s.g, x, s.bags(probeRows, x.Rows))
	return s.read(embedded, pooled)
}

func (l *probeLayers) probeAdd(s sample) []nn.Matrix {
	x := l.product(s, probeRows)
	sum := nn.Add(s.g, x, s.value(probeRows, probeOutputs))
	s.g.Device().Overwrite(x, sum)
	return s.read(x)
}

func probeGELU(s sample) []nn.Matrix {
	return s.read(nn.GELU(s.g, s.value(probeRows, probeCols)))
}

func (l *probeLayers) probeTanh(s sample) []nn.Matrix {
	return s.read(nn.Tanh(s.g, l.product(s, probeRows)))
}

func (l *probeLayers) probeSoften(s sample) []nn.Matrix {
	y := nn.Soften(s.g, l.product(s, probeRows))
	return s.read(y, l.again.Apply(s.g, y))
}

func (l *probeLayers) probeJoin(s sample) []nn.Matrix {
	x := nn.Join(s.g, s.value(probeRows, 5), s.value(probeRows, 1), s.value(probeRows, probeCols-6))
	return s.read(l.linear.Apply(s.g, x))
}

func (l *probeLayers) probeNorm(s sample) []nn.Matrix {
	a := s.value(probeRows, normCols)
	b := s.value(probeRows, normCols)
	return s.read(l.norm.Apply(s.g, a, b))
}

func probeAttention(s sample) []nn.Matrix {
	const heads = 2
	lengths := []int{7, 1, probeRows - 8}
	var outputs []nn.Value
	for _, headCols := range []int{8, 32, 40, 64} {
		qkv := s.value(probeRows, 3*heads*headCols)
		outputs = append(outputs, nn.Attention(s.g, qkv, lengths, heads))
	}
	return s.read(outputs...)
}

func probeRecall(s sample) []nn.Matrix {
	ranges := []nn.Range{{First: 3, End: 4}, {First: 0, End: 7}, {First: 11, End: 11 + nn.MostRecalled}}
	var outputs []nn.Value
	for _, cols := range []int{probeEntries, probeCols} {
		queries := s.value(len(ranges), cols)
		memory := s.value(probeRows, cols)
		outputs = append(outputs, nn.Recall(s.g, queries, memory, ranges))
	}
	return s.read(outputs...)
}

func (l *probeLayers) probePairs(s sample) []nn.Matrix {
	const rightRows = 11
	pairs := new(nn.Pairs)
	for range probeEntries {
		left := s.r.IntN(probeRows)
		right := s.r.IntN(rightRows)
		features := s.r.Perm(pairFeatures)
		count := s.r.IntN(4)
		pairs.Add(left, right, features[:count]...)
	}
	x := s.value(probeRows, 2*pairWidth)
	y := s.value(rightRows, 2*pairWidth)
	return s.read(l.pairs.Apply(s.g, x, y, pairs))
}

func (l *probeLayers) probeScores(s sample) []nn.Matrix {
	var boosts []nn.Boost
	for i := range int32(probeEntries) {
		boosts = append(boosts, nn.Boost{Row: i % 4, Entry: i, Amount: 0}, nn.Boost{Row: i % 3, Entry: i, Amount: 1})
	}
	x := s.value(4, probeCols)
	amounts := s.value(x.Rows, 2)
	scores := l.tied.Scores(s.g, x, amounts, boosts)
	dots := l.tied.Dots(s.g, x, s.cells(probeRows, x.Rows, probeEntries))
	return s.read(scores, dots)
}

func (l *probeLayers) probeLSTM(s sample) []nn.Matrix {
	first := l.lstm.Apply(s.g, s.value(probeRows, probeCols), []int{37, 1, 20, 17}, nn.State{})
	x := s.value(6, probeCols)
	start := first.At(s.g, []int{36, 5, 70})
	next := l.lstm.Apply(s.g, x, []int{1, 3, 2}, start)
	return s.read(first.Output, first.Memory, next.Output, next.Memory)
}

func (l *probeLayers) probeGRU(s sample) []nn.Matrix {
	first := l.gru.Apply(s.g, s.value(probeRows, probeCols), []int{37, 1, 20, 17}, nn.Value{})
	x := s.value(6, probeCols)
	start := l.product(s, 3)
	next := l.gru.Apply(s.g, x, []int{1, 3, 2}, start)
	return s.read(first, next)
}

func probeSoftmax(s sample) []nn.Matrix {
	d := nn.Normalize(s.g, s.value(11, probeEntries))
	chances := d.Chances(s.g, s.cells(probeEntries, d.Rows, d.Cols))
	s.g.Wait()
	return []nn.Matrix{row(chances)}
}

// probeTop returns a row of groups and a row of totals for each of some rankings. The last ranking is all ties.
func probeTop(s sample) []nn.Matrix {
	const groupCount, rankings = 300, 4
	poll := nn.Poll{Groups: s.bags(groupCount, probeEntries), Places: 12}
	for n := range rankings {
		if n < rankings-1 {
			poll.Rows.Add(n, 0.25)
			poll.Rows.Add(n+1, 0.75)
			poll.Extra.Add(groupCount-1-n, 0.02)
		}
		poll.Extra.Add(n, float32(math.Inf(-1)))
		poll.Rows.Put()
		poll.Extra.Put()
	}
	places := nn.Normalize(s.g, s.value(rankings, probeEntries)).Top(s.g, poll)
	s.g.Wait()

	var out []nn.Matrix
	for ranking := range slices.Chunk(places, poll.Places) {
		var groups, totals []float32
		for _, place := range ranking {
			groups = append(groups, float32(place.Group))
			totals = append(totals, place.Total)
		}
		out = append(out, row(groups), row(totals))
	}
	return out
}
