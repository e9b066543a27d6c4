package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

var (
	negators = text.Set("not never neither nor without")
	nobodies = text.Set("nobody nothing none")
)

// negated reports whether the words of an event's own clause say that it did not happen.
func (s *sentence) negated(word int) bool {
	return s.sharesNegation(word) || s.hasChild(word, s.negates)
}

// sharesNegation reports whether a verb is like "hurt" in "was not killed or hurt", where one "not" serves both verbs.
func (s *sentence) sharesNegation(word int) bool {
	w := &s.Words[word]
	if w.Deprel != "conj" || s.has(word, "aux") || s.has(word, "nsubj") {
		return false
	}
	return s.lemma(s.Child(word, "cc")) == "or" && s.negated(w.Head)
}

// negates reports whether word i negates the word that it depends on.
func (s *sentence) negates(i int, w *parse.Word) bool {
	switch w.Relation() {
	case "advmod", "cc", "mark", "case":
		plainNot := negators[s.lemma(i)] && !s.lemmaIn(i+1, "only", "just", "because")
		return plainNot || s.inNoLonger(i)
	case "nsubj", "obj":
		nobody := nobodies[s.lemma(i)] && s.tokens[i].UPOS != "PROPN"
		return nobody || s.hasChild(i, s.isNo)
	}
	return s.isNo(i, w)
}

// isNo reports whether word i is the determiner "no", or the "neither" of one noun or of two.
func (s *sentence) isNo(i int, w *parse.Word) bool {
	return w.Deprel == "det" && s.lemma(i) == "no" || w.Deprel != "conj" && s.lemma(i) == "neither"
}

// inNoLonger reports whether word i is either word of "no longer".
func (s *sentence) inNoLonger(i int) bool {
	switch s.lemma(i) {
	case "no":
		return s.lemma(i+1) == "long"
	case "long", "longer":
		return s.lemma(i-1) == "no"
	}
	return false
}
