package abstract

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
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
		tied := slices.ContainsFunc(ties, func(t tie) bool { return t.plain && (t.cause == i || t.effect == i) })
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

var (
	// deverbal matches the nouns that look as if they were made from verbs.
	deverbal = regexp.MustCompile(`..(tion|sion|ment|ance|ure|ing|age|ery|al)$`)
	// hollow words only stand for an event, or say how sure an event is.
	hollow = text.Set(`act action activity addition case count effect event fact incident issue lot nature occasion
		position problem process reason relation series situation step thing time way
		able unable likely unlikely possible clear unclear due sure`)
)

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
	switch t := &s.tokens[p.Word]; t.UPOS {
	case "VERB":
		return !s.helps(p)
	case "NOUN":
		return !hollow[lemma] && nounHappens(lemma, t.Kind, annotated, tied)
	case "ADJ":
		return (annotated || tied) && s.has(p.Word, "cop") && !hollow[lemma]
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

// nounHappens is happens for a noun. PropBank has rolesets for things too, such as "price" and "share".
// So a noun that is not tagged as an event must look like an event, or be used as a cause or an effect.
func nounHappens(lemma, kind string, annotated, tied bool) bool {
	switch kind {
	case "event":
		return annotated || tied
	case "", "abstract":
		return tied || annotated && deverbal.MatchString(lemma)
	case "substance":
		return tied
	}
	return false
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
