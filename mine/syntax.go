package mine

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A term is one event of a written rule.
type term struct {
	schemas.Pattern
	// anySense says that the term fits every sense of its predicate's word.
	anySense bool
	// variables has the letters that name the entities in the term's slots, in the order of slotNames.
	variables [2]string
}

// The indexes of an event's two slots.
const (
	subjectSlot = iota
	objectSlot
)

var slotNames = [2]string{subjectSlot: "subject", objectSlot: "object"}

// mostWord is the length of the longest predicate, in bytes.
const mostWord = 100

// slotSyntax matches a slot such as X:PER[old]. Its groups are the variable, the type and the age.
const slotSyntax = `(?:([A-Z]\d?):)?(\*|PER|ORG|LOC|MISC|ARG)(?:\[(\*|old|new)\])?`

var (
	arrow = regexp.MustCompile(`=+>|-+>|⇒|→`)
	// slotForm also allows a variable alone, which is its fourth group, and words such as "someone".
	slotForm  = regexp.MustCompile(`^(?:` + slotSyntax + `|([A-Z]\d?)|(?i:someone|somebody|something))$`)
	sentiment = regexp.MustCompile(`\s*\((\*|POS|NEU|NEG)\)$`)
	// fesForm is the form that events and exported rules are printed in.
	// Its first three groups are the subject, the predicate and the object.
	fesForm = regexp.MustCompile(`^(\S*?[\]*])-(\S+?)-(` + slotSyntax + `)$`)
)

// rules returns the rules of a line such as "X kill * => * arrest X, X flee".
// Each term before an arrow leads to each term after that arrow.
func (v *vocabulary) rules(line string) (rules []schemas.Declaration, err error) {
	steps := arrow.Split(line, -1)
	if len(steps) < 2 {
		return nil, errors.New(`there is no arrow; write a rule like "X kill * => * arrest X"`)
	}
	var causes []term
	for _, step := range steps {
		var effects []term
		for text := range strings.SplitSeq(step, ",") {
			effect, err := v.term(strings.TrimSpace(text))
			if err != nil {
				return nil, err
			}
			for _, cause := range causes {
				if cause.Predicate == effect.Predicate {
					return nil, fmt.Errorf("%q leads to itself; a rule needs two different predicates",
						lexicon.Gloss(cause.Predicate))
				}
				rules = append(rules, declare(cause, effect))
			}
			if len(rules) > mostRules {
				return nil, errTooMany
			}
			effects = append(effects, effect)
		}
		causes = effects
	}
	return rules, nil
}

// declare returns the rule from one term to another. Slots with the same variable share an entity.
func declare(cause, effect term) schemas.Declaration {
	d := schemas.Declaration{
		Cause:     cause.Pattern,
		Effect:    effect.Pattern,
		AnyCause:  cause.anySense,
		AnyEffect: effect.anySense,
	}
	for from, variable := range cause.variables {
		if to := slices.Index(effect.variables[:], variable); variable != "" && to >= 0 {
			d.Shared = append(d.Shared, schemas.Share{Cause: slotNames[from], Effect: slotNames[to]})
		}
	}
	return d
}

// term reads one event, such as "X:PER kill someone (NEG)" or "PER[*]-kill.01-*[*](*)".
func (v *vocabulary) term(text string) (term, error) {
	var t term
	text, t.Sentiment = cutSentiment(text)
	subject, words, object := cutSlots(text)
	if i := slices.IndexFunc(words, looksLikeSlot); i >= 0 {
		return term{}, fmt.Errorf("%q is out of place; a predicate has one slot on each side at most, "+
			"such as *, X, PER or X:ORG[old]", words[i])
	}
	word, negated := cutNegation(strings.ToLower(strings.Join(words, " ")))
	if word == "" || len(word) > mostWord {
		return term{}, errors.New(`each side of an arrow or a comma needs one predicate, such as "arrest"`)
	}
	var err error
	t.Predicate, t.anySense, err = v.resolve(word)
	if err != nil {
		return term{}, err
	}
	// A predicate such as die.01 has no ARG0. Whoever dies is its object, but people write "X die".
	if objectOnly := v.known[t.Predicate]; objectOnly && object == "" {
		subject, object = "", subject
	}
	if negated {
		t.Predicate += lexicon.Not
	}
	t.Subject, t.variables[subjectSlot] = parseSlot(subject)
	t.Object, t.variables[objectSlot] = parseSlot(object)
	return t, nil
}

// cutSentiment takes a sentiment such as "(NEG)" off the end of a term. A term with none has the wildcard.
func cutSentiment(text string) (rest, value string) {
	m := sentiment.FindStringSubmatch(text)
	if m == nil {
		return text, wildcard
	}
	return strings.TrimSuffix(text, m[0]), m[1]
}

// cutSlots parts the words of a term's predicate from the slots on either side. A slot that is not written is empty.
func cutSlots(text string) (subject string, words []string, object string) {
	words = strings.Fields(text)
	if m := fesForm.FindStringSubmatch(text); m != nil {
		words = m[1:4]
	}
	if len(words) > 0 && slotForm.MatchString(words[0]) {
		subject = words[0]
		words = words[1:]
	}
	if last := len(words) - 1; last >= 0 && slotForm.MatchString(words[last]) {
		object = words[last]
		words = words[:last]
	}
	return subject, words, object
}

func looksLikeSlot(word string) bool {
	return strings.ContainsAny(word, "[]:*") || slotForm.MatchString(word)
}

// cutNegation takes the negation off "not flee" or "flee.05(not)".
func cutNegation(predicate string) (word string, negated bool) {
	word, before := strings.CutPrefix(predicate, "not ")
	word, after := strings.CutSuffix(word, lexicon.Not)
	return word, before || after
}

// parseSlot returns a written slot as a pattern has it, and the slot's variable. What is left out is a wildcard.
func parseSlot(written string) (slot, variable string) {
	m := slotForm.FindStringSubmatch(written)
	if m == nil {
		return slotOf(wildcard, wildcard), ""
	}
	variable, entityType, age, loneVariable := m[1], m[2], m[3], m[4]
	return slotOf(cmp.Or(entityType, wildcard), cmp.Or(age, wildcard)), cmp.Or(variable, loneVariable)
}
