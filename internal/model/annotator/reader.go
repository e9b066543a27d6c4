package annotator

import (
	"unicode"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/nn"
)

// A Reader is the transformer and its word pieces, without the heads.
type Reader struct {
	pieces    *text.Pieces
	encoder   *nn.Encoder
	positions int
}

// NewReader declares a reader.
func NewReader(ps *nn.Params, c nn.EncoderConfig, vocabulary []string) (*Reader, error) {
	pieces, err := text.NewPieces(vocabulary)
	if err != nil {
		return nil, err
	}
	return &Reader{pieces, ps.Encoder(c, shapes), c.Positions}, nil
}

// LoadBERT sets the weights from a model.safetensors.
func (r *Reader) LoadBERT(safetensors []byte) error { return r.encoder.LoadBERT(safetensors) }

// Encode returns a row for the root of each sentence, and after it one for each of its words.
func (r *Reader) Encode(g *nn.Graph, sentences []*parse.Sentence) nn.Value {
	return r.read(g, r.cut(sentences, nil))
}

func (r *Reader) read(g *nn.Graph, in *input) nn.Value {
	return nn.Pool(g, r.encoder.Apply(g, in.pieces, in.shapes, in.lengths), &in.words)
}

// Lookup returns the mean embedding of the pieces of each word, out of any context.
func (r *Reader) Lookup(g *nn.Graph, words []string) nn.Value {
	var bags nn.Bags
	for _, word := range words {
		pieces := r.pieces.Append(nil, word)
		for _, piece := range pieces {
			bags.Add(piece, 1/float32(len(pieces)))
		}
		bags.Put()
	}
	return r.encoder.Lookup(g, &bags)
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
func (r *Reader) cut(sentences []*parse.Sentence, recase func(sentence, word int) string) *input {
	in := new(input)
	for n, s := range sentences {
		start := len(in.pieces)
		in.words.Put(start)
		in.first = append(in.first, in.words.Len())
		in.pieces, in.shapes = append(in.pieces, r.pieces.Open), append(in.shapes, 0)
		most := min(8, (r.positions-2)/len(s.Words))
		for i := range s.Words {
			word, from := s.Words[i].Text, len(in.pieces)
			in.pieces = r.pieces.Append(in.pieces, word)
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
		in.pieces, in.shapes = append(in.pieces, r.pieces.Close), append(in.shapes, 0)
		in.lengths = append(in.lengths, len(in.pieces)-start)
	}
	return in
}

// English reports whether a text may be in the language of the vocabulary.
func (r *Reader) English(text string) bool { return r.pieces.English(text) }
