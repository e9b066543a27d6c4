package knowsemlm

import (
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// The heads predict the next token, the events of the next sentence, and those
// of a sentence that has been left out.
const (
	tokenHead = iota
	aheadHead
	gapHead
)

type head struct {
	// out gives the vector that scores units.
	hidden, out, boosts nn.Linear
	// Only the paper's network has these: Wa, Wb, and λ as a bias.
	cause, outcome, gate nn.Linear
}

func newHead(ps *nn.Params, name string, kind int, c Config) (h head) {
	if c.Paper {
		h.out, h.gate = ps.Linear(name+".out", c.State, c.Width), ps.Linear(name+".gate", 1, 1)
		h.cause, h.outcome = ps.Linear(name+".cause", c.State, c.Width), ps.Linear(name+".outcome", c.State, c.Width)
		h.gate.B.Rate = 4
		return h
	}
	in := c.State + []int{3, 3, 4}[kind]*c.Width
	h.hidden = ps.Linear(name+".hidden", in, 2*c.Width)
	h.out, h.boosts = ps.Linear(name+".out", in+2*c.Width, c.Width), ps.Linear(name+".boosts", in+2*c.Width, amounts)
	h.boosts.B.Rate = 4
	return h
}

// A query asks what follows one token of a story.
type query struct {
	story, token int
	// resume is the first sentence after the gap, for the gap head.
	resume int
}

// A forecast is the answer of one head to some queries. Only the paper's has edges.
type forecast struct {
	nn.Mixture
	kind    int
	queries []query
	// vectors scored the units, and amounts has those of the boosts.
	vectors, amounts nn.Value
}

// ask answers queries from the given states, which have a row for each.
func (b *batch) ask(kind int, queries []query, states nn.Value) forecast {
	g, h, f := b.g, b.heads[kind], forecast{kind: kind, queries: queries}
	if f.Ends = make([]int, len(queries)); b.Config.Paper {
		b.mix(&f, states)
		return f
	}
	x := nn.Dropout(g, nn.Join(g, append(b.context(kind, queries), states)...), dropout)
	x = nn.Join(g, x, nn.GELU(g, h.hidden.Apply(g, x)))
	f.vectors, f.amounts = h.out.Apply(g, x), h.boosts.Apply(g, x)
	// A query has about this many boosts, and growing the list would cost more than adding them.
	boosts, sums := make([]nn.Boost, 0, 400*len(queries)), make([][2]float32, len(b.Units))
	for row, q := range queries {
		s := b.stories[q.story]
		boosts = s.ruleBoosts(s.repeats(boosts, kind, q, row), kind, q, row, sums)
	}
	f.Scores = b.units.Scores(g, f.vectors, f.amounts, boosts)
	return f
}

// mix answers as the paper does, with a second distribution over the outcomes of rules.
func (b *batch) mix(f *forecast, states nn.Value) {
	g, h := b.g, b.heads[f.kind]
	var causes, outcomes []nn.Cell
	for row, q := range f.queries {
		s := b.stories[q.story]
		s.eachEdge(f.kind, q, func(src source) {
			causes = append(causes, nn.Cell{Row: int32(row), Col: s.events[src.event].unit})
			outcomes = append(outcomes, nn.Cell{Row: int32(row), Col: src.outcome})
			f.Outcomes = append(f.Outcomes, int(src.outcome))
		})
		f.Ends[row] = len(causes)
	}
	f.vectors, f.Gates = h.out.Apply(g, states), h.gate.Apply(g, g.Input(kernel.New(len(f.queries), 1)))
	f.Scores = b.units.Scores(g, f.vectors, f.Gates, nil)
	f.Edges = nn.Add(g, b.units.Dots(g, h.cause.Apply(g, states), causes), b.units.Dots(g, h.outcome.Apply(g, states), outcomes))
}

// answer answers queries from the states that the LSTM had at their tokens.
func (b *batch) answer(kind int, queries []query) forecast {
	var rows nn.Bags
	for _, q := range queries {
		rows.Put(b.firstToken[q.story] + q.token)
	}
	return b.ask(kind, queries, nn.Pool(b.g, b.states.Output, &rows))
}

// context returns the words of all that a head may read, of the last sentence,
// of the title and first sentence, and of the sentence after a gap.
func (b *batch) context(kind int, queries []query) []nn.Value {
	var all, last, lead, next nn.Bags
	for _, q := range queries {
		s, first := b.stories[q.story], b.firstSentence[q.story]
		done, resume, title := int(s.tokens[q.token].sentences), len(s.sentences), first-1
		if last.Put(first + done - 1); done > 0 {
			lead.Add(first, 1)
		}
		if lead.Put(title); kind == gapHead {
			resume = q.resume
			next.Put(first + resume)
		}
		weight := scale(max(1, done+len(s.sentences)-resume), 0.7)
		for n := range s.sentences {
			// Near sentences count for more.
			if distance := max(done-n, n-resume+1); distance > 0 {
				all.Add(first+n, weight*(0.6+1.5/float32(distance)))
			}
		}
		all.Add(title, weight)
		all.Put()
	}
	out := []nn.Value{nn.Pool(b.g, b.sentences, &all), nn.Pool(b.g, b.sentences, &last), nn.Pool(b.g, b.sentences, &lead)}
	if kind == gapHead {
		out = append(out, nn.Pool(b.g, b.sentences, &next))
	}
	return out
}
