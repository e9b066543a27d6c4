package mine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unique"

	"ensue/internal/lexicon"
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

// theta is how many times as often a rule must be seen as its reverse. A
// reverse that was never seen counts as one, so a rule needs three sentences.
const theta = 2

// A shape is a pair without its predicates and sentence: the subject, object
// and sentiment of the cause and of the effect, and the connective.
type shape [7]string

func shapeOf(p schemas.Pair) shape {
	return shape{p.Cause.Subject, p.Cause.Object, p.Cause.Sentiment, p.Effect.Subject, p.Effect.Object, p.Effect.Sentiment, p.Connective}
}

// A witness is one reading of a sentence, and how many documents hold it.
type witness struct {
	sentence uint64
	shape    unique.Handle[shape]
	copies   int
	// base says that the base holds it.
	base bool
}

func (w witness) compare(o witness) int {
	if w.sentence != o.sentence || w.shape == o.shape {
		return cmp.Compare(w.sentence, o.sentence)
	}
	a, b := w.shape.Value(), o.shape.Value()
	return slices.Compare(a[:], b[:])
}

// An edge holds the evidence that one predicate leads to another.
type edge struct {
	cause, effect *node
	reverse       *edge
	// witnesses is sorted.
	witnesses []witness
	// rule is nil unless the edge passes the filter.
	rule *schemas.Rule
}

// count adds to the copies of a witness.
func (e *edge) count(w witness) {
	i, found := slices.BinarySearchFunc(e.witnesses, w, witness.compare)
	if !found {
		e.witnesses = slices.Insert(e.witnesses, i, w)
	} else if e.witnesses[i].copies += w.copies; e.witnesses[i].copies == 0 {
		e.witnesses = slices.Delete(e.witnesses, i, i+1)
	}
}

// distinct returns one witness for each sentence that is not left out.
func (e *edge) distinct(without map[uint64]bool) (out []witness) {
	if e == nil {
		return nil
	}
	for i, w := range e.witnesses {
		if !without[w.sentence] && (i == 0 || e.witnesses[i-1].sentence != w.sentence) {
			out = append(out, w)
		}
	}
	return out
}

// judge returns the edge's rule, or nil if its direction is unclear.
func (e *edge) judge(without map[uint64]bool) *schemas.Rule {
	if len(e.witnesses) <= theta {
		return nil
	}
	witnesses, reverse := e.distinct(without), len(e.reverse.distinct(without))
	if len(witnesses) <= theta*max(reverse, 1) {
		return nil
	}
	tally := func(part int, of func(string) string) map[string]int {
		votes := map[string]int{}
		for _, w := range witnesses {
			votes[of(w.shape.Value()[part])]++
		}
		return votes
	}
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
	added := len(witnesses)
	for _, w := range e.witnesses {
		// The base has one witness for a sentence.
		if w.base && !without[w.sentence] {
			added--
		}
	}
	whole := func(s string) string { return s }
	slot := func(part int) string { return agreed(part, slotType) + "[" + agreed(part, slotAge) + "]" }
	connectives := tally(6, whole)
	return &schemas.Rule{
		Cause:   schemas.Pattern{Subject: slot(0), Predicate: e.cause.predicate, Object: slot(1), Sentiment: agreed(2, whole)},
		Effect:  schemas.Pattern{Subject: slot(3), Predicate: e.effect.predicate, Object: slot(4), Sentiment: agreed(5, whole)},
		Support: len(witnesses), Reverse: reverse, Added: added,
		Connectives: slices.SortedFunc(maps.Keys(connectives), func(a, b string) int {
			return cmp.Or(connectives[b]-connectives[a], strings.Compare(a, b))
		}),
	}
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
