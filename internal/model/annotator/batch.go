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
	// lent holds the lists that pairs has taken from the pool.
	lent []*nn.Pairs

	// In training, layers says what is known of each sentence.
	layers []parse.Layer
	losses []nn.Value
	// in is what the encoder read, and whole has the vectors of the words before dropout.
	in    *input
	whole nn.Value
}

// encode reads sentences. Recase may be nil.
func (m *Model) encode(g *nn.Graph, sentences []*parse.Sentence, recase recaser) *batch {
	const dropout = 0.1
	in := m.cut(sentences, recase)
	whole := m.read(g, in)
	words := nn.Dropout(g, whole, dropout)
	return &batch{g: g, sentences: sentences, first: in.first, words: words, in: in, whole: whole}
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

// withholdsTree draws whether a head in training must do without the features that come from the tree.
// A gold tree is better than any that the parser will give, so the heads must not come to rely on it.
func (b *batch) withholdsTree() bool {
	const percent = 35
	return b.g.Rand().IntN(100) < percent
}

// learn adds a loss. The divisor brings its gradient to about unit length.
func (b *batch) learn(scores nn.Value, choices []nn.Choice, weight float32) {
	b.losses = append(b.losses, nn.CrossEntropy(b.g, scores, choices, weight/1000))
}
