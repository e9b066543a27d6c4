package knowsemlm

import (
	"math"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// An edge is a rule that an event matches.
type edge struct {
	rule *schemas.Rule
	// outcome is the unit at the rule's far end.
	outcome int32
	// strength grows with how much likelier than usual the rule makes it.
	strength uint8
}

// The two ways to follow a rule from an event of the story.
const (
	toEffect = iota
	toCause
)

func outcome(r *schemas.Rule, way int) string {
	if way == toEffect {
		return r.Effect.Predicate
	}
	return r.Cause.Predicate
}

const (
	// mostRules is how many of an event's rules are read each way.
	mostRules = 24
	// declaredWorth is the number of sentences that a declared rule counts as.
	declaredWorth = 20
)

func supportOf(r *schemas.Rule) int {
	if r.Source == schemas.Declared {
		return declaredWorth
	}
	return r.Support
}

func (m *Model) edges(rules []*schemas.Rule, way int) []edge {
	// Starting above zero keeps an event's only rule from looking certain.
	total := 20
	for _, r := range rules {
		total += supportOf(r)
	}
	out := make([]edge, min(len(rules), mostRules))
	for i := range out {
		r := rules[i]
		unit := m.unitIDs[outcome(r, way)]
		strength := math.Log2(1 + float64(supportOf(r))/float64(total)/m.Frequency(unit)/8)
		if r.Source != schemas.Derived {
			strength *= 4
		}
		out[i] = edge{r, int32(unit), uint8(strength)}
	}
	return out
}

// A source is an edge as a query sees it.
type source struct {
	edge
	// distance counts the events between the rule's own and the query.
	event, way, distance int
}

func (s source) lemma() string { return lexicon.Lemma(outcome(s.rule, s.way)) }

// eachEvent calls f with so many events before a query, and as many after a
// gap. Of equal events on one side only the nearest counts.
func (s *Story) eachEvent(kind int, q query, reach int, f func(i, distance int, after bool)) {
	var room [boostWindow]int32
	walk := func(i, step int) {
		met := room[:0]
		for distance := 0; distance < reach && i >= 0 && i < len(s.events); i, distance = i+step, distance+1 {
			if unit := s.events[i].unit; unit == Unknown || !slices.Contains(met, unit) {
				met = append(met, unit)
				f(i, distance, step > 0)
			}
		}
	}
	walk(int(s.tokens[q.token].events)-1, -1)
	if kind == gapHead {
		walk(int(s.tokens[s.sentences[q.resume].start].events), 1)
	}
}

// window is how many events on each side may supply a rule to the mixture.
const window = 10

// eachEdge calls f with the effects of the events just before a query, and the causes of those just after a gap.
func (s *Story) eachEdge(kind int, q query, f func(source)) {
	s.eachEvent(kind, q, window, func(i, distance int, after bool) {
		way := toEffect
		if after {
			way = toCause
		}
		for _, e := range s.events[i].edges[way] {
			f(source{e, i, way, distance})
		}
	})
}

// taught returns the sentences of a rule that training cannot have seen.
func taught(r *schemas.Rule) int {
	if r.Source == schemas.Declared {
		return declaredWorth
	}
	return r.Added
}

// taughtShares returns the probability that each rule is given for what users
// have taught, and the share that is left for the network. In training the
// LSTM absorbs what the base knows, so the network learns that a rule only
// nudges. Left to itself, it would never list an outcome that surprises it.
func taughtShares(sources []source) (shares []float32, kept float32) {
	// They get a tenth at most, and a rule half its weight at ten sentences.
	const most, half = 0.1, 10
	shares = make([]float32, len(sources))
	total := float32(half)
	for i, src := range sources {
		n, nearness := float32(taught(src.rule)), 2/float32(2+src.distance)
		shares[i], total = nearness*n*n/(n+half), total+nearness*n
	}
	kept = 1
	for i := range shares {
		shares[i] *= most / total
		kept -= shares[i]
	}
	return shares, kept
}
