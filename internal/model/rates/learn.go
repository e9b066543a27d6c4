package rates

import (
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// An Example is a row with what followed it.
type Example struct {
	Row
	// Exposure has the days of news in each span. It is zero for a span that the stream did not reach.
	Exposure []float32
	// Outcomes has one outcome for each cell.
	Outcomes []Outcome
}

// An Outcome says when a cell's kind was first reported.
type Outcome struct {
	// Span is the span of the first report, or the number of spans if there was none.
	Span int
	// Weight is the number of cells that this one stands for in a sample.
	Weight float32
}

// unmetShare is the share of cells whose kind training hides, so that the network can rate a kind that it has not met.
const unmetShare = 0.03

// Loss returns the negative log-likelihood of some examples, for each example. Importance weighs each span.
func (n *Network) Loss(g *nn.Graph, examples []*Example, importance []float32) nn.Value {
	rows := make([]*Row, len(examples))
	for i, e := range examples {
		rows[i] = n.withUnmetKinds(g, e.Row)
	}
	logRates := n.logRates(g, rows)
	waited := kernel.New(logRates.Rows, n.Spans)
	var arrivals []nn.Arrival
	cell := 0
	for _, e := range examples {
		for _, o := range e.Outcomes {
			for span := range o.Span {
				waited.Row(cell)[span] = o.Weight * importance[span] * e.Exposure[span]
			}
			if o.Span < n.Spans {
				at := nn.Cell{Row: int32(cell), Col: int32(o.Span)}
				weight := o.Weight * importance[o.Span]
				arrivals = append(arrivals, nn.Arrival{Cell: at, Exposure: e.Exposure[o.Span], Weight: weight})
			}
			cell++
		}
	}
	return nn.Survival(g, logRates, waited, arrivals, 1/float32(len(examples)*nn.Shards))
}

// withUnmetKinds returns a copy of a row in which a few kinds are hidden.
func (n *Network) withUnmetKinds(g *nn.Graph, r Row) *Row {
	kinds := make([]int32, len(r.Kinds))
	for i, kind := range r.Kinds {
		kinds[i] = kind
		if g.Rand().Float32() < unmetShare {
			kinds[i] = int32(n.Kinds)
		}
	}
	r.Kinds = kinds
	return &r
}
