package abstract

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// A document is an annotation addressed by word.
type document struct {
	text      string
	sentences []*sentence
	// lastEntity is the highest id so far. A slot's filler that is in no entity gets the next.
	lastEntity int
}

type sentence struct {
	parse.Sentence
	span   schemas.Span
	tokens schemas.Tokens
	names  []parse.ProperName
	// mentions is keyed by head word. A coordination shares its first part's.
	mentions map[int][]mention
}

type mention struct {
	schemas.Span
	*entity
}

// newDocument takes a valid annotation.
func newDocument(a *schemas.Annotation) *document {
	type place struct {
		s    *sentence
		word int
	}
	d, places := &document{text: a.Text}, map[int]place{}
	for _, in := range a.Sentences {
		s := newSentence(in)
		for i, t := range in.Tokens {
			places[t.Start] = place{s, i}
		}
		d.sentences = append(d.sentences, s)
	}
	// find returns the words that a span covers, and their head.
	find := func(span schemas.Span, headStart int) (s *sentence, words parse.Span, head int) {
		first := places[span.Start]
		s, words = first.s, parse.Span{Start: first.word, End: first.word + 1}
		for s.tokens[words.End-1].End < span.End {
			words.End++
		}
		if headStart == 0 {
			return s, words, s.Nucleus(words)
		}
		return s, words, places[headStart].word
	}
	for _, n := range a.Names {
		s, words, _ := find(n.Span, 0)
		s.names = append(s.names, parse.ProperName{Span: words, Type: n.Type})
	}
	for _, in := range a.Predicates {
		s, own, _ := find(in.Span, 0)
		out := parse.Predicate{Word: own.Start, Roleset: in.Roleset, Frame: in.Frame}
		for _, arg := range in.Arguments {
			_, words, head := find(arg.Span, arg.HeadStart)
			out.Arguments = append(out.Arguments, parse.Argument{Role: arg.Role, Span: words, Head: head})
		}
		s.Predicates = append(s.Predicates, out)
	}
	for _, in := range a.Entities {
		e := &entity{Slot: schemas.Slot{Name: in.Name, Type: in.Type, Entity: in.ID}, first: len(a.Text)}
		for _, m := range in.Mentions {
			s, words, head := find(m.Span, m.HeadStart)
			s.mentions[head] = append(s.mentions[head], mention{m.Span, e})
			e.first = min(e.first, s.tokens[head].Start)
			e.describe(s, head, words)
		}
		d.lastEntity = max(d.lastEntity, in.ID)
	}
	return d
}

func newSentence(in schemas.Sentence) *sentence {
	s := &sentence{span: in.Span, tokens: in.Tokens, mentions: map[int][]mention{}}
	s.Words = make([]parse.Word, len(in.Tokens))
	for i, t := range in.Tokens {
		w := &s.Words[i]
		w.Text, w.Lemma, w.Head, w.Deprel, w.Tags[parse.UPOS], w.Tags[parse.XPOS] = t.Text, t.Lemma, t.Head-1, t.Deprel, t.UPOS, t.XPOS
	}
	return s
}

func (s *sentence) root() int {
	return slices.IndexFunc(s.Words, func(w parse.Word) bool { return w.Head < 0 })
}

// lemma is in lower case, and empty outside the sentence.
func (s *sentence) lemma(i int) string {
	if i < 0 || i >= len(s.Words) {
		return ""
	}
	return strings.ToLower(s.Words[i].Lemma)
}

// child returns the first dependent of a word that match accepts, or -1.
func (s *sentence) child(head int, match func(i int, w *parse.Word) bool) int {
	for i := range s.Words {
		if w := &s.Words[i]; w.Head == head && match(i, w) {
			return i
		}
	}
	return -1
}

// preposition returns the word that introduces a phrase, if any does.
func (s *sentence) preposition(head int) string {
	return s.lemma(s.child(head, func(i int, w *parse.Word) bool {
		return i < head && (w.Deprel == "case" || w.Deprel == "mark" && s.lemma(i) != "that")
	}))
}

func (s *sentence) bytes(words parse.Span) schemas.Span {
	return schemas.Span{Start: s.tokens[words.Start].Start, End: s.tokens[words.End-1].End}
}

// quote returns a span of the text on one line, cut short if it is long.
func (d *document) quote(span schemas.Span) string {
	const most = 24
	words := strings.Fields(d.text[span.Start:span.End])
	if len(words) > most {
		words = append(words[:most], "…")
	}
	return strings.Join(words, " ")
}
