package mine

import (
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// leadsTo is the arrow that rules are printed with.
const leadsTo = " ⇒ "

// Gloss returns a rule in plain words, such as "crash ⇒ die".
func Gloss(r *schemas.Rule) string { return strings.Join(glossSteps(r), leadsTo) }

// glossSteps returns the plain words for each predicate of a rule, from the cause to the effect.
func glossSteps(r *schemas.Rule) []string {
	steps := slices.Concat([]string{r.Cause.Predicate}, r.Via, []string{r.Effect.Predicate})
	for i, predicate := range steps {
		steps[i] = lexicon.Gloss(predicate)
	}
	return steps
}

// Sketch returns a rule in plain words with its shared entities, such as "X kill ⇒ arrest X".
func Sketch(r *schemas.Rule) string {
	between := func(step string, letters [2]string) string {
		return strings.TrimSpace(letters[subjectSlot] + " " + step + " " + letters[objectSlot])
	}
	cause, effect := variables(r)
	steps := glossSteps(r)
	last := len(steps) - 1
	steps[0] = between(steps[0], cause)
	steps[last] = between(steps[last], effect)
	return strings.Join(steps, leadsTo)
}

// Format returns a rule exactly, as a line of a rule file.
func Format(r *schemas.Rule) string {
	cause, effect := variables(r)
	line := formatSide(r.Cause, cause) + leadsTo + formatSide(r.Effect, effect)
	if len(r.Like) > 0 {
		// A file cannot name a frame, so a frame's rule is written as a comment.
		return "# " + line
	}
	return line
}

// formatSide returns a pattern with a variable before each slot that has one, as in X:PER[*].
func formatSide(p schemas.Pattern, letters [2]string) string {
	p.Subject = strings.TrimPrefix(letters[subjectSlot]+":"+p.Subject, ":")
	p.Object = strings.TrimPrefix(letters[objectSlot]+":"+p.Object, ":")
	return p.String()
}

// variables returns the letters that stand for a rule's shared entities, by slot, for the cause and the effect.
func variables(r *schemas.Rule) (cause, effect [2]string) {
	letters := []string{"X", "Y"}
	for i, s := range r.Shared[:min(len(r.Shared), len(letters))] {
		cause[slotIndex(s.Cause)] = letters[i]
		effect[slotIndex(s.Effect)] = letters[i]
	}
	return cause, effect
}

// slotIndex returns objectSlot if name is "object", and else subjectSlot.
func slotIndex(name string) int {
	if name == slotNames[objectSlot] {
		return objectSlot
	}
	return subjectSlot
}
