package parse

import "strings"

// A ProperName is a span with the type PER, LOC, ORG or MISC.
type ProperName struct {
	Span
	Type string
}

// Names returns the names that the words' Name tags mark. It passes over tags that are unknown or in doubt.
func (s *Sentence) Names() []ProperName {
	var names []ProperName
	for i, w := range s.Words {
		place, kind, ok := strings.Cut(w.Tags[Name], "-")
		if !ok || strings.Contains(kind, "|") {
			continue
		}
		last := len(names) - 1
		continues := place == "I" && last >= 0 && names[last].End == i && names[last].Type == kind
		if continues {
			names[last].End = i + 1
		} else {
			names = append(names, ProperName{Span{i, i + 1}, kind})
		}
	}
	return names
}

// SetName tags some words as one name of a type.
func (s *Sentence) SetName(words Span, nameType string) {
	s.Words[words.Start].Tags[Name] = "B-" + nameType
	for i := words.Start + 1; i < words.End; i++ {
		s.Words[i].Tags[Name] = "I-" + nameType
	}
}

// NameAt returns the name that has a word in it.
func NameAt(names []ProperName, word int) (ProperName, bool) {
	for _, n := range names {
		if n.Contains(word) {
			return n, true
		}
	}
	return ProperName{}, false
}

// Core returns a noun with its determiner and the words between the two, with a short "of" phrase,
// and with the bound of its number.
func (s *Sentence) Core(head int) Span {
	const longestOfPhrase = 4
	core := s.Phrase(head, func(child int) bool {
		switch w := &s.Words[child]; w.Relation() {
		case "det", "amod", "compound", "nummod":
			return child < head || w.Relation() == "nummod"
		case "flat":
			return true
		case "punct":
			return w.Text == "-"
		case "nmod":
			if child < head {
				return true
			}
			of := s.Child(child, "case")
			return of >= 0 && s.Words[of].Lemma == "of" && s.NounPhrase(child).End-of <= longestOfPhrase
		}
		return false
	})
	return s.WithBound(core)
}
