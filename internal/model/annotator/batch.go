package annotator

import (
	"sync"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// A batch is some sentences and a vector for each of their words.
type batch struct {
	g         *nn.Graph
	sentences []*parse.Sentence
	words     nn.Value
	// first is the row of each sentence's first word. The row before it is
	// the sentence's root, so that word -1 has a row too.
	first []int
	lent  []*nn.Pairs

	// In training, layers says what is known of each sentence.
	layers []parse.Layer
	losses []nn.Value
}

// encode reads sentences.
func (m *Model) encode(g *nn.Graph, sentences []*parse.Sentence, recase func(sentence, word int) string) *batch {
	in := m.cut(sentences, recase)
	words := nn.Dropout(g, m.read(g, in), 0.1)
	return &batch{g: g, sentences: sentences, first: in.first, words: words}
}

var sparePairs = sync.Pool{New: func() any { return new(nn.Pairs) }}

// pairs returns an empty list, which lasts until the batch is released. These
// lists grow as the square of a sentence, so their memory is reused.
func (b *batch) pairs() *nn.Pairs {
	p := sparePairs.Get().(*nn.Pairs)
	p.Reset()
	b.lent = append(b.lent, p)
	return p
}

func (b *batch) release() {
	for _, p := range b.lent {
		sparePairs.Put(p)
	}
}

// pick returns the vectors of some rows.
func (b *batch) pick(rows []int) nn.Value { return nn.Pool(b.g, b.words, nn.Rows(rows)) }

// learn adds a loss. The divisor brings its gradient to about unit length.
func (b *batch) learn(scores nn.Value, choices []nn.Choice, weight float32) {
	b.losses = append(b.losses, nn.CrossEntropy(b.g, scores, choices, weight/1000))
}
