package knowsemlm

import (
	"math"
	"math/bits"

	"ensue/internal/nn"
)

// A head learns an amount to add to a unit's score for each of these reasons.
// The last has one for each way and each level of evidence.
const (
	asEvent = iota
	asLemma
	inTitle
	byRules

	levels  = 6
	amounts = byRules + 2*levels
)

// boostWindow is how many events on each side may supply a rule to a boost.
const boostWindow = 40

// repeats adds a boost for each unit in the part of the story that a query may read.
func (s *Story) repeats(out []nn.Boost, kind int, q query, row int) []nn.Boost {
	for _, at := range s.seen {
		if int(at.token) <= q.token || kind == gapHead && int(at.last) >= q.resume {
			out = append(out, nn.Boost{Row: int32(row), Entry: at.unit, Amount: at.kind})
		} else if kind != gapHead {
			break
		}
	}
	return out
}

// eachClue calls f with the rules that bear on a query, and the evidence that each
// gives. News often tells an effect before its cause, so they are followed both ways.
func (s *Story) eachClue(kind int, q query, f func(src source, evidence float32)) {
	s.eachEvent(kind, q, boostWindow, func(i, distance int, _ bool) {
		nearness := 4 / float32(4+distance)
		for way, edges := range &s.events[i].edges {
			for _, e := range edges {
				if e.strength > 0 && e.outcome != Unknown {
					f(source{e, i, way, distance}, nearness*float32(e.strength))
				}
			}
		}
	})
}

// ruleBoosts adds one for each outcome and way. Sums has room for each unit, and is left zero.
func (s *Story) ruleBoosts(out []nn.Boost, kind int, q query, row int, sums [][2]float32) []nn.Boost {
	from := len(out)
	s.eachClue(kind, q, func(src source, evidence float32) {
		if sums[src.outcome][src.way] == 0 {
			out = append(out, nn.Boost{Row: int32(row), Entry: src.outcome, Amount: int32(src.way)})
		}
		sums[src.outcome][src.way] += evidence
	})
	for i := from; i < len(out); i++ {
		sum := &sums[out[i].Entry][out[i].Amount]
		out[i].Amount, *sum = amountOf(int(out[i].Amount), *sum), 0
	}
	return out
}

// amountOf gives evidence a level for each doubling.
func amountOf(way int, evidence float32) int32 {
	return int32(byRules + way*levels + min(bits.Len(uint(evidence)), levels-1))
}

// credit calls f with the share of its outcome's probability that each rule
// accounts for. Without a boost of b, a unit would be e⁻ᵇ times as likely.
func (s *Story) credit(kind int, q query, learnt []float32, wanted func(unit int32) bool, f func(src source, share float32)) {
	sums := map[int32][2]float32{}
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
		var gains [2]float32
		sum := sums[src.outcome]
		for way := range gains {
			if sum[way] > 0 {
				gains[way] = max(0, learnt[amountOf(way, sum[way])])
			}
		}
		if whole := gains[0] + gains[1]; gains[src.way] > 0 {
			f(src, -float32(math.Expm1(-float64(whole)))*gains[src.way]/whole*evidence/sum[src.way])
		}
	})
}
