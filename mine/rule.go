package mine

import (
	"cmp"
	"slices"
	"strings"

	"ensue/schemas"
)

// wildcard stands for any value in a part of a pattern.
const wildcard = "*"

// side returns the cause of a rule if way is forward, and else its effect.
func side(r *schemas.Rule, way int) *schemas.Pattern {
	if way == forward {
		return &r.Cause
	}
	return &r.Effect
}

// slotOf returns a slot such as PER[old], given PER and old.
func slotOf(entityType, age string) string { return entityType + "[" + age + "]" }

// slotType returns the PER of PER[old].
func slotType(slot string) string {
	entityType, _, _ := strings.Cut(slot, "[")
	return entityType
}

// slotAge returns the old of PER[old].
func slotAge(slot string) string {
	_, age, _ := strings.Cut(slot, "[")
	return strings.TrimSuffix(age, "]")
}

// fits reports whether an event has every part of a pattern that is not a wildcard.
// It takes for granted that their predicates match.
func fits(pattern, event schemas.Pattern) bool {
	return slotFits(pattern.Subject, event.Subject) &&
		slotFits(pattern.Object, event.Object) &&
		partFits(pattern.Sentiment, event.Sentiment)
}

func slotFits(want, got string) bool {
	return partFits(slotType(want), slotType(got)) && partFits(slotAge(want), slotAge(got))
}

func partFits(want, got string) bool { return want == wildcard || want == got }

// anything returns the pattern that every event with a predicate fits.
func anything(predicate string) schemas.Pattern {
	return schemas.Pattern{Subject: "*[*]", Predicate: predicate, Object: "*[*]", Sentiment: wildcard}
}

// sources lists the sources of rules, most trusted first.
var sources = []string{schemas.Declared, schemas.Mined, schemas.Derived}

// strength is a rule's support, with a bonus for each sentence that was added to the base. A model reads only
// the first few rules of an event, and has yet to learn what was added, so those rules must come early.
func strength(r *schemas.Rule) int {
	const addedBonus = 4
	return r.Support + addedBonus*r.Added
}

// better orders rules by their source, then by the length of their chain, and then by their strength.
func better(a, b *schemas.Rule) int {
	order := cmp.Or(
		slices.Index(sources, a.Source)-slices.Index(sources, b.Source),
		len(a.Via)-len(b.Via),
		strength(b)-strength(a),
	)
	if order != 0 {
		return order
	}
	return cmp.Or(byPredicates(a, b), slices.Compare(a.Via, b.Via), cmp.Compare(a.Origin, b.Origin))
}

// byPredicates orders rules by the predicate of the cause, and then by the predicate of the effect.
func byPredicates(a, b *schemas.Rule) int {
	return cmp.Or(
		strings.Compare(a.Cause.Predicate, b.Cause.Predicate),
		strings.Compare(a.Effect.Predicate, b.Effect.Predicate),
	)
}
