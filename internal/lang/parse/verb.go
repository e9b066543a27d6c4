package parse

import "strings"

// Finite reports whether word i is a verb with a tense, or a modal. It is false if i is -1.
func (s *Sentence) Finite(i int) bool {
	if i < 0 {
		return false
	}
	switch s.Words[i].Tags[XPOS] {
	case "VBD", "VBZ", "VBP", "MD":
		return true
	}
	return false
}

// Infinitive reports whether word i heads a clause with "to".
func (s *Sentence) Infinitive(i int) bool {
	if i > 0 && s.Words[i].Tags[XPOS] == "VB" && strings.EqualFold(s.Words[i-1].Lemma, "to") {
		return true
	}
	for j := range s.Words {
		if w := &s.Words[j]; w.Head == i && w.Deprel == "mark" && w.Tags[UPOS] == "PART" {
			return true
		}
	}
	return false
}
