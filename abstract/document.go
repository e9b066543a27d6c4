package abstract

import (
	"fmt"
	"slices"
	"strings"

	"ensue/internal/parse"
	"ensue/schemas"
)

// A document is an annotation addressed by word.
type document struct {
	text      string
	sentences []*sentence
	// entities has those of the annotation, and one for each other filler of a slot.
	entities []*entity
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

func newDocument(a *schemas.Annotation) (*document, error) {
	type place struct {
		s    *sentence
		word int
	}
	d, places := &document{text: a.Text}, map[int]place{}
	for _, in := range a.Sentences {
		s, err := newSentence(in, len(a.Text))
		if err != nil {
			return nil, err
		}
		for i, t := range in.Tokens {
			places[t.Start] = place{s, i}
		}
		d.sentences = append(d.sentences, s)
	}
	var err error
	// find returns the word at an offset, and the words that a span around it covers.
	find := func(span schemas.Span, head int) (place, parse.Span, bool) {
		p, ok := places[head]
		if !ok || span.Start < 0 || span.End > len(a.Text) || span.Start > head || span.End <= head {
			err = fmt.Errorf("the span from %d to %d has no token at %d", span.Start, span.End, head)
			return p, parse.Span{}, false
		}
		words := parse.Span{Start: p.word, End: p.word + 1}
		for words.Start > 0 && p.s.tokens[words.Start-1].Start >= span.Start {
			words.Start--
		}
		for words.End < len(p.s.tokens) && p.s.tokens[words.End].End <= span.End {
			words.End++
		}
		return p, words, true
	}
	for _, n := range a.Names {
		if p, words, ok := find(n.Span, n.Start); ok {
			p.s.names = append(p.s.names, parse.ProperName{Span: words, Type: n.Type})
		}
	}
	for _, in := range a.Predicates {
		p, _, ok := find(in.Span, in.Start)
		if !ok {
			continue
		}
		out := parse.Predicate{Word: p.word, Roleset: in.Roleset, Frame: in.Frame}
		for _, arg := range in.Arguments {
			if head, words, ok := find(arg.Span, arg.HeadStart); ok && head.s == p.s {
				out.Arguments = append(out.Arguments, parse.Argument{Role: arg.Role, Span: words, Head: head.word})
			}
		}
		p.s.Predicates = append(p.s.Predicates, out)
	}
	for _, in := range a.Entities {
		e := &entity{Slot: schemas.Slot{Name: in.Name, Type: in.Type, Entity: in.ID}, first: len(a.Text)}
		for _, m := range in.Mentions {
			if p, words, ok := find(m.Span, m.HeadStart); ok {
				p.s.mentions[p.word] = append(p.s.mentions[p.word], mention{m.Span, e})
				e.first = min(e.first, m.HeadStart)
				e.describe(p.s, p.word, words)
			}
		}
		d.entities = append(d.entities, e)
	}
	return d, err
}

func newSentence(in schemas.Sentence, size int) (*sentence, error) {
	s := &sentence{span: in.Span, tokens: in.Tokens, mentions: map[int][]mention{}}
	end := 0
	for _, t := range in.Tokens {
		if t.Start < end || t.End <= t.Start || t.End > size {
			return nil, fmt.Errorf("the token from %d to %d is out of place", t.Start, t.End)
		}
		end = t.End
		// A walk up that is longer than the sentence has met a cycle.
		for head, steps := t.Head, 0; head != 0; head, steps = in.Tokens[head-1].Head, steps+1 {
			if head < 0 || head > len(in.Tokens) || steps > len(in.Tokens) {
				return nil, fmt.Errorf("the heads of the sentence at %d make no tree", in.Start)
			}
		}
		w := parse.Word{Text: t.Text, Lemma: t.Lemma, Head: t.Head - 1, Deprel: t.Deprel}
		w.Tags[parse.UPOS], w.Tags[parse.XPOS] = t.UPOS, t.XPOS
		s.Words = append(s.Words, w)
	}
	return s, nil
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
