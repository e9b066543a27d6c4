package abstract

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// links returns the ties whose two sides are events. The map gives the event
// of each word that has one, and previous is that of the sentence before.
func (s *sentence) links(ties []tie, at map[int]int, previous int) []schemas.Link {
	var links []schemas.Link
	for _, t := range ties {
		l := schemas.Link{Cause: previous, Effect: s.eventOf(at, t.effect), Connective: t.phrase}
		if t.cause >= 0 {
			l.Cause = s.eventOf(at, t.cause)
		}
		// A phrase is often hung on the object of the verb that it belongs to.
		if w := &s.Words[t.effect]; l.Effect < 0 && t.cause >= 0 && s.Words[t.cause].Head == t.effect && (w.Deprel == "obj" || w.Deprel == "obl") {
			l.Effect = s.eventOf(at, w.Head)
		}
		same := func(o schemas.Link) bool { return o.Cause == l.Cause && o.Effect == l.Effect }
		if l.Cause >= 0 && l.Effect >= 0 && l.Cause != l.Effect && !slices.ContainsFunc(links, same) {
			links = append(links, l)
		}
	}
	return links
}

// eventOf returns the event that a phrase is about, or -1. It sees through a
// light verb, so "launched an attack" and "the attack came" are about the attack.
func (s *sentence) eventOf(at map[int]int, head int) int {
	if head < 0 {
		return -1
	}
	if lemma := s.lemma(head); s.tokens[head].UPOS == "VERB" && lexicon.Light(lemma) && !s.negated(head) {
		for _, relation := range []string{"xcomp", "obj", "nsubj"} {
			below := s.Child(head, relation)
			// The subject of "the war gave them land" is not what is told of.
			if object := s.Child(head, "obj"); relation == "nsubj" && object >= 0 && s.lemma(object) != "place" {
				break
			}
			if e := s.eventBelow(at, below); e >= 0 {
				return e
			}
		}
	}
	return s.eventBelow(at, head)
}

// eventBelow returns the event of a word or of its complement, as "days of
// protests" has the protests, or -1.
func (s *sentence) eventBelow(at map[int]int, head int) int {
	if e, ok := at[head]; ok {
		return e
	}
	if head < 0 {
		return -1
	}
	below := s.child(head, func(i int, w *parse.Word) bool {
		_, ok := at[i]
		return ok && (w.Deprel == "nmod" && s.preposition(i) == "of" || s.tokens[head].UPOS == "VERB" && (w.Deprel == "xcomp" || w.Deprel == "obj"))
	})
	if below < 0 {
		return -1
	}
	return at[below]
}
