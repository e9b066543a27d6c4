package annotator

import (
	"math"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/nn"
)

var contentWords = text.Set("NOUN PROPN VERB ADJ")

// vectorScale spreads the encoder's outputs over the range of a signed byte.
const vectorScale = 40

// summarize gives each tagged sentence the mean vector of its content words.
func (b *batch) summarize() {
	var bags nn.Bags
	var rows []int
	for n, s := range b.sentences {
		rows = rows[:0]
		for i := range s.Words {
			if contentWords[s.Words[i].Tags[parse.UPOS]] {
				rows = append(rows, b.first[n]+i)
			}
		}
		for _, row := range rows {
			bags.Add(row, 1/float32(len(rows)))
		}
		bags.Put()
	}
	means := b.g.Read(nn.Pool(b.g, b.words, &bags))
	for n, s := range b.sentences {
		s.Vector = make([]byte, means.Cols)
		for i, x := range means.Row(n) {
			s.Vector[i] = byte(int8(max(-math.MaxInt8, min(math.MaxInt8, x*vectorScale))))
		}
	}
}
