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

// NewReader returns a reader, and declares its parameters in ps.
func NewReader(ps *nn.Params, c nn.EncoderConfig, vocabulary []string) (*Reader, error) {
	pieces, err := text.NewPieces(vocabulary)
	if err != nil {
		return nil, err
	}
	return &Reader{pieces: pieces, encoder: ps.Encoder(c, shapes), positions: c.Positions}, nil
}

// LoadBERT sets the weights from a model.safetensors.
func (r *Reader) LoadBERT(safetensors []byte) error { return r.encoder.LoadBERT(safetensors) }

// Encode returns a row for the root of each sentence, and after it a row for each of the sentence's words.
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

// The shapes of a word. The pieces are uncased, so its shape is all that the encoder knows of its case.
const (
	shapeNoLetters = iota
	shapeLower
	shapeCapitalised
	shapeUpper
	shapeMixed
	shapeLowerWithDigits
	wordShapes
)

// shapes counts the shapes of a piece. Each shape of a word has two: for the word's first piece, and for a later piece.
const shapes = 2 * wordShapes

func shapeOf(word string) int {
	var upper, lower, digits int
	capitalised := false
	for i, r := range word {
		switch {
		case unicode.IsUpper(r):
			upper++
			capitalised = capitalised || i == 0
		case unicode.IsLower(r):
			lower++
		case unicode.IsDigit(r):
			digits++
		}
	}
	switch {
	case upper == 0 && lower == 0:
		return shapeNoLetters
	case upper == 0 && digits > 0:
		return shapeLowerWithDigits
	case upper == 0:
		return shapeLower
	case upper == 1 && capitalised:
		return shapeCapitalised
	case lower == 0:
		return shapeUpper
	}
	return shapeMixed
}

// An input is sentences as the encoder takes them, end to end.
type input struct {
	// pieces and shapes have an entry for each piece. Lengths counts the pieces of each sentence.
	pieces, shapes, lengths []int
	// words has a bag of pieces for each root and each word.
	words nn.Bags
	// first has the bag of each sentence's first word.
	first []int
}

// addMark adds a piece that opens or closes a sentence.
func (in *input) addMark(piece int) {
	in.pieces = append(in.pieces, piece)
	in.shapes = append(in.shapes, 0)
}

// endWord makes a word of the pieces from start on. The word's vector will be their mean.
func (in *input) endWord(start, shape int) {
	count := len(in.pieces) - start
	for i := range count {
		in.shapes = append(in.shapes, 2*shape+bit(i > 0))
		in.words.Add(start+i, 1/float32(count))
	}
	in.words.Put()
}

const (
	// mostPieces is how many pieces of one word are read.
	mostPieces = 8
	// sentenceMarks counts the pieces that open and close a sentence.
	sentenceMarks = 2
)

// A recaser returns a word of a sentence in the case that the encoder should see.
type recaser func(sentence, word int) string

// cut cuts sentences into pieces. Recase may be nil.
func (r *Reader) cut(sentences []*parse.Sentence, recase recaser) *input {
	in := new(input)
	for n, s := range sentences {
		// The opening mark stands for the root.
		start := len(in.pieces)
		in.addMark(r.pieces.Open)
		in.words.Put(start)
		in.first = append(in.first, in.words.Len())
		// A long sentence keeps fewer pieces of each word, to fit the encoder's positions.
		most := min(mostPieces, (r.positions-sentenceMarks)/len(s.Words))
		for i := range s.Words {
			word := s.Words[i].Text
			wordStart := len(in.pieces)
			in.pieces = r.pieces.Append(in.pieces, word)
			in.pieces = in.pieces[:min(len(in.pieces), wordStart+most)]
			if recase != nil {
				word = recase(n, i)
			}
			in.endWord(wordStart, shapeOf(word))
		}
		in.addMark(r.pieces.Close)
		in.lengths = append(in.lengths, len(in.pieces)-start)
	}
	return in
}

// English reports whether a text may be in the language of the vocabulary.
func (r *Reader) English(text string) bool { return r.pieces.English(text) }
