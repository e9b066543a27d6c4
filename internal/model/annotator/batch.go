package annotator

import (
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

// encode reads sentences. If recase is not nil it may change the case of words.
func (m *Model) encode(g *nn.Graph, sentences []*parse.Sentence, recase func(sentence int, word string) string) *batch {
	b := &batch{g: g, sentences: sentences}
	var pieces, shape, lengths []int
	var words nn.Bags
	for n, s := range sentences {
		start := len(pieces)
		words.Put(start)
		b.first = append(b.first, words.Len())
		pieces, shape = append(pieces, m.pieces.Open), append(shape, 0)
		most := min(8, (m.Encoder.Positions-2)/len(s.Words))
		for _, w := range s.Words {
			from := len(pieces)
			pieces = m.pieces.Append(pieces, w.Text)
			pieces = pieces[:min(len(pieces), from+most)]
			if recase != nil {
				w.Text = recase(n, w.Text)
			}
			for i := from; i < len(pieces); i++ {
				shape = append(shape, 2*shapeOf(w.Text)+bit(i > from))
				words.Add(i, 1/float32(len(pieces)-from))
			}
			words.Put()
		}
		pieces, shape = append(pieces, m.pieces.Close), append(shape, 0)
		lengths = append(lengths, len(pieces)-start)
	}
	b.words = nn.Dropout(g, nn.Pool(g, m.encoder.Apply(g, pieces, shape, lengths), &words), 0.1)
	return b
}

// pick returns the vectors of some rows.
func (b *batch) pick(rows []int) nn.Value { return nn.Pool(b.g, b.words, nn.Rows(rows)) }

// learn adds a loss. The divisor brings its gradient to about unit length.
func (b *batch) learn(scores nn.Value, choices []nn.Choice, weight float32) {
	b.losses = append(b.losses, nn.CrossEntropy(b.g, scores, choices, weight/1000))
}
