package abstract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// compounds returns the predicates of each event of the sentence. A verb and
// its infinitive, as in "wants to buy", are one event.
func (s *sentence) compounds(ties []tie) [][]parse.Predicate {
	var compounds [][]parse.Predicate
	// previous is the last word that was taken as a predicate.
	previous := -1
	for i := range s.Words {
		inConnective := slices.ContainsFunc(ties, func(t tie) bool { return t.words.Contains(i) })
		if inConnective && s.kinds[i] == "" {
			continue
		}
		p, annotated := s.predicateAt(i)
		// What a text gives as a cause or an effect is an event, as "the drought" is.
		isSide := func(t tie) bool { return t.cause == i || t.effect == i }
		tied := slices.ContainsFunc(ties, func(t tie) bool { return t.plain && isSide(t) })
		// A looser tie, such as "after", vouches for a noun as much as the annotator's roleset does.
		annotated = annotated || slices.ContainsFunc(ties, isSide)
		if s.kinds[i] == "" && !s.happens(p, annotated, tied) {
			continue
		}
		// A threat is news of its own, whatever is threatened.
		if previous >= 0 && s.kinds[previous] == "" && s.completes(i, previous) {
			last := len(compounds) - 1
			compounds[last] = append(compounds[last], p)
		} else {
			compounds = append(compounds, []parse.Predicate{p})
		}
		previous = i
	}
	return compounds
}

// predicateAt returns the predicate that is annotated on a word, or else makes up a predicate with no arguments.
func (s *sentence) predicateAt(word int) (p parse.Predicate, annotated bool) {
	for _, p := range s.Predicates {
		if p.Word == word {
			return p, true
		}
	}
	return parse.Predicate{Word: word, Roleset: s.lemma(word) + ".00"}, false
}

// happens reports whether a word names an event. Annotated says that the annotation has the word as a predicate,
// and tied says that the text gives it as a cause or an effect.
func (s *sentence) happens(p parse.Predicate, annotated, tied bool) bool {
	if s.relationIn(p.Word, "amod", "compound", "case", "mark", "fixed", "aux") {
		return false
	}
	lemma := s.lemma(p.Word)
	if strings.ContainsFunc(lemma, isDigitOrMark) {
		return false
	}
	switch s.tokens[p.Word].UPOS {
	case "VERB":
		return !s.helps(p) && (tied || !standingVerbs[lemma])
	case "NOUN":
		return s.nounHappens(p.Word, annotated, tied)
	case "ADJ":
		return s.adjectiveHappens(p.Word, annotated, tied)
	}
	return false
}

// isDigitOrMark reports whether a rune of a lemma is in ASCII, and is neither a letter nor a hyphen.
func isDigitOrMark(r rune) bool {
	letter := 'a' <= r && r <= 'z'
	return r < utf8.RuneSelf && !letter && r != '-'
}

// helps reports whether a verb only helps another predicate, as in "has to", "is going to" and "makes a decision".
func (s *sentence) helps(p parse.Predicate) bool {
	if strings.HasSuffix(p.Roleset, ".LV") {
		return true
	}
	beforeInfinitive := s.lemma(p.Word+1) == "to" && s.tokens[p.Word+1].UPOS == "PART"
	return beforeInfinitive && (s.lemma(p.Word) == "have" || strings.EqualFold(s.tokens[p.Word].Text, "going"))
}

// completes reports whether a verb is the complement of an earlier verb, with only "to", "not" or auxiliaries between.
func (s *sentence) completes(verb, earlier int) bool {
	w := &s.Words[verb]
	if w.Head != earlier || w.Deprel != "xcomp" || !s.isVerb(verb) || !s.isVerb(earlier) {
		return false
	}
	between := s.tokens[earlier+1 : verb]
	return !slices.ContainsFunc(between, func(t schemas.Token) bool { return t.UPOS != "PART" && t.UPOS != "AUX" })
}
