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
	anySense bool
	// variables has those of the subject and the object.
	variables [2]string
}

const (
	slotSyntax = `(?:([A-Z]\d?):)?(\*|PER|ORG|LOC|MISC|ARG)(?:\[(\*|old|new)\])?`
	// mostWord is the longest predicate, in bytes.
	mostWord = 100
)

var (
	arrow     = regexp.MustCompile(`=+>|-+>|⇒|→`)
	slotForm  = regexp.MustCompile(`^(?:` + slotSyntax + `|([A-Z]\d?)|(?i:someone|somebody|something))$`)
	sentiment = regexp.MustCompile(`\s*\((\*|POS|NEU|NEG)\)$`)
	// fesForm is the form that events and exported rules are printed in.
	fesForm   = regexp.MustCompile(`^(\S*?[\]*])-(\S+?)-(` + slotSyntax + `)$`)
	slotNames = [2]string{"subject", "object"}
)

// rules returns those of a line such as "X kill * => * arrest X, X flee".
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
					return nil, fmt.Errorf("%q leads to itself; a rule needs two different predicates", lexicon.Gloss(cause.Predicate))
				}
				rules = append(rules, declare(cause, effect))
			}
			if effects = append(effects, effect); len(rules) > mostRules {
				return nil, errTooMany
			}
		}
		causes = effects
	}
	return rules, nil
}

func declare(cause, effect term) schemas.Declaration {
	d := schemas.Declaration{Cause: cause.Pattern, Effect: effect.Pattern, AnyCause: cause.anySense, AnyEffect: effect.anySense}
	for from, variable := range cause.variables {
		if to := slices.Index(effect.variables[:], variable); variable != "" && to >= 0 {
			d.Shared = append(d.Shared, schemas.Share{Cause: slotNames[from], Effect: slotNames[to]})
		}
	}
	return d
}

func (v *vocabulary) term(text string) (t term, err error) {
	t.Pattern = anything("")
	if m := sentiment.FindStringSubmatch(text); m != nil {
		t.Sentiment, text = m[1], strings.TrimSuffix(text, m[0])
	}
	words := strings.Fields(text)
	if m := fesForm.FindStringSubmatch(text); m != nil {
		words = m[1:4]
	}
	var slots [2]string
	if len(words) > 0 && slotForm.MatchString(words[0]) {
		slots[0], words = words[0], words[1:]
	}
	if last := len(words) - 1; last >= 0 && slotForm.MatchString(words[last]) {
		slots[1], words = words[last], words[:last]
	}
	if i := slices.IndexFunc(words, func(w string) bool { return strings.ContainsAny(w, "[]:*") || slotForm.MatchString(w) }); i >= 0 {
		return t, fmt.Errorf("%q is out of place; a predicate has one slot on each side at most, such as *, X, PER or X:ORG[old]", words[i])
	}
	word, negated := strings.CutPrefix(strings.ToLower(strings.Join(words, " ")), "not ")
	if rest, ok := strings.CutSuffix(word, lexicon.Not); ok {
		word, negated = rest, true
	}
	if word == "" || len(word) > mostWord {
		return t, errors.New(`each side of an arrow or a comma needs one predicate, such as "arrest"`)
	}
	if t.Predicate, t.anySense, err = v.resolve(word); err != nil {
		return t, err
	}
	// The one who dies is ARG1, which nobody would think to put after the verb.
	if slots[1] == "" && v.known[t.Predicate] {
		slots = [2]string{"", slots[0]}
	}
	if negated {
		t.Predicate += lexicon.Not
	}
	for i, slot := range []*string{&t.Subject, &t.Object} {
		if m := slotForm.FindStringSubmatch(slots[i]); m != nil {
			*slot, t.variables[i] = cmp.Or(m[2], "*")+"["+cmp.Or(m[3], "*")+"]", cmp.Or(m[1], m[4])
		}
	}
	return t, nil
}

// variables returns the letters that stand for a rule's shared entities, by way and slot.
func variables(r *schemas.Rule) (letters [2][2]string) {
	for i, s := range r.Shared[:min(len(r.Shared), 2)] {
		for way, slot := range [2]string{s.Cause, s.Effect} {
			letters[way][max(0, slices.Index(slotNames[:], slot))] = "XY"[i : i+1]
		}
	}
	return letters
}

// Format returns a rule exactly, as a line of a rule file.
func Format(r *schemas.Rule) string {
	var sides [2]string
	for way, letters := range variables(r) {
		p := *side(r, way)
		p.Subject, p.Object = strings.TrimPrefix(letters[0]+":"+p.Subject, ":"), strings.TrimPrefix(letters[1]+":"+p.Object, ":")
		sides[way] = p.String()
	}
	if len(r.Like) > 0 {
		// A file cannot name a frame.
		sides[0] = "# " + sides[0]
	}
	return sides[0] + " ⇒ " + sides[1]
}

// Sketch returns a rule in plain words with its shared entities, such as "X kill ⇒ arrest X".
func Sketch(r *schemas.Rule) string {
	steps := strings.Split(Gloss(r), " ⇒ ")
	for way, letters := range variables(r) {
		step := &steps[way*(len(steps)-1)]
		*step = strings.TrimSpace(letters[0] + " " + *step + " " + letters[1])
	}
	return strings.Join(steps, " ⇒ ")
}
