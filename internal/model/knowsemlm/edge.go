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
	// strength grows with how much likelier than usual the rule makes its outcome.
	strength uint8
}

// There are two ways to follow a rule from an event of the story.
const (
	toEffect = iota
	toCause

	ways
)

// outcome returns the predicate that a rule leads to when it is followed one way.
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

// edges returns an edge for each of the first rules of one event, followed one way.
func (m *Model) edges(rules []*schemas.Rule, way int) []edge {
	const (
		// priorSupport keeps an event's only rule from looking certain.
		priorSupport = 20
		// unitLift is how much likelier than usual a derived rule must make its outcome to have a strength of 1.
		unitLift = 8
		// statedGain multiplies the strength of a rule that is not derived.
		statedGain = 4
	)
	total := priorSupport
	for _, r := range rules {
		total += supportOf(r)
	}
	edges := make([]edge, min(len(rules), mostRules))
	for i := range edges {
		r := rules[i]
		unit := m.unitIDs[outcome(r, way)]
		strength := math.Log2(1 + float64(supportOf(r))/float64(total)/m.Frequency(unit)/unitLift)
		if r.Source != schemas.Derived {
			strength *= statedGain
		}
		edges[i] = edge{rule: r, outcome: int32(unit), strength: uint8(strength)}
	}
	return edges
}

// A source is an edge as a query sees it.
type source struct {
	edge
	// event is the index in the story of the event that matched the rule.
	event int
	// way is toEffect or toCause.
	way int
	// distance counts the events between that event and the query.
	distance int
}

// predicate returns the predicate that the rule leads to, which the model may not know.
func (s source) predicate() string { return outcome(s.rule, s.way) }

func (s source) lemma() string { return lexicon.Lemma(s.predicate()) }

// eachEvent calls f with the events that lie within reach before a query and, for the gap
// head, within reach after the gap. Of equal events on one side only the nearest counts.
func (s *Story) eachEvent(kind headKind, q query, reach int, f func(event, distance int, after bool)) {
	var room [boostReach]int32
	walk := func(nearest, step int) {
		met := room[:0]
		for distance := range reach {
			i := nearest + step*distance
			if i < 0 || i >= len(s.events) {
				return
			}
			if unit := s.events[i].unit; unit == Unknown || !slices.Contains(met, unit) {
				met = append(met, unit)
				f(i, distance, step > 0)
			}
		}
	}
	lastBefore := int(s.tokens[q.token].events) - 1
	walk(lastBefore, -1)
	if kind == gapHead {
		firstAfter := int(s.tokens[s.sentences[q.resume].start].events)
		walk(firstAfter, 1)
	}
}

// mixtureReach is how many events on each side may supply a rule to the mixture.
const mixtureReach = 10

// eachEdge calls f with the rules to the effects of the events just before a
// query, and with the rules to the causes of the events just after a gap.
func (s *Story) eachEdge(kind headKind, q query, f func(source)) {
	s.eachEvent(kind, q, mixtureReach, func(event, distance int, after bool) {
		way := toEffect
		if after {
			way = toCause
		}
		for _, e := range s.events[event].edges[way] {
			f(source{edge: e, event: event, way: way, distance: distance})
		}
	})
}

// taught returns how many of a rule's sentences training cannot have seen.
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
	const (
		// mostShare is the most probability that the rules get together.
		mostShare = 0.1
		// halfWeight is the number of sentences at which a rule has half its weight.
		halfWeight = 10
	)
	shares = make([]float32, len(sources))
	total := float32(halfWeight)
	for i, src := range sources {
		sentences := float32(taught(src.rule))
		nearness := 2 / float32(2+src.distance)
		shares[i] = nearness * sentences * sentences / (sentences + halfWeight)
		total += nearness * sentences
	}
	kept = 1
	for i := range shares {
		shares[i] *= mostShare / total
		kept -= shares[i]
	}
	return shares, kept
}
