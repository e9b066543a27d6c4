package knowsemlm

import (
	"math"

	"ensue/internal/nn"
)

// Init gives the parameters their first values. The outputs start at their
// frequencies, or the LSTM would saturate to supply them.
func (m *Model) Init(seed uint64, stories []*Story) {
	m.Params.Init(seed)
	counts := m.attributes.Bias.Data
	for _, s := range stories {
		for _, t := range s.tokens {
			if t.pair >= 0 {
				counts[t.pair]++
				counts[entityPairs+int(t.sentiment)]++
			}
		}
	}
	for i, n := range counts {
		counts[i] = float32(math.Log1p(float64(n)))
	}
	for i, u := range m.Units {
		m.units.Bias.Data[i] = float32(math.Log(float64(u.Count + 1)))
	}
	for _, h := range m.heads {
		if m.Config.Paper {
			h.gate.B.Data[0] = -3
		}
	}
}

// Inherit copies the tensors of a model whose units and words are the first of this one's.
func (m *Model) Inherit(tensors []nn.Tensor) {
	m.Params.Inherit(tensors)
	for _, t := range tensors {
		if t.Name == m.units.Bias.Name {
			copy(m.units.Bias.Data, t.Floats)
		}
	}
}

// Losses returns the losses of the three heads on some stories.
func (m *Model) Losses(g *nn.Graph, stories []*Story) []nn.Value {
	// Most rows are tokens, and a sample of them trains that head well enough.
	sample := float32(0.3)
	if m.Config.Paper {
		sample = 1
	}
	var queries [3][]query
	var targets [3][][]int
	add := func(kind int, q query, units []int) {
		if len(units) > 0 {
			queries[kind], targets[kind] = append(queries[kind], q), append(targets[kind], units)
		}
	}
	for i, s := range stories {
		for t, next := range s.tokens[1:] {
			if g.Rand().Float32() < sample {
				add(tokenHead, query{story: i, token: t}, []int{int(next.unit)})
			}
		}
		for n := 1; n < len(s.sentences); n++ {
			q := query{i, s.sentences[n].start, n + 1}
			if add(aheadHead, q, s.units(n)); q.resume < len(s.sentences) {
				add(gapHead, q, s.units(n))
			}
		}
	}
	b := m.read(g, stories)
	const weight = 1e-3
	var losses []nn.Value
	for kind := range queries {
		if len(queries[kind]) == 0 {
			continue
		}
		f := b.answer(kind, queries[kind])
		if losses = append(losses, f.Loss(g, targets[kind], weight)); kind == tokenHead {
			losses = append(losses, b.detailLoss(f, weight)...)
		}
	}
	return losses
}
