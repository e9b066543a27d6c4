package abstract

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// An eventIndex maps each predicate word of a sentence to the index of its event in the document.
type eventIndex map[int]int

// links returns a link for each tie whose two sides are events. Previous is the main event of the sentence before.
func (s *sentence) links(ties []tie, events eventIndex, previous int) []schemas.Link {
	var links []schemas.Link
	for _, t := range ties {
		l := schemas.Link{Cause: previous, Effect: s.effectOf(t, events), Connective: t.phrase}
		if t.cause >= 0 {
			l.Cause = s.eventOf(events, t.cause)
		}
		if l.Cause < 0 || l.Effect < 0 || l.Cause == l.Effect {
			continue
		}
		same := func(other schemas.Link) bool { return other.Cause == l.Cause && other.Effect == l.Effect }
		if !slices.ContainsFunc(links, same) {
			links = append(links, l)
		}
	}
	return links
}

// effectOf returns the event on the effect's side of a tie, or -1.
func (s *sentence) effectOf(t tie, events eventIndex) int {
	if e := s.eventOf(events, t.effect); e >= 0 {
		return e
	}
	// The parser often hangs a phrase on the object of the verb that it belongs to.
	w := &s.Words[t.effect]
	hangsOnEffect := t.cause >= 0 && s.Words[t.cause].Head == t.effect
	if hangsOnEffect && (w.Deprel == "obj" || w.Deprel == "obl") {
		return s.eventOf(events, w.Head)
	}
	return -1
}

// eventOf returns the event that a phrase is about, or -1. It sees through a
// light verb, so "launched an attack" and "the attack came" are about the attack.
func (s *sentence) eventOf(events eventIndex, head int) int {
	if head < 0 {
		return -1
	}
	if s.isVerb(head) && lexicon.Light(s.lemma(head)) && !s.negated(head) {
		if e := s.eventBehindLightVerb(events, head); e >= 0 {
			return e
		}
	}
	return s.eventBelow(events, head)
}

// eventBehindLightVerb returns the event of a light verb's complement, object or subject, or -1.
func (s *sentence) eventBehindLightVerb(events eventIndex, verb int) int {
	if e := s.eventBelow(events, s.Child(verb, "xcomp")); e >= 0 {
		return e
	}
	object := s.Child(verb, "obj")
	if e := s.eventBelow(events, object); e >= 0 {
		return e
	}
	// "The war gave them land" is not about the war, though "the war took place" is.
	if object >= 0 && s.lemma(object) != "place" {
		return -1
	}
	return s.eventBelow(events, s.Child(verb, "nsubj"))
}

// eventBelow returns the event of a word or of its complement, as "days of protests" has the protests, or -1.
func (s *sentence) eventBelow(events eventIndex, head int) int {
	if head < 0 {
		return -1
	}
	if e, ok := events[head]; ok {
		return e
	}
	below := s.child(head, func(i int, w *parse.Word) bool {
		if _, ok := events[i]; !ok {
			return false
		}
		switch w.Deprel {
		case "nmod":
			return s.preposition(i) == "of"
		case "xcomp", "obj":
			return s.isVerb(head)
		case "ccomp":
			return s.isVerb(head) || s.isNoun(head)
		case "acl":
			// "The plan to close it" is about the closure, but "the men held" is about the men.
			return s.tokens[head].Kind == "abstract" || s.tokens[head].Kind == "event"
		}
		return false
	})
	if below < 0 {
		return -1
	}
	return events[below]
}
