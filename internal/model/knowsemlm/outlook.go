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
	// Sentence asks about an event of the next sentence, and not about the next token.
	Sentence bool
	// Event, if set, is the event that comes next. The probabilities from Entities are then
	// conditional on its predicate, and the probabilities from Sentiment on its entities too.
	Event *schemas.Event

	// Predict sets the remaining fields. Units has the probability of each unit.
	Units []float32
	// Ruled has the part of each predicate's probability that rules give.
	Ruled map[string]float32
	// Lambda is the sum of Ruled.
	Lambda float32
	// attributes has the probability of each pair of entities for the next event, and then of each sentiment.
	attributes []float32
}

// head returns the head that answers the outlook.
func (o *Outlook) head() headKind {
	if o.Sentence {
		return aheadHead
	}
	return tokenHead
}

// Entities returns the probability that the next event has slots of these kinds.
func (o *Outlook) Entities(subject, object schemas.Slot) float64 {
	return float64(o.attributes[pairID(subject, object)])
}

// Sentiment returns the probability that the next event has a sentiment.
func (o *Outlook) Sentiment(sentiment string) float64 {
	return float64(o.attributes[entityPairs+sentimentID(sentiment)])
}

// fillOutlooks fills in the outlooks of the batch's requests.
func (b *batch) fillOutlooks(requests []*Request) {
	for _, kind := range []headKind{tokenHead, aheadHead} {
		var queries []query
		var outlooks []*Outlook
		for i, r := range requests {
			for j := range r.Outlooks {
				if o := &r.Outlooks[j]; o.head() == kind {
					queries = append(queries, query{story: i, token: o.Token})
					outlooks = append(outlooks, o)
				}
			}
		}
		if len(queries) > 0 {
			b.answerOutlooks(kind, queries, outlooks)
		}
	}
}

// answerOutlooks has one head fill in some outlooks, given the query of each.
func (b *batch) answerOutlooks(kind headKind, queries []query, outlooks []*Outlook) {
	t := &tally{batch: b, forecast: b.answer(kind, queries)}
	asked := make([]detail, len(outlooks))
	for row, o := range outlooks {
		given := token{unit: absent, pair: absent}
		if o.Event != nil {
			given.unit = int32(b.unitOf(o.Event))
			given.pair = int8(pairID(o.Event.Subject, o.Event.Object))
		}
		asked[row] = detail{row: row, token: given}
	}
	scores := b.g.Fetch(t.Scores)
	details := b.g.Fetch(b.details(t.forecast, asked))
	t.divide()

	for row, o := range outlooks {
		entityScores := details.Row(detailRows*row + entitiesRow)[:entityPairs]
		sentimentScores := details.Row(detailRows*row + sentimentRow)[entityPairs:backgroundRow]
		o.attributes = make([]float32, entityPairs+sentiments)
		nn.Softmax(o.attributes[:entityPairs], entityScores)
		nn.Softmax(o.attributes[entityPairs:], sentimentScores)
		t.setUnits(o, row, scores.Row(row))
	}
}

// setUnits sets the probabilities of an outlook's units from a row's scores, and the part that rules give.
func (t *tally) setUnits(o *Outlook, row int, scores []float32) {
	o.Units = make([]float32, len(scores))
	nn.Softmax(o.Units, scores)
	f32.Scale(o.Units, o.Units, t.softmaxShare[row])

	o.Ruled = map[string]float32{}
	o.Lambda = 0
	anyUnit := func(int32) bool { return true }
	t.eachBoost(row, anyUnit, func(src source, share float32) {
		o.addRuled(src, share*o.Units[src.outcome])
	})
	for _, granted := range t.grants[row] {
		o.Units[granted.outcome] += granted.chance
		o.addRuled(granted.source, granted.chance)
	}
}

func (o *Outlook) addRuled(src source, chance float32) {
	o.Ruled[src.predicate()] += chance
	o.Lambda += chance
}

// Chance returns the probability that an outlook gives a predicate, in any of its senses.
// With a nil outlook, it returns the predicate's share of the tokens in training.
// No predicate is less likely than one rare event.
func (m *Model) Chance(o *Outlook, predicate string) float64 {
	negated := strings.HasSuffix(predicate, lexicon.Not)
	chance := 0.0
	for _, unit := range m.byLemma[lexicon.Lemma(predicate)] {
		if strings.HasSuffix(m.Units[unit].Predicate, lexicon.Not) == negated {
			chance += m.unitChance(o, unit)
		}
	}
	// Rules can predict what has no unit.
	if _, known := m.unitIDs[predicate]; !known && o != nil {
		chance += float64(o.Ruled[predicate])
	}
	return max(chance, m.unitChance(o, Unknown)*m.rareShare())
}

// unitChance returns a unit's probability in an outlook, or its frequency if the outlook is nil.
func (m *Model) unitChance(o *Outlook, unit int) float64 {
	if o == nil {
		return m.Frequency(unit)
	}
	return float64(o.Units[unit])
}

// Frequency returns a unit's share of the tokens in training.
func (m *Model) Frequency(unit int) float64 {
	return float64(m.Units[unit].Count+1) / float64(m.tokens)
}

// rareShare returns the part of the unknown unit's probability that any one rare event is given.
func (m *Model) rareShare() float64 { return 1 / float64(m.Units[Unknown].Count+1) }

// fillSurprise sets Bits in each of the batch's requests that asks for surprise.
func (b *batch) fillSurprise(requests []*Request) {
	var queries []query
	var targets []int
	for i, r := range requests {
		if !r.Surprise {
			continue
		}
		for _, e := range r.Story.events {
			queries = append(queries, query{story: i, token: int(e.token) - 1})
			targets = append(targets, int(e.unit))
		}
	}
	if len(queries) == 0 {
		return
	}
	f := b.answer(tokenHead, queries)
	for row, nats := range b.likelihoods(f, targets) {
		if targets[row] == Unknown {
			nats += math.Log(b.rareShare())
		}
		r := requests[queries[row].story]
		r.Bits = append(r.Bits, -nats/math.Ln2)
	}
}
