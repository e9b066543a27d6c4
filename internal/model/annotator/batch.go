package annotator

import (
	"sync"
	"unicode"

	"ensue/internal/nn"
	"ensue/internal/parse"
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

// A shape is one of the cases of shapeOf, for a word's first piece or a later one.
const shapes = 2 * 6

func shapeOf(word string) int {
	var upper, lower, digit int
	initial := false
	for i, r := range word {
		upper, lower, digit = upper+bit(unicode.IsUpper(r)), lower+bit(unicode.IsLower(r)), digit+bit(unicode.IsDigit(r))
		initial = initial || i == 0 && upper == 1
	}
	switch {
	case upper == 0:
		return bit(lower > 0) + 4*bit(lower > 0 && digit > 0)
	case upper == 1 && initial:
		return 2
	case lower == 0:
		return 3
	}
	return 4
}

// An input is sentences as the encoder takes them, end to end.
type input struct {
	pieces, shapes, lengths []int
	// words has the pieces of each root and word, and first the bag of each sentence's first word.
	words nn.Bags
	first []int
}

// cut cuts sentences into pieces. If recase is not nil it may change the case of words.
func (m *Model) cut(sentences []*parse.Sentence, recase func(sentence, word int) string) *input {
	in := new(input)
	for n, s := range sentences {
		start := len(in.pieces)
		in.words.Put(start)
		in.first = append(in.first, in.words.Len())
		in.pieces, in.shapes = append(in.pieces, m.pieces.Open), append(in.shapes, 0)
		most := min(8, (m.Encoder.Positions-2)/len(s.Words))
		for i := range s.Words {
			word, from := s.Words[i].Text, len(in.pieces)
			in.pieces = m.pieces.Append(in.pieces, word)
			in.pieces = in.pieces[:min(len(in.pieces), from+most)]
			if recase != nil {
				word = recase(n, i)
			}
			for j := from; j < len(in.pieces); j++ {
				in.shapes = append(in.shapes, 2*shapeOf(word)+bit(j > from))
				in.words.Add(j, 1/float32(len(in.pieces)-from))
			}
			in.words.Put()
		}
		in.pieces, in.shapes = append(in.pieces, m.pieces.Close), append(in.shapes, 0)
		in.lengths = append(in.lengths, len(in.pieces)-start)
	}
	return in
}

// Encode returns a row for the root of each sentence, and after it one for each of its words.
func (m *Model) Encode(g *nn.Graph, sentences []*parse.Sentence) nn.Value {
	return m.encode(g, sentences, nil).words
}

// encode reads sentences.
func (m *Model) encode(g *nn.Graph, sentences []*parse.Sentence, recase func(sentence, word int) string) *batch {
	in := m.cut(sentences, recase)
	words := nn.Dropout(g, nn.Pool(g, m.encoder.Apply(g, in.pieces, in.shapes, in.lengths), &in.words), 0.1)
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
