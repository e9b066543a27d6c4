package mine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ensue/schemas"
)

// A rule is a mined rule, with the frame that most of its sentences give each side.
type rule struct {
	schemas.Rule
	// frames is indexed by way. A side on which no frame has a majority has the empty string.
	frames [2]string
}

// describe returns the rule that an edge would be with some of its witnesses, and without some sentences.
// The caller gives the support of the reverse edge.
func (g *graph) describe(e *edge, witnesses []witness, reverse int, without map[uint32]bool) *rule {
	p := poll{glossary: &g.glossary, voters: distinct(witnesses, without)}
	r := &rule{Rule: schemas.Rule{
		Source:      schemas.Mined,
		Support:     len(p.voters),
		Reverse:     reverse,
		Added:       len(p.voters),
		Connectives: ranked(p.votes(connectivePart, whole)),
		Shared:      p.usualShares(),
	}}
	for way, n := range e.ends {
		*side(&r.Rule, way) = schemas.Pattern{
			Subject:   p.agreedSlot(sidePart(way, subjectPart)),
			Predicate: n.predicate,
			Object:    p.agreedSlot(sidePart(way, objectPart)),
			Sentiment: p.agreed(sidePart(way, sentimentPart), whole),
		}
		r.frames[way] = p.majority(sidePart(way, framePart))
	}
	for _, w := range witnesses {
		// The base has only one witness for a sentence, so no sentence is taken off twice.
		if w.fromBase() && !without[w.sentence] {
			r.Added--
		}
	}
	return r
}

// A poll lets the sentences of an edge vote on the details of its rule.
type poll struct {
	glossary *glossary
	// voters has one witness for each sentence.
	voters []witness
}

// whole is the aspect of a part that is the entire part.
func whole(s string) string { return s }

// votes counts the values that the voters give to an aspect of a part, such as the type of the cause's subject.
func (p poll) votes(part int, aspect func(string) string) map[string]int {
	votes := map[string]int{}
	for _, w := range p.voters {
		votes[aspect(p.glossary.words[w.details[part]])]++
	}
	return votes
}

// agreed returns the value that four in five voters give, or else the wildcard.
func (p poll) agreed(part int, aspect func(string) string) string {
	// Two more votes against keep a few sentences from agreeing by chance.
	const doubters = 2
	for value, n := range p.votes(part, aspect) {
		if 5*n >= 4*(len(p.voters)+doubters) {
			return value
		}
	}
	return wildcard
}

// agreedSlot votes on the type and the age of a slot apart, so that either may be the wildcard.
func (p poll) agreedSlot(part int) string {
	return slotOf(p.agreed(part, slotType), p.agreed(part, slotAge))
}

// majority returns the value that more than half of the voters give, or else the empty string.
func (p poll) majority(part int) string {
	for value, n := range p.votes(part, whole) {
		if 2*n > len(p.voters) {
			return value
		}
	}
	return ""
}

// usualShares returns the shares that at least two voters, and a third of all, have. More cannot be asked,
// as "arrested for the killing" names no killer. Where two shares use the same slot, the commoner wins.
func (p poll) usualShares() (out []schemas.Share) {
	votes := map[string]int{}
	for digits, n := range p.votes(sharedPart, whole) {
		for _, digit := range digits {
			votes[string(digit)] += n
		}
	}
	for _, digit := range ranked(votes) {
		s := shares[int(digit[0]-'0')%len(shares)]
		usual := votes[digit] >= 2 && 3*votes[digit] >= len(p.voters)
		taken := slices.ContainsFunc(out, func(other schemas.Share) bool {
			return other.Cause == s.Cause || other.Effect == s.Effect
		})
		if usual && !taken {
			out = append(out, s)
		}
	}
	return out
}

// ranked returns the values that have votes, with the most voted first and ties in alphabetical order.
func ranked(votes map[string]int) []string {
	return slices.SortedFunc(maps.Keys(votes), func(a, b string) int {
		return cmp.Or(votes[b]-votes[a], strings.Compare(a, b))
	})
}
