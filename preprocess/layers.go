package preprocess

import (
	"fmt"
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A parsedText holds the sentences that the annotator fills in, and the place of each of their words in the text.
type parsedText struct {
	text string
	// tokens[n][i] is the place of word i of sentence n.
	tokens    [][]text.Token
	sentences []*parse.Sentence
}

// maxTokens keeps the annotation of any document within the logs' size limit.
// A megabyte of prose has about 200,000 tokens.
const maxTokens = 300_000

// newParsedText returns a text whose sentences have their words, and no layers yet.
func newParsedText(content string, sentences [][]text.Token) (*parsedText, error) {
	p := &parsedText{text: content, tokens: sentences}
	count := 0
	for _, tokens := range sentences {
		count += len(tokens)
		if count > maxTokens {
			return nil, fmt.Errorf("the text has more than %d tokens; split it into several documents", maxTokens)
		}
		p.sentences = append(p.sentences, parse.NewSentence(text.Words(content, tokens)))
	}
	return p, nil
}

// span returns the bytes of some words of sentence n.
func (p *parsedText) span(n int, words parse.Span) schemas.Span {
	tokens := p.tokens[n]
	return schemas.Span{Start: tokens[words.Start].Start, End: tokens[words.End-1].End}
}

func (p *parsedText) mention(n int, words parse.Span, head int) schemas.Mention {
	words = p.sentences[n].WithBound(words)
	return schemas.Mention{Span: p.span(n, words), HeadStart: p.tokens[n][head].Start}
}

// annotation returns the layers, without their document. No layer is nil, since nil asks Complete to fill a layer in.
func (p *parsedText) annotation() *schemas.Annotation {
	a := &schemas.Annotation{
		Sentences:  []schemas.Sentence{},
		Names:      []schemas.Name{},
		Predicates: []schemas.Predicate{},
		Entities:   p.entities(),
	}
	for n, s := range p.sentences {
		a.Sentences = append(a.Sentences, p.sentence(n))
		for _, name := range s.Names() {
			a.Names = append(a.Names, schemas.Name{Span: p.span(n, name.Span), Type: name.Type})
		}
		for _, predicate := range s.Predicates {
			a.Predicates = append(a.Predicates, p.predicate(n, predicate))
		}
	}
	return a
}

func (p *parsedText) sentence(n int) schemas.Sentence {
	s := p.sentences[n]
	tokens := make(schemas.Tokens, len(s.Words))
	for i := range s.Words {
		w := &s.Words[i]
		place := p.tokens[n][i]
		tokens[i] = schemas.Token{
			Text:       p.text[place.Start:place.End],
			Span:       schemas.Span(place),
			Lemma:      w.Lemma,
			UPOS:       tagOf(w, parse.UPOS),
			XPOS:       tagOf(w, parse.XPOS),
			Head:       w.Head + 1,
			Deprel:     w.Deprel,
			Kind:       tagOf(w, parse.Kind),
			Connective: tagOf(w, parse.Connective),
			Polarity:   tagOf(w, parse.Polarity),
		}
	}
	return schemas.Sentence{Span: p.span(n, parse.Span{End: len(tokens)}), Tokens: tokens, Vector: s.Vector}
}

// tagOf returns a tag as a record spells it, with "" for parse.None.
func tagOf(w *parse.Word, tag parse.Tag) string {
	if w.Tags[tag] == parse.None {
		return ""
	}
	return w.Tags[tag]
}

func (p *parsedText) predicate(n int, in parse.Predicate) schemas.Predicate {
	out := schemas.Predicate{
		Span:      schemas.Span(p.tokens[n][in.Word]),
		Roleset:   in.Roleset,
		Frame:     in.Frame,
		Arguments: []schemas.Argument{},
	}
	for _, arg := range in.Arguments {
		words := argumentSpan(p.sentences[n], in.Word, arg.Head)
		out.Arguments = append(out.Arguments, schemas.Argument{Role: arg.Role, Mention: p.mention(n, words, arg.Head)})
	}
	slices.SortFunc(out.Arguments, func(a, b schemas.Argument) int { return a.HeadStart - b.HeadStart })
	return out
}

// argumentSpan returns the phrase under an argument's head. If the predicate lies under that head too,
// as in "the ferry that sank", the phrase stops short of it.
func argumentSpan(s *parse.Sentence, predicate, head int) parse.Span {
	holdsPredicate := s.Under(predicate, head)
	return s.Phrase(head, func(child int) bool {
		if !holdsPredicate {
			return true
		}
		switch s.Words[child].Relation() {
		case "case", "cop", "aux", "nsubj", "mark", "cc":
			return false
		}
		return !s.Under(predicate, child)
	})
}
