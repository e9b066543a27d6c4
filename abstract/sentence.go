package abstract

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/coder"
	"ensue/internal/model/dictionary"
	"ensue/schemas"
)

// A sentence has its tree in Words, and the tags and offsets of the same words in tokens.
// The Text of both is the word that was meant, which may be shorter or longer than its bytes in the document.
type sentence struct {
	parse.Sentence
	span   schemas.Span
	tokens schemas.Tokens
	names  []parse.ProperName
	// mentions is keyed by head word. A coordination and its first part have the same head.
	mentions   map[int][]mention
	dictionary *dictionary.Dictionary
	// places has the place that each word names. See placeAt.
	places map[int]*schemas.Place

	coding coder.Coding
	// kinds has the kind of news that each word tells of, if any. Coded has those that the coder found.
	kinds []string
	coded []coder.Event
}

func newSentence(in schemas.Sentence) *sentence {
	s := &sentence{span: in.Span, tokens: slices.Clone(in.Tokens), mentions: map[int][]mention{}}
	s.Words = make([]parse.Word, len(in.Tokens))
	for i, t := range in.Tokens {
		s.tokens[i].Text = text.Word(t.Text)
		s.Words[i] = parse.Word{Text: s.tokens[i].Text, Lemma: t.Lemma, Head: t.Head - 1, Deprel: t.Deprel}
		tags := &s.Words[i].Tags
		tags[parse.UPOS], tags[parse.XPOS], tags[parse.Kind] = t.UPOS, t.XPOS, t.Kind
		// An imported root may bear any label. Every other relation promises that the word has a head.
		if t.Head == 0 {
			s.Words[i].Deprel = "root"
		}
	}
	return s
}

func (s *sentence) root() int {
	return slices.IndexFunc(s.Words, func(w parse.Word) bool { return w.Head < 0 })
}

// lemma returns the lemma of word i in lower case, or "" if there is no such word.
func (s *sentence) lemma(i int) string {
	if i < 0 || i >= len(s.Words) {
		return ""
	}
	return strings.ToLower(s.Words[i].Lemma)
}

// lemmaIn reports whether word i has one of some lemmas.
func (s *sentence) lemmaIn(i int, lemmas ...string) bool { return slices.Contains(lemmas, s.lemma(i)) }

// relationIn reports whether word i has one of some relations, whatever its subtype.
func (s *sentence) relationIn(i int, relations ...string) bool {
	return slices.Contains(relations, s.Words[i].Relation())
}

func (s *sentence) isVerb(i int) bool { return s.tokens[i].UPOS == "VERB" }

func (s *sentence) isNoun(i int) bool { return s.tokens[i].UPOS == "NOUN" }

// A wordTest is a condition on word i of a sentence, which is w.
type wordTest func(i int, w *parse.Word) bool

// child returns the first dependent of a word that passes a test, or -1.
func (s *sentence) child(head int, test wordTest) int {
	for i := range s.Words {
		if w := &s.Words[i]; w.Head == head && test(i, w) {
			return i
		}
	}
	return -1
}

// hasChild reports whether any dependent of a word passes a test.
func (s *sentence) hasChild(head int, test wordTest) bool { return s.child(head, test) >= 0 }

// has reports whether a word has a dependent with a relation.
func (s *sentence) has(head int, relation string) bool { return s.Child(head, relation) >= 0 }

// preposition returns the lemma of the word that introduces a phrase, or "" if no word does.
func (s *sentence) preposition(head int) string {
	opener := s.child(head, func(i int, w *parse.Word) bool {
		return i < head && (w.Deprel == "case" || w.Deprel == "mark" && s.lemma(i) != "that")
	})
	return s.lemma(opener)
}

// bytes returns the place of some words in the text.
func (s *sentence) bytes(words parse.Span) schemas.Span {
	return schemas.Span{Start: s.tokens[words.Start].Start, End: s.tokens[words.End-1].End}
}

// argument returns the first argument of a predicate in a role, or nil.
func argument(p parse.Predicate, role string) *parse.Argument {
	for i := range p.Arguments {
		if p.Arguments[i].Role == role {
			return &p.Arguments[i]
		}
	}
	return nil
}
