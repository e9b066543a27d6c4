package abstract

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/dictionary"
	"ensue/schemas"
)

// A document is an annotation addressed by word.
type document struct {
	text      string
	sentences []*sentence
	// tokens has the place of every token of the text, in order.
	tokens []text.Token
	// lastEntity is the highest entity id so far. The filler of a slot gets the next id if it is in no entity.
	lastEntity int
}

// newDocument takes a valid annotation.
func newDocument(a *schemas.Annotation, english *dictionary.Dictionary) *document {
	d := &document{text: a.Text}
	places := wordPlaces{}
	for _, in := range a.Sentences {
		s := newSentence(in)
		s.dictionary = english
		for i, t := range in.Tokens {
			places[t.Start] = wordPlace{s, i}
			d.tokens = append(d.tokens, text.Token(t.Span))
		}
		d.sentences = append(d.sentences, s)
	}
	for _, name := range a.Names {
		s, words := places.words(name.Span)
		s.names = append(s.names, parse.ProperName{Span: words, Type: name.Type})
		s.SetName(words, name.Type)
	}
	for _, in := range a.Predicates {
		s, own := places.words(in.Span)
		out := parse.Predicate{Word: own.Start, Roleset: in.Roleset, Frame: in.Frame}
		for _, arg := range in.Arguments {
			_, words, head := places.phrase(arg.Mention)
			out.Arguments = append(out.Arguments, parse.Argument{Role: arg.Role, Span: words, Head: head})
		}
		s.Predicates = append(s.Predicates, out)
	}
	for _, in := range a.Entities {
		e := &entity{Slot: schemas.Slot{Name: in.Name, Type: in.Type, Entity: in.ID}, first: len(a.Text)}
		for _, m := range in.Mentions {
			s, words, head := places.phrase(m)
			s.mentions[head] = append(s.mentions[head], mention{m.Span, e})
			e.first = min(e.first, s.tokens[head].Start)
			e.describe(s, head, words)
		}
		d.lastEntity = max(d.lastEntity, in.ID)
	}
	return d
}

// plain returns the tokens in a span of the text on one line, as the words that were meant.
func (d *document) plain(span schemas.Span) string {
	byStart := func(t text.Token, offset int) int { return t.Start - offset }
	first, _ := slices.BinarySearchFunc(d.tokens, span.Start, byStart)
	end, _ := slices.BinarySearchFunc(d.tokens, span.End, byStart)
	return text.Phrase(d.text, d.tokens[first:end])
}

// quote is like plain, but cuts a long span short.
func (d *document) quote(span schemas.Span) string {
	const mostWords = 24
	words := strings.Fields(d.plain(span))
	if len(words) > mostWords {
		words = append(words[:mostWords], "…")
	}
	return strings.Join(words, " ")
}

// wordPlaces finds a word by the byte at which it starts.
type wordPlaces map[int]wordPlace

type wordPlace struct {
	sentence *sentence
	word     int
}

// words returns the sentence and the words that a valid span covers.
func (p wordPlaces) words(span schemas.Span) (*sentence, parse.Span) {
	first := p[span.Start]
	last := first.word
	for first.sentence.tokens[last].End < span.End {
		last++
	}
	return first.sentence, parse.Span{Start: first.word, End: last + 1}
}

// phrase is like words, and also returns the head. If the mention gives no head, the tree does.
func (p wordPlaces) phrase(m schemas.Mention) (s *sentence, words parse.Span, head int) {
	s, words = p.words(m.Span)
	if m.HeadStart == 0 {
		return s, words, s.Nucleus(words)
	}
	return s, words, p[m.HeadStart].word
}
