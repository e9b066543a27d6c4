package knowsemlm

import (
	"math"

	"ensue/internal/nn"
)

// Init gives the parameters their first values. The outputs start at their
// frequencies in training, or the LSTM would saturate to supply those frequencies.
func (m *Model) Init(seed uint64, stories []*Story) {
	m.Params.Init(seed)

	// The biases of the attributes first hold counts, and then the logs of the counts.
	biases := m.attributes.Bias.Data
	for _, s := range stories {
		for _, t := range s.tokens {
			if t.isEvent() {
				biases[t.pair]++
				biases[entityPairs+int(t.sentiment)]++
			}
		}
	}
	for i, count := range biases {
		biases[i] = float32(math.Log1p(float64(count)))
	}

	for i, u := range m.Units {
		m.units.Bias.Data[i] = float32(math.Log(float64(u.Count + 1)))
	}

	if m.Config.Paper {
		// This logit starts λ at about a twentieth.
		const firstGate = -3
		for _, h := range m.heads {
			h.gate.B.Data[0] = firstGate
		}
	}
}

// Inherit copies the tensors of a parent model. The parent's units and words
// must be the first units and words of m.
func (m *Model) Inherit(tensors []nn.Tensor) {
	m.Params.Inherit(tensors)
	// Params.Inherit skips a tensor whose width has changed, and the units' bias widens with the vocabulary.
	for _, t := range tensors {
		if t.Name == m.units.Bias.Name {
			copy(m.units.Bias.Data, t.Floats)
		}
	}
}

// Losses returns the losses of the three heads on some stories.
func (m *Model) Losses(g *nn.Graph, stories []*Story) []nn.Value {
	const weight = 1e-3
	lessons := m.drawLessons(g, stories)
	b := m.newBatch(g, stories)
	var losses []nn.Value
	for kind := range headKinds {
		l := lessons[kind]
		if len(l.queries) == 0 {
			continue
		}
		f := b.answer(kind, l.queries)
		losses = append(losses, f.Loss(g, l.targets, weight))
		if kind == tokenHead {
			losses = append(losses, b.detailLoss(f, weight)...)
		}
	}
	return losses
}

// A lesson is the queries that one head learns from, with the units that answer each query.
type lesson struct {
	queries []query
	targets [][]int
}

// add appends a query, unless no unit answers it.
func (l *lesson) add(q query, units []int) {
	if len(units) > 0 {
		l.queries = append(l.queries, q)
		l.targets = append(l.targets, units)
	}
}

// drawLessons returns what each head is to learn from some stories.
func (m *Model) drawLessons(g *nn.Graph, stories []*Story) (lessons [headKinds]lesson) {
	// Most rows are tokens, and a sample of them trains the token head well enough.
	tokenShare := float32(0.3)
	if m.Config.Paper {
		tokenShare = 1
	}
	for i, s := range stories {
		for t, next := range s.tokens[1:] {
			if g.Rand().Float32() < tokenShare {
				lessons[tokenHead].add(query{story: i, token: t}, []int{int(next.unit)})
			}
		}
		for n := 1; n < len(s.sentences); n++ {
			q := query{story: i, token: s.sentences[n].start, resume: n + 1}
			units := s.eventUnits(n)
			lessons[aheadHead].add(q, units)
			if q.resume < len(s.sentences) {
				lessons[gapHead].add(q, units)
			}
		}
	}
	return lessons
}
