package parse

import "strings"

// A ProperName is a span with the type PER, LOC, ORG or MISC.
type ProperName struct {
	Span
	Type string
}

// Names reads the words' Name tags.
func (s *Sentence) Names() []ProperName {
	var names []ProperName
	for i, w := range s.Words {
		place, kind, ok := strings.Cut(w.Tags[Name], "-")
		if !ok || strings.Contains(kind, "|") {
			continue
		}
		if n := len(names); n > 0 && names[n-1].End == i && place == "I" && kind == names[n-1].Type {
			names[n-1].End = i + 1
		} else {
			names = append(names, ProperName{Span{i, i + 1}, kind})
		}
	}
	return names
}

// NameAt returns the name that has a word in it.
func NameAt(names []ProperName, word int) (ProperName, bool) {
	for _, n := range names {
		if n.Start <= word && word < n.End {
			return n, true
		}
	}
	return ProperName{}, false
}

// Core returns a noun with its determiner and the words between the two, and
// with a short "of" phrase.
func (s *Sentence) Core(head int) Span {
	return s.Phrase(head, func(child int) bool {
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
			return of >= 0 && s.Words[of].Lemma == "of" && s.NounPhrase(child).End-of <= 4
		}
		return false
	})
}
