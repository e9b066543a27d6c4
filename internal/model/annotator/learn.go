package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// An Example is a run of sentences from one gold document.
type Example struct {
	Layers    parse.Layer
	Sentences []*parse.Sentence
	// Before holds the sentences of the document that come before these.
	Before []*parse.Sentence
}

// Length counts the pieces in a sentence, which is what it costs to read.
func (m *Model) Length(s *parse.Sentence) int {
	n := 2
	for _, w := range s.Words {
		n += min(8, len(m.pieces.Append(nil, w.Text)))
	}
	return n
}

// Losses returns the losses of every head that the examples have labels for.
// The spare graph only runs forward.
func (m *Model) Losses(g, spare *nn.Graph, examples []Example) []nn.Value {
	var gold []*parse.Sentence
	var layers []parse.Layer
	var styles []int
	for _, e := range examples {
		for _, s := range e.Sentences {
			style := g.Rand().IntN(60)
			if e.Layers&parse.Headline != 0 {
				style %= 4
			}
			gold, layers, styles = append(gold, s), append(layers, e.Layers), append(styles, style)
		}
	}
	// Headlines come in capitals and in title case, which the corpora seldom do.
	b := m.encode(g, gold, func(sentence, i int) string {
		word := gold[sentence].Words[i].Text
		switch {
		case styles[sentence] == 0:
			return strings.ToUpper(word)
		case styles[sentence] == 1 && len(word) > 3, i == 0 && layers[sentence]&parse.Headline != 0:
			return strings.ToUpper(word[:1]) + word[1:]
		case styles[sentence] == 4:
			return strings.ToLower(word)
		}
		return word
	})
	b.layers = layers
	m.tagger.learn(b)
	m.parser.learn(b)
	b.sentences = m.withTrees(spare, b)
	m.learnSenses(b)
	m.roles.learn(b)
	m.learnSpans(b)
	m.learnCoref(b, examples)
	return b.losses
}

// withTrees returns the batch's sentences, with the model's own tags and trees
// where roles or mentions need a tree and the corpus has none.
func (m *Model) withTrees(spare *nn.Graph, b *batch) []*parse.Sentence {
	out := slices.Clone(b.sentences)
	spare.Reset()
	own := &batch{g: spare}
	var rows []int
	for i, s := range out {
		if !b.layers[i].NeedsTree() {
			continue
		}
		out[i] = s.Bare()
		out[i].Predicates, out[i].Mentions = s.Predicates, s.Mentions
		own.sentences, own.first = append(own.sentences, out[i]), append(own.first, len(rows)+1)
		for w := -1; w < len(s.Words); w++ {
			rows = append(rows, b.first[i]+w)
		}
	}
	if len(rows) == 0 {
		return out
	}
	own.words = nn.Pool(spare, b.words, nn.Rows(rows))
	m.tagger.predict(own)
	m.parser.predict(own)
	for _, s := range own.sentences {
		for i := range s.Words {
			s.Words[i].Tags[parse.Kind] = parse.None
		}
	}
	return out
}
