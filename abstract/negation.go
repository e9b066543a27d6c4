package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

var (
	doubts = text.Set("deny dispute doubt reject refute dismiss unlikely untrue false")
	// trusts govern a clause that they cast doubt on only when they are negated.
	trusts = text.Set("believe think true evidence proof sign indication suggestion prove show find indicate suggest mean")
)

// denied reports whether the text rules a cause out, as "not because" and "denied that" do.
func (s *sentence) denied(t tie) bool {
	if before := s.lemma(t.words.Start - 1); before == "not" || before == "than" {
		return true
	}
	// In "the delay was not due to fog", the "not" belongs to the connective.
	for i := t.words.Start; i < t.words.End; i++ {
		if s.Child(i, "cop") >= 0 && (s.negated(i) || s.doubted(i)) {
			return true
		}
	}
	return s.doubted(t.cause) || s.doubted(t.effect)
}

// doubted reports whether a clause is denied or left open by what governs it.
func (s *sentence) doubted(word int) bool {
	if word < 0 {
		return false
	}
	relation, above := s.Words[word].Relation(), s.Words[word].Head
	if relation != "ccomp" && relation != "acl" && relation != "csubj" {
		return false
	}
	asked := s.child(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "mark" && (s.lemma(i) == "whether" || s.lemma(i) == "if")
	})
	if s.negated(above) {
		return asked >= 0 || trusts[s.lemma(above)]
	}
	return asked >= 0 || doubts[s.lemma(above)]
}
