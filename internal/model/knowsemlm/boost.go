package knowsemlm

import (
	"math"
	"math/bits"

	"ensue/internal/nn"
)

// A head learns an amount to add to a unit's score for each of these reasons.
const (
	// asEvent boosts a unit that the story has had as an event.
	asEvent = iota
	// asLemma boosts a unit whose lemma the story has had, in an event or as a word.
	asLemma
	// inTitle boosts a unit whose lemma is in the title.
	inTitle
	// byRules is the first of the amounts that boost the outcomes of rules.
	// There is an amount for each way and each level of evidence.
	byRules
)

const (
	evidenceLevels = 6
	// amounts is the number of amounts that a head learns.
	amounts = byRules + ways*evidenceLevels
)

// boostReach is how many events on each side may supply a rule to a boost.
const boostReach = 40

// appendRepeatBoosts appends a boost for each sighting in the part of the story that a query may read.
func (s *Story) appendRepeatBoosts(boosts []nn.Boost, kind headKind, q query, row int) []nn.Boost {
	for _, seen := range s.sightings {
		before := int(seen.token) <= q.token
		if !before && kind != gapHead {
			// The sightings are in the order of the text, and only the gap head reads past its query.
			break
		}
		if before || int(seen.lastSentence) >= q.resume {
			boosts = append(boosts, nn.Boost{Row: int32(row), Entry: seen.unit, Amount: seen.reason})
		}
	}
	return boosts
}

// eachClue calls f with the rules that bear on a query, and the evidence that each rule
// gives. News often tells an effect before its cause, so rules are followed both ways.
func (s *Story) eachClue(kind headKind, q query, f func(src source, evidence float32)) {
	s.eachEvent(kind, q, boostReach, func(event, distance int, _ bool) {
		nearness := 4 / float32(4+distance)
		for way, edges := range &s.events[event].edges {
			for _, e := range edges {
				if e.strength > 0 && e.outcome != Unknown {
					f(source{edge: e, event: event, way: way, distance: distance}, nearness*float32(e.strength))
				}
			}
		}
	})
}

// appendRuleBoosts appends one boost for each outcome and way of the rules that bear on a query.
// Sums is scratch space with room for each unit. It must be all zeros, and is left so.
func (s *Story) appendRuleBoosts(boosts []nn.Boost, kind headKind, q query, row int, sums [][ways]float32) []nn.Boost {
	// Until all the evidence is summed, the Amount of a new boost holds only its way.
	from := len(boosts)
	s.eachClue(kind, q, func(src source, evidence float32) {
		if sums[src.outcome][src.way] == 0 {
			boosts = append(boosts, nn.Boost{Row: int32(row), Entry: src.outcome, Amount: int32(src.way)})
		}
		sums[src.outcome][src.way] += evidence
	})
	for i := from; i < len(boosts); i++ {
		boost := &boosts[i]
		way := int(boost.Amount)
		sum := &sums[boost.Entry][way]
		boost.Amount = amountOf(way, *sum)
		*sum = 0
	}
	return boosts
}

// amountOf returns the index of the amount that some evidence earns. Each doubling of evidence is a level.
func amountOf(way int, evidence float32) int32 {
	level := min(bits.Len(uint(evidence)), evidenceLevels-1)
	return int32(byRules + way*evidenceLevels + level)
}

// credit calls f with each rule that boosts a wanted unit, and with the share of that unit's
// probability that the rule accounts for. Learnt has the amounts that the head gave the query.
//
// Without a boost of b, a unit would be e⁻ᵇ times as likely. The rest of its probability is
// divided between the two ways by their amounts, and among a way's rules by their evidence.
func (s *Story) credit(
	kind headKind, q query, learnt []float32, wanted func(unit int32) bool, f func(src source, share float32),
) {
	sums := map[int32][ways]float32{}
	s.eachClue(kind, q, func(src source, evidence float32) {
		if wanted(src.outcome) {
			sum := sums[src.outcome]
			sum[src.way] += evidence
			sums[src.outcome] = sum
		}
	})
	if len(sums) == 0 {
		return
	}
	s.eachClue(kind, q, func(src source, evidence float32) {
		if !wanted(src.outcome) {
			return
		}
		sum := sums[src.outcome]
		var gains [ways]float32
		for way := range gains {
			if sum[way] > 0 {
				gains[way] = max(0, learnt[amountOf(way, sum[way])])
			}
		}
		if gains[src.way] > 0 {
			whole := gains[toEffect] + gains[toCause]
			explained := -float32(math.Expm1(-float64(whole)))
			f(src, explained*gains[src.way]/whole*evidence/sum[src.way])
		}
	})
}
