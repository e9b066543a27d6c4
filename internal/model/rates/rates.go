// Package rates is the network that says how soon each kind of incident will be reported in a scope.
//
// A [Row] is one scope on one day, and has a cell for each kind that is asked about. A first layer reads what all
// the cells share: a few numbers, a sentence vector and a bag of tokens. Each cell then reads its own features, that
// layer, and how well the layer fits its kind. It gives a daily rate for each span of the horizon, as a multiple of
// a plain rate that the caller supplies.
//
// The package knows nothing of what the kinds, the features and the tokens stand for.
package rates

import (
	"errors"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/device"
	"ensue/internal/nn/kernel"
)

// Sizes has the lengths of a network's inputs and outputs.
type Sizes struct {
	Kinds    int `msgpack:"kinds"`
	Spans    int `msgpack:"spans"`
	Context  int `msgpack:"context"`
	Vector   int `msgpack:"vector"`
	Tokens   int `msgpack:"tokens"`
	Features int `msgpack:"features"`
}

// A Row is one scope on one day.
type Row struct {
	Context []float32
	// Vector is nil if the scope has no text.
	Vector []float32
	Tokens []nn.Term
	// Kinds has the kind of each cell. The number Sizes.Kinds stands for any kind that the network has not met.
	Kinds []int32
	// Features has those of each cell, end to end.
	Features []float32
	// Plain has the log of each cell's plain rate.
	Plain []float32

	// Rates is the result. It has the daily rate in each span for each cell, end to end.
	Rates []float32
}

// These are the widths of the layers.
const (
	scopeWidth = 64
	cellWidth  = 32
	lastWidth  = 32
	// fits is the number of ways in which a scope is held against a kind.
	fits = 2
)

// A Network gives rates. It is safe for concurrent use once it has weights.
type Network struct {
	Sizes
	Params nn.Params

	context, vector, spread, cell, last, out nn.Linear
	tokens, kinds                            *nn.Param
	fits                                     [fits]nn.Tied
}

// New returns a network whose parameters have no values yet.
func New(s Sizes) (*Network, error) {
	const largest = 1 << 16
	sizes := []int{s.Kinds, s.Spans, s.Context, s.Vector, s.Tokens, s.Features}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > largest {
		return nil, errors.New("the sizes of the network are out of range")
	}
	n := &Network{Sizes: s}
	ps := &n.Params
	n.context = ps.Linear("context", s.Context, scopeWidth)
	n.vector = ps.Linear("vector", s.Vector, scopeWidth)
	n.tokens = ps.Table("tokens", s.Tokens, scopeWidth, 0.02)
	for i := range n.fits {
		n.fits[i] = ps.Tied("fit"+string(rune('a'+i)), s.Kinds+1, scopeWidth, 0.05)
	}
	n.spread = ps.Linear("spread", scopeWidth+s.Context, cellWidth)
	n.kinds = ps.Table("kinds", s.Kinds+1, cellWidth, 0.05)
	n.cell = ps.Linear("cell", s.Features+fits, cellWidth)
	n.last = ps.Linear("last", cellWidth, lastWidth)
	n.out = ps.Linear("out", lastWidth+fits, s.Spans)
	return n, nil
}

// Tensors returns the weights for a bundle. Only the tokens are rounded to 8 bits, since a layer of 8 bits rounds its
// input too, which is too coarse for a rate.
func (n *Network) Tensors() []nn.Tensor {
	tensors := n.Params.Export()
	i := slices.Index(n.Params.All, n.tokens)
	tensors[i] = n.Params.Quantize()[i]
	return tensors
}

// scopeDropout is the share of the first layer that training hides.
const scopeDropout = 0.3

// logRates returns a row for each cell, with the log of its rate in each span.
func (n *Network) logRates(g *nn.Graph, rows []*Row) nn.Value {
	b := n.batchOf(rows)
	context := g.Input(b.context)
	scope := nn.Add(g, n.context.Apply(g, context), nn.Embed(g, n.tokens, &b.tokens))
	scope = nn.Add(g, scope, n.vector.Apply(g, g.Input(b.vectors)))
	scope = nn.Dropout(g, nn.GELU(g, scope), scopeDropout)

	var fitted []nn.Value
	for _, fit := range n.fits {
		fitted = append(fitted, fit.Dots(g, scope, b.cells))
	}
	fit := nn.Join(g, fitted...)
	x := n.cell.Apply(g, nn.Join(g, g.Input(b.features), fit))
	x = nn.Add(g, x, nn.Pool(g, n.spread.Apply(g, nn.Join(g, scope, context)), &b.owners))
	x = nn.GELU(g, nn.Add(g, x, nn.Embed(g, n.kinds, &b.kinds)))
	x = nn.GELU(g, n.last.Apply(g, x))
	return nn.Add(g, n.out.Apply(g, nn.Join(g, x, fit)), g.Input(b.plain))
}

