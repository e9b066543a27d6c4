package parse

import "strings"

// Relation is the word's dependency relation without its subtype.
func (w *Word) Relation() string {
	base, _, _ := strings.Cut(w.Deprel, ":")
	return base
}

// Depth counts the words above word i.
func (s *Sentence) Depth(i int) int {
	n := 0
	for i = s.Words[i].Head; i >= 0; i = s.Words[i].Head {
		n++
	}
	return n
}

// Under reports whether word i is top or lies below it.
func (s *Sentence) Under(i, top int) bool {
	for i >= 0 && i != top {
		i = s.Words[i].Head
	}
	return i == top
}

// Child returns the first dependent of word i with the given relation, or -1.
func (s *Sentence) Child(i int, relation string) int {
	for j := range s.Words {
		if w := &s.Words[j]; w.Head == i && w.Relation() == relation {
			return j
		}
	}
	return -1
}

// HeadOf returns the highest word of a span, passing over punctuation.
func (s *Sentence) HeadOf(span Span) int {
	best := span.Start
	least := 2 * len(s.Words)
	for i := span.Start; i < span.End; i++ {
		depth := s.Depth(i)
		if s.Words[i].Deprel == "punct" {
			depth += len(s.Words)
		}
		if depth < least {
			best, least = i, depth
		}
	}
	return best
}

// Nucleus is like HeadOf, for a span that may be no phrase of the tree, such as a span from another system.
// It prefers a noun to the determiner beside it.
func (s *Sentence) Nucleus(span Span) int {
	head := s.HeadOf(span)
	for i := head + 1; i < span.End; i++ {
		w := &s.Words[i]
		couldHead := !span.Contains(w.Head) && w.Deprel != "punct"
		if couldHead && modifiers[s.Words[head].Relation()] {
			head = i
		}
	}
	return head
}

// modifiers are the relations of words that seldom head a phrase.
var modifiers = map[string]bool{
	"det": true, "case": true, "amod": true, "compound": true, "nummod": true, "mark": true, "aux": true,
}

// AnchorOf returns the word that stands for a mention. That is its head, except in a coordination, which shares
// its head with its first part. There the conjunction stands for the whole.
func (s *Sentence) AnchorOf(span Span) int {
	head := s.HeadOf(span)
	for i := head + 1; i < span.End; i++ {
		if part, ok := s.conjunct(i); ok && part.Head == head {
			return i
		}
	}
	return head
}

// HeadOfAnchor returns the head word of the mention that an anchor stands for.
func (s *Sentence) HeadOfAnchor(anchor int) int {
	if part, ok := s.conjunct(anchor); ok {
		return max(part.Head, 0)
	}
	return anchor
}

// conjunct returns the head of the later part of a coordination, if word i is the conjunction that opens that part.
func (s *Sentence) conjunct(i int) (*Word, bool) {
	w := &s.Words[i]
	if w.Deprel != "cc" || w.Head < 0 {
		return nil, false
	}
	part := &s.Words[w.Head]
	return part, part.Deprel == "conj"
}

// Phrase returns the span of a word and of the dependents that keep accepts,
// without punctuation at its ends. On each side it stops at the first dependent that is refused.
func (s *Sentence) Phrase(head int, keep func(child int) bool) Span {
	inside := func(i int) bool {
		for i >= 0 && s.Words[i].Head != head {
			i = s.Words[i].Head
		}
		return i >= 0 && keep(i)
	}
	span := Span{head, head + 1}
	for span.Start > 0 && inside(span.Start-1) {
		span.Start--
	}
	for span.End < len(s.Words) && inside(span.End) {
		span.End++
	}
	for span.Start < head && s.Words[span.Start].Deprel == "punct" {
		span.Start++
	}
	for span.End > head+1 && s.Words[span.End-1].Deprel == "punct" && s.Words[span.End-1].Text != ")" {
		span.End--
	}
	return span
}

// NounPhrase returns the span of the mention that an anchor stands for.
func (s *Sentence) NounPhrase(anchor int) Span {
	head := s.HeadOfAnchor(anchor)
	return s.Phrase(head, func(child int) bool {
		switch s.Words[child].Relation() {
		case "case":
			return child > head
		case "conj":
			return head != anchor
		case "cop", "aux", "nsubj", "csubj", "mark", "cc", "advcl", "obl", "parataxis", "discourse", "expl":
			return false
		}
		return true
	})
}
