package knowsemlm

import (
	"math"
	"strings"

	"github.com/tphakala/simd/f32"

	"ensue/internal/lang/lexicon"
	"ensue/internal/nn"
	"ensue/schemas"
)

// An Outlook is the whole forecast after one token of a story.
type Outlook struct {
	Token int
	// Sentence asks about an event of the next sentence, and not the next token.
	Sentence bool
	// Event, if set, is the next. Entities is then given its predicate, and Sentiment its entities too.
	Event *schemas.Event

	// Predict sets the rest. Units has the probability of each unit.
	Units []float32
	// Ruled has the part of a predicate's probability that rules give, and Lambda is its sum.
	Ruled  map[string]float32
	Lambda float32
	// attributes has the probabilities of the next event's entities, and then of its sentiment.
	attributes []float32
}

// look fills in the outlooks of some requests.
func (b *batch) look(requests []*Request) {
	for _, kind := range []int{tokenHead, aheadHead} {
		var queries []query
		var outlooks []*Outlook
		for i, r := range requests {
			for j := range r.Outlooks {
				if o := &r.Outlooks[j]; o.Sentence == (kind == aheadHead) {
					queries, outlooks = append(queries, query{story: i, token: o.Token}), append(outlooks, o)
				}
			}
		}
		if len(queries) == 0 {
			continue
		}
		t := &tally{batch: b, forecast: b.answer(kind, queries)}
		asked := make([]detail, len(outlooks))
		for row, o := range outlooks {
			if asked[row] = (detail{row, token{unit: -1, pair: -1}}); o.Event != nil {
				asked[row].unit, asked[row].pair = int32(b.unitOf(o.Event)), int8(pairID(o.Event.Subject, o.Event.Object))
			}
		}
		scores, details := b.g.Fetch(t.Scores), b.g.Fetch(b.details(t.forecast, asked))
		t.weigh()
		for row, o := range outlooks {
			o.attributes = make([]float32, entityPairs+sentiments)
			nn.Softmax(o.attributes[:entityPairs], details.Row(2 * row)[:entityPairs])
			nn.Softmax(o.attributes[entityPairs:], details.Row(2*row + 1)[entityPairs:backgroundRow])
			t.spread(o, row, scores.Row(row))
		}
	}
}

// spread sets the probabilities of an outlook's units, and the rules' part in them.
func (t *tally) spread(o *Outlook, row int, scores []float32) {
	o.Units, o.Ruled, o.Lambda = make([]float32, len(scores)), map[string]float32{}, 0
	nn.Softmax(o.Units, scores)
	f32.Scale(o.Units, o.Units, t.plain[row])
	rule := func(src source, chance float32) {
		o.Ruled[outcome(src.rule, src.way)] += chance
		o.Lambda += chance
	}
	t.boosted(row, func(int32) bool { return true }, func(src source, share float32) { rule(src, share*o.Units[src.outcome]) })
	for _, d := range t.direct[row] {
		o.Units[d.outcome] += d.chance
		rule(d.source, d.chance)
	}
}

// Chance returns the probability of a predicate in any of its senses. With no
// outlook, it is the share of the tokens in training.
func (m *Model) Chance(o *Outlook, predicate string) float64 {
	lemma, negated := lexicon.Lemma(predicate), strings.HasSuffix(predicate, lexicon.Not)
	of := func(unit int) float64 {
		if o == nil {
			return m.Frequency(unit)
		}
		return float64(o.Units[unit])
	}
	chance := 0.0
	for _, unit := range m.byLemma[lemma] {
		if strings.HasSuffix(m.Units[unit].Predicate, lexicon.Not) == negated {
			chance += of(unit)
		}
	}
	if _, known := m.unitIDs[predicate]; !known && o != nil {
		chance += float64(o.Ruled[predicate])
	}
	return max(chance, of(Unknown)*m.rare())
}

// Frequency returns a unit's share of the tokens in training.
func (m *Model) Frequency(unit int) float64 {
	return float64(m.Units[unit].Count+1) / float64(m.tokens)
}

// rare is the part of the unknown unit's probability that any one rare event is given.
func (m *Model) rare() float64 { return 1 / float64(m.Units[Unknown].Count+1) }

// Entities returns the probability that the next event has slots of these kinds.
func (o *Outlook) Entities(subject, object schemas.Slot) float64 {
	return float64(o.attributes[pairID(subject, object)])
}

// Sentiment returns the probability that the next event has a sentiment.
func (o *Outlook) Sentiment(sentiment string) float64 {
	return float64(o.attributes[entityPairs+sentimentID(sentiment)])
}

// surprise fills in that of each event of the requests that ask for it.
func (b *batch) surprise(requests []*Request) {
	var queries []query
	var targets []int
	for i, r := range requests {
		for n := 0; r.Surprise && n < len(r.Story.events); n++ {
			e := r.Story.events[n]
			queries, targets = append(queries, query{story: i, token: int(e.token) - 1}), append(targets, int(e.unit))
		}
	}
	if len(queries) == 0 {
		return
	}
	for row, nats := range b.likelihoods(b.answer(tokenHead, queries), targets) {
		if targets[row] == Unknown {
			nats += math.Log(b.rare())
		}
		r := requests[queries[row].story]
		r.Bits = append(r.Bits, -nats/math.Ln2)
	}
}
