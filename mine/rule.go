package mine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Gloss returns a rule in plain words, such as "crash ⇒ die".
func Gloss(r *schemas.Rule) string {
	steps := slices.Concat([]string{r.Cause.Predicate}, r.Via, []string{r.Effect.Predicate})
	for i, s := range steps {
		steps[i] = lexicon.Gloss(s)
	}
	return strings.Join(steps, " ⇒ ")
}

// A rule is a mined one, with the frames that most of its sentences give its two sides.
type rule struct {
	schemas.Rule
	frames [2]string
}

// side returns the cause of a rule if way is forward, and else its effect.
func side(r *schemas.Rule, way int) *schemas.Pattern {
	if way == forward {
		return &r.Cause
	}
	return &r.Effect
}

// describe returns the rule that an edge would be, without some sentences.
func (g *graph) describe(e *edge, reverse int, without map[uint32]bool) *rule {
	witnesses := distinct(e.witnesses, without)
	tally := func(part int, of func(string) string) map[string]int {
		votes := map[string]int{}
		for _, w := range witnesses {
			votes[of(g.words[w.reading[part]])]++
		}
		return votes
	}
	whole := func(s string) string { return s }
	// A part is fixed if four in five agree. Two more votes against keep a few
	// sentences from agreeing by chance.
	agreed := func(part int, of func(string) string) string {
		for value, n := range tally(part, of) {
			if 5*n >= 4*(len(witnesses)+2) {
				return value
			}
		}
		return "*"
	}
	slot := func(part int) string { return agreed(part, slotType) + "[" + agreed(part, slotAge) + "]" }
	r := &rule{Rule: schemas.Rule{Source: schemas.Mined, Support: len(witnesses), Reverse: reverse, Added: len(witnesses)}}
	for way, n := range e.ends {
		at := way * sideParts
		*side(&r.Rule, way) = schemas.Pattern{Subject: slot(at + subjectPart), Predicate: n.predicate, Object: slot(at + objectPart), Sentiment: agreed(at+sentimentPart, whole)}
		for frame, votes := range tally(at+framePart, whole) {
			if 2*votes > len(witnesses) {
				r.frames[way] = frame
			}
		}
	}
	for _, w := range e.witnesses {
		// The base has one witness for a sentence.
		if w.copies >= inBase && !without[w.sentence] {
			r.Added--
		}
	}
	r.Connectives, r.Shared = ranked(tally(connectivePart, whole)), usualShares(tally(sharedPart, whole), len(witnesses))
	return r
}

func ranked(votes map[string]int) []string {
	return slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], strings.Compare(a, b)) })
}

// usualShares returns the shares that a third of some sentences have. More
// cannot be asked, as "arrested for the killing" names no killer.
func usualShares(votes map[string]int, sentences int) (out []schemas.Share) {
	each := map[string]int{}
	for set, n := range votes {
		for _, digit := range set {
			each[string(digit)] += n
		}
	}
	for _, digit := range ranked(each) {
		s := shares[int(digit[0]-'0')%len(shares)]
		taken := slices.ContainsFunc(out, func(o schemas.Share) bool { return o.Cause == s.Cause || o.Effect == s.Effect })
		if !taken && each[digit] >= 2 && 3*each[digit] >= sentences {
			out = append(out, s)
		}
	}
	return out
}

// slotType and slotAge return the PER and the old of PER[old].
func slotType(slot string) string {
	t, _, _ := strings.Cut(slot, "[")
	return t
}

func slotAge(slot string) string {
	_, age, _ := strings.Cut(slot, "[")
	return strings.TrimSuffix(age, "]")
}

// fits reports whether an event has the fixed parts of a pattern with its predicate.
func fits(pattern, event schemas.Pattern) bool {
	part := func(want, got string) bool { return want == "*" || want == got }
	slot := func(want, got string) bool {
		return part(slotType(want), slotType(got)) && part(slotAge(want), slotAge(got))
	}
	return slot(pattern.Subject, event.Subject) && slot(pattern.Object, event.Object) && part(pattern.Sentiment, event.Sentiment)
}

// anything returns the pattern that every event with a predicate fits.
func anything(predicate string) schemas.Pattern {
	return schemas.Pattern{Subject: "*[*]", Predicate: predicate, Object: "*[*]", Sentiment: "*"}
}
