package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// modality says whether the text gives the event or the state that a word tells of as having happened.
func (s *sentence) modality(word int) string {
	modality := s.coding.Modality(word)
	// However the coder weighs the rest of the sentence, a verb that has its own "not" is no report of a deed.
	if modality == schemas.Asserted && s.isVerb(word) && s.negated(word) {
		return schemas.Negated
	}
	return modality
}

var conditions = text.Set("if unless whether lest provided provide assume suppose")

// conditional reports whether a clause opens with "if", "in case" or the like.
func (s *sentence) conditional(word int) bool {
	return s.hasChild(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "mark" && (conditions[s.lemma(i)] || s.lemma(i) == "in" && s.lemma(i+1) == "case")
	})
}
