package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

var (
	negators = text.Set("not never neither nor without")
	nobodies = text.Set("nobody nothing none")
	// doubts govern a clause that they cast doubt on, unless they are negated.
	doubts = text.Set("deny dispute doubt reject refute dismiss unlikely untrue false")
	// trusts govern a clause that they cast doubt on only when they are negated.
	trusts = text.Set(`believe think true evidence proof sign indication suggestion prove show find indicate suggest
		mean`)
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

// isNo reports whether word i is the determiner "no" or "neither".
func (s *sentence) isNo(i int, w *parse.Word) bool {
	return w.Deprel == "det" && s.lemmaIn(i, "no", "neither")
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

// denied reports whether the text rules a cause out, as "not because" and "denied that" do.
func (s *sentence) denied(t tie) bool {
	if s.lemmaIn(t.words.Start-1, "not", "than") {
		return true
	}
	// In "the delay was not due to fog", the "not" belongs to the connective.
	for i := t.words.Start; i < t.words.End; i++ {
		if s.has(i, "cop") && (s.negated(i) || s.doubted(i)) {
			return true
		}
	}
	return s.doubted(t.cause) || s.doubted(t.effect)
}

// doubted reports whether a clause is denied or left open by what governs it.
func (s *sentence) doubted(word int) bool {
	if word < 0 || !s.relationIn(word, "ccomp", "acl", "csubj") {
		return false
	}
	asked := s.hasChild(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "mark" && s.lemmaIn(i, "whether", "if")
	})
	if asked {
		return true
	}
	governor := s.Words[word].Head
	if s.negated(governor) {
		return trusts[s.lemma(governor)]
	}
	return doubts[s.lemma(governor)]
}