// A batch is some rows in the form that the layers take.
type batch struct {
	context, vectors, features, plain nn.Matrix
	// tokens has a bag for each row. Owners and kinds have one for each cell, with its row and its kind.
	tokens, owners, kinds nn.Bags
	cells                 []nn.Cell
}

func (n *Network) batchOf(rows []*Row) *batch {
	cells := 0
	for _, r := range rows {
		cells += len(r.Kinds)
	}
	b := &batch{
		context:  kernel.New(len(rows), n.Context),
		vectors:  kernel.New(len(rows), n.Vector),
		features: kernel.New(cells, n.Features),
		plain:    kernel.New(cells, n.Spans),
		cells:    make([]nn.Cell, 0, cells),
	}
	b.owners.Grow(cells, cells)
	b.kinds.Grow(cells, cells)
	for i, r := range rows {
		copy(b.context.Row(i), r.Context)
		copy(b.vectors.Row(i), r.Vector)
		copy(b.features.Data[len(b.cells)*n.Features:], r.Features)
		b.tokens.Terms = append(b.tokens.Terms, r.Tokens...)
		b.tokens.Put()
		for j, kind := range r.Kinds {
			plain := b.plain.Row(len(b.cells))
			for span := range plain {
				plain[span] = r.Plain[j]
			}
			b.cells = append(b.cells, nn.Cell{Row: int32(i), Col: kind})
			b.owners.Put(i)
			b.kinds.Put(int(kind))
		}
	}
	return b
}

// batchCells is about how many cells run in one pass. So many stay in the processor's cache.
const batchCells = 1200

// run fills in the rates of some rows, each of which has a cell.
func (n *Network) run(g *nn.Graph, rows ...*Row) {
	for len(rows) > 0 {
		end, cells := 0, 0
		for end < len(rows) && cells < max(g.Batch, batchCells) {
			cells += len(rows[end].Kinds)
			end++
		}
		g.Scope(func() { handOut(g.Read(n.logRates(g, rows[:end])), rows[:end]) })
		rows = rows[end:]
	}
}

// handOut gives each row its part of the rates.
func handOut(logRates nn.Matrix, rows []*Row) {
	// The bounds keep a rate finite and above zero, whatever the inputs were.
	const least, most = -20, 5
	next := make([]float32, len(logRates.Data))
	f32.Clamp(next, logRates.Data, least, most)
	f32.Exp(next, next)
	for _, r := range rows {
		r.Rates = next[:len(r.Kinds)*logRates.Cols]
		next = next[len(r.Rates):]
	}
}

// Start readies the network on the device "cpu", "cuda" or "auto". The queue fills in the rates of rows.
func (n *Network) Start(where string) (*device.Queue[*Row], error) {
	return device.NewQueue(where, device.Network[*Row]{
		Probe: n.Probe(),
		Run:   n.run,
		Cost:  func(r *Row) int { return len(r.Kinds) },
	})
}

// Probe lets a GPU's results be compared with the processor's.
func (n *Network) Probe() device.Probe {
	wave := func(length int) []float32 {
		values := make([]float32, length)
		for i := range values {
			values[i] = float32(math.Sin(float64(i))) / 2
		}
		return values
	}
	row := &Row{
		Context:  wave(n.Context),
		Vector:   wave(n.Vector),
		Tokens:   []nn.Term{{Row: 0, Weight: 1}},
		Features: wave(n.Kinds * n.Features),
		Plain:    wave(n.Kinds),
	}
	for kind := range n.Kinds {
		row.Kinds = append(row.Kinds, int32(kind))
	}
	scores := func(g *nn.Graph) []nn.Matrix { return []nn.Matrix{g.Read(n.logRates(g, []*Row{row}))} }
	return device.Probe{Name: "the rate model", Limit: device.ModelLimit, Scores: scores}
}
