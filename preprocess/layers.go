package preprocess

import (
	"fmt"
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A reading is the network's output, and the place in the text of each word.
type reading struct {
	text      string
	tokens    [][]text.Token
	sentences []*parse.Sentence
}

// maxTokens keeps the annotation of any document within the logs' size limit.
// A megabyte of prose has about 200,000.
const maxTokens = 300_000

func newReading(content string, sentences [][]text.Token) (*reading, error) {
	r, count := &reading{text: content, tokens: sentences}, 0
	for _, tokens := range sentences {
		if count += len(tokens); count > maxTokens {
			return nil, fmt.Errorf("the text has more than %d tokens; split it into several documents", maxTokens)
		}
		r.sentences = append(r.sentences, parse.NewSentence(text.Words(content, tokens)))
	}
	return r, nil
}

func (r *reading) span(sentence int, words parse.Span) schemas.Span {
	return schemas.Span{Start: r.tokens[sentence][words.Start].Start, End: r.tokens[sentence][words.End-1].End}
}

func (r *reading) mention(sentence int, words parse.Span, head int) schemas.Mention {
	return schemas.Mention{Span: r.span(sentence, words), HeadStart: r.tokens[sentence][head].Start}
}

func (r *reading) annotation() *schemas.Annotation {
	a := &schemas.Annotation{Sentences: []schemas.Sentence{}, Names: []schemas.Name{}, Predicates: []schemas.Predicate{}, Entities: r.entities()}
	for n, s := range r.sentences {
		tokens := make(schemas.Tokens, len(s.Words))
		for i, w := range s.Words {
			tag := func(t parse.Tag) string {
				if w.Tags[t] == parse.None {
					return ""
				}
				return w.Tags[t]
			}
			tokens[i] = schemas.Token{
				Text: w.Text, Span: schemas.Span(r.tokens[n][i]), Lemma: w.Lemma, UPOS: tag(parse.UPOS), XPOS: tag(parse.XPOS),
				Head: w.Head + 1, Deprel: w.Deprel, Kind: tag(parse.Kind), Connective: tag(parse.Connective), Polarity: tag(parse.Polarity),
			}
		}
		a.Sentences = append(a.Sentences, schemas.Sentence{Span: r.span(n, parse.Span{End: len(tokens)}), Tokens: tokens, Vector: s.Vector})
		for _, name := range s.Names() {
			a.Names = append(a.Names, schemas.Name{Span: r.span(n, name.Span), Type: name.Type})
		}
		for _, p := range s.Predicates {
			out := schemas.Predicate{Span: tokens[p.Word].Span, Roleset: p.Roleset, Frame: p.Frame, Arguments: []schemas.Argument{}}
			for _, arg := range p.Arguments {
				out.Arguments = append(out.Arguments, schemas.Argument{Role: arg.Role, Mention: r.mention(n, argumentSpan(s, p.Word, arg.Head), arg.Head)})
			}
			slices.SortFunc(out.Arguments, func(a, b schemas.Argument) int { return a.HeadStart - b.HeadStart })
			a.Predicates = append(a.Predicates, out)
		}
	}
	return a
}

// argumentSpan returns the phrase under an argument's head, short of the predicate.
func argumentSpan(s *parse.Sentence, predicate, head int) parse.Span {
	above := s.Under(predicate, head)
	return s.Phrase(head, func(child int) bool {
		if !above {
			return true
		}
		switch s.Words[child].Relation() {
		case "case", "cop", "aux", "nsubj", "mark", "cc":
			return false
		}
		return !s.Under(predicate, child)
	})
}
