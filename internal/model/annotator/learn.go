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
	n := sentenceMarks
	for _, w := range s.Words {
		n += min(mostPieces, len(m.pieces.Append(nil, w.Text)))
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
			gold = append(gold, s)
			layers = append(layers, e.Layers)
			styles = append(styles, drawStyle(g, e.Layers))
		}
	}
	b := m.encode(g, gold, func(n, i int) string {
		opensHeadline := i == 0 && layers[n]&parse.Headline != 0
		return inStyle(gold[n].Words[i].Text, styles[n], opensHeadline)
	})
	b.layers = layers
	if m.kept != nil {
		m.keepVectors(b, spare)
	}
	m.tagger.learn(b)
	m.parser.learn(b)
	b.sentences = m.withTrees(spare, b)
	m.learnSenses(b)
	m.roles.learn(b)
	m.learnSpans(b)
	m.learnCoref(b, examples)
	return b.losses
}

// Headlines come in capitals and in title case, which the corpora seldom do. So in training each
// sentence draws a style. The numbers that have no name here leave a sentence as it is written.
const (
	styleUpper = 0
	styleTitle = 1
	styleLower = 4

	proseStyles = 60
	// A headline draws from fewer styles, so it is more often in capitals or title case, and never in lower case.
	headlineStyles = 4
)

func drawStyle(g *nn.Graph, layers parse.Layer) int {
	style := g.Rand().IntN(proseStyles)
	if layers&parse.Headline != 0 {
		return style % headlineStyles
	}
	return style
}

// inStyle returns a word in the case that a style gives it. Title case leaves short words alone.
func inStyle(word string, style int, opensHeadline bool) string {
	switch {
	case style == styleUpper:
		return strings.ToUpper(word)
	case style == styleTitle && len(word) > 3, opensHeadline:
		return strings.ToUpper(word[:1]) + word[1:]
	case style == styleLower:
		return strings.ToLower(word)
	}
	return word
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
		out[i].Predicates = s.Predicates
		out[i].Mentions = s.Mentions
		own.sentences = append(own.sentences, out[i])
		own.first = append(own.first, len(rows)+1)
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
	// A guessed kind would add a mention that the corpus does not have.
	for _, s := range own.sentences {
		for i := range s.Words {
			s.Words[i].Tags[parse.Kind] = parse.None
		}
	}
	return out
}
