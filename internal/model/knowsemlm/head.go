package knowsemlm

import (
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A headKind says what a head predicts.
type headKind int

const (
	// tokenHead predicts the next token.
	tokenHead headKind = iota
	// aheadHead predicts the events of the next sentence.
	aheadHead
	// gapHead predicts the events of a sentence that has been left out.
	gapHead

	// headKinds is the number of heads.
	headKinds
)

// headNames start the names of the heads' tensors.
var headNames = [headKinds]string{tokenHead: "token", aheadHead: "ahead", gapHead: "gap"}

// A head turns the LSTM's state into a score for each unit.
type head struct {
	// out gives the vector that scores units.
	out nn.Linear
	// Only the default network has these layers. The boosts layer gives the amount of each boost.
	hidden, boosts nn.Linear
	// Only the paper's network has these layers: its Wa, its Wb, and its λ as a bias.
	cause, outcome, gate nn.Linear
}

// fastRate multiplies the learning rate of the biases that set λ and the boosts.
const fastRate = 4

func newHead(ps *nn.Params, kind headKind, c Config) (h head) {
	name := headNames[kind]
	if c.Paper {
		h.out = ps.Linear(name+".out", c.State, c.Width)
		h.gate = ps.Linear(name+".gate", 1, 1)
		h.cause = ps.Linear(name+".cause", c.State, c.Width)
		h.outcome = ps.Linear(name+".outcome", c.State, c.Width)
		h.gate.B.Rate = fastRate
		return h
	}

	// The head reads the state beside the summaries that batch.context returns.
	summaries := 3
	if kind == gapHead {
		summaries++
	}
	in := c.State + summaries*c.Width
	hidden := 2 * c.Width
	h.hidden = ps.Linear(name+".hidden", in, hidden)
	h.out = ps.Linear(name+".out", in+hidden, c.Width)
	h.boosts = ps.Linear(name+".boosts", in+hidden, amounts)
	h.boosts.B.Rate = fastRate
	return h
}

// A query asks what follows one token of a story.
type query struct {
	story, token int
	// resume is the first sentence after the gap. Only the gap head reads it.
	resume int
}

// A forecast is the answer of one head to some queries, with a row for each query.
// Its mixture has edges only in the paper's network.
type forecast struct {
	nn.Mixture
	kind    headKind
	queries []query
	// vectors has the vector that scored the units in each row.
	vectors nn.Value
	// amounts has the amount of each kind of boost in each row.
	amounts nn.Value
}

// answer answers queries from the states that the LSTM had at their tokens.
func (b *batch) answer(kind headKind, queries []query) forecast {
	var rows nn.Bags
	for _, q := range queries {
		rows.Put(b.firstToken[q.story] + q.token)
	}
	states := nn.Pool(b.g, b.states.Output, &rows)
	return b.answerFrom(kind, queries, states)
}

// answerFrom answers queries from the given states, which have a row for each query.
func (b *batch) answerFrom(kind headKind, queries []query, states nn.Value) forecast {
	f := forecast{kind: kind, queries: queries}
	f.Ends = make([]int, len(queries))
	if b.Config.Paper {
		b.mix(&f, states)
	} else {
		b.boost(&f, states)
	}
	return f
}

// boost fills a forecast as the default network does, by adding to the scores of
// the units that the story has had and of the outcomes of its rules.
func (b *batch) boost(f *forecast, states nn.Value) {
	g := b.g
	h := b.heads[f.kind]
	inputs := append(b.context(f.kind, f.queries), states)
	x := nn.Dropout(g, nn.Join(g, inputs...), dropout)
	hidden := nn.GELU(g, h.hidden.Apply(g, x))
	x = nn.Join(g, x, hidden)
	f.vectors = h.out.Apply(g, x)
	f.amounts = h.boosts.Apply(g, x)

	// The list is sized at once, because growing it would cost more than adding the boosts.
	const usualBoosts = 400
	boosts := make([]nn.Boost, 0, usualBoosts*len(f.queries))
	sums := make([][ways]float32, len(b.Units))
	for row, q := range f.queries {
		s := b.stories[q.story]
		boosts = s.appendRepeatBoosts(boosts, f.kind, q, row)
		boosts = s.appendRuleBoosts(boosts, f.kind, q, row, sums)
	}
	f.Scores = b.units.Scores(g, f.vectors, f.amounts, boosts)
}

// mix fills a forecast as the paper does, with a second distribution over the outcomes of rules.
func (b *batch) mix(f *forecast, states nn.Value) {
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

	g := b.g
	h := b.heads[f.kind]
	f.vectors = h.out.Apply(g, states)
	// The gate reads only zeros, so its bias alone sets λ.
	zeros := g.Input(kernel.New(len(f.queries), 1))
	f.Gates = h.gate.Apply(g, zeros)
	f.Scores = b.units.Scores(g, f.vectors, f.Gates, nil)
	causeScores := b.units.Dots(g, h.cause.Apply(g, states), causes)
	outcomeScores := b.units.Dots(g, h.outcome.Apply(g, states), outcomes)
	f.Edges = nn.Add(g, causeScores, outcomeScores)
}

// context returns summaries of the words around each query: of all the sentences that
// the head may read, of the last sentence, and of the title with the first sentence.
// The gap head gets a fourth summary, of the sentence after the gap.
func (b *batch) context(kind headKind, queries []query) []nn.Value {
	var all, last, lead, next nn.Bags
	for _, q := range queries {
		s := b.stories[q.story]
		first := b.firstSentence[q.story]
		title := first - 1

		// The head may read the sentences before done, and the sentences from resume on.
		done := int(s.tokens[q.token].sentences)
		resume := len(s.sentences)
		if kind == gapHead {
			resume = q.resume
			next.Put(first + resume)
		}
		last.Put(first + done - 1)
		if done > 0 {
			lead.Add(first, 1)
		}
		lead.Put(title)

		readable := done + len(s.sentences) - resume
		weight := termWeight(max(1, readable), 0.7)
		for n := range s.sentences {
			// Near sentences count for more.
			if distance := max(done-n, n-resume+1); distance > 0 {
				all.Add(first+n, weight*(0.6+1.5/float32(distance)))
			}
		}
		all.Add(title, weight)
		all.Put()
	}

	summaries := []nn.Value{
		nn.Pool(b.g, b.sentences, &all),
		nn.Pool(b.g, b.sentences, &last),
		nn.Pool(b.g, b.sentences, &lead),
	}
	if kind == gapHead {
		summaries = append(summaries, nn.Pool(b.g, b.sentences, &next))
	}
	return summaries
}
