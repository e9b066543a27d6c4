package knowsemlm

import (
	"math"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A batch is some stories that the LSTM has read.
type batch struct {
	*Model
	g       *nn.Graph
	stories []*Story
	// states has a row for each token of each story.
	states nn.State
	// sentences has, for each story, a row for its title and then a row for each of its sentences.
	sentences nn.Value
	// firstToken has each story's first row in states.
	firstToken []int
	// firstSentence has the row in sentences of each story's first sentence. The title's row is just before.
	firstSentence []int
}

// Training drops these shares of its input.
const (
	// blindness is the share of stories that lose all their sentence vectors, as imported
	// events have none. The sentences of the other stories lose theirs half as often.
	blindness = 0.1
	// wordDropout is the share of a sentence's words that are dropped.
	wordDropout = 0.2
	// dropout is the share of the numbers in a vector that are dropped.
	dropout = 0.15
)

// newBatch runs the LSTM over some stories.
func (m *Model) newBatch(g *nn.Graph, stories []*Story) *batch {
	b := &batch{Model: m, g: g, stories: stories}
	var sentences sentenceInputs
	var tokens tokenInputs
	var lengths []int
	for i, s := range stories {
		b.firstToken = append(b.firstToken, tokens.units.Len())
		blind := dropped(g, blindness)
		sentences.add(g, s.title, blind)
		b.firstSentence = append(b.firstSentence, sentences.words.Len())
		for _, sentence := range s.sentences {
			sentences.add(g, sentence, blind)
		}
		for _, t := range s.tokens {
			tokens.add(b, i, t)
		}
		lengths = append(lengths, len(s.tokens))
	}

	b.sentences = sentences.embed(b)
	x := tokens.embed(b)
	if m.Config.Bilinear {
		b.states.Output = lastTokens(g, x, lengths)
	} else {
		b.states = m.lstm.Apply(g, x, lengths, nn.State{})
	}
	return b
}

// dropped draws whether training drops a piece of input. Outside training nothing is drawn or dropped.
func dropped(g *nn.Graph, share float32) bool {
	return g.Training() && g.Rand().Float32() < share
}

// sentenceInputs collects the parts of some sentences' vectors.
type sentenceInputs struct {
	words nn.Bags
	// vectors has the annotator's vector of each sentence, or nil.
	vectors [][]byte
}

// add appends a sentence or a title. If blind is set, the annotator's vector is left out.
func (in *sentenceInputs) add(g *nn.Graph, s sentence, blind bool) {
	if blind || dropped(g, blindness/2) {
		s.vector = nil
	}
	in.vectors = append(in.vectors, s.vector)

	weight := termWeight(len(s.words), 0.5)
	if g.Training() {
		weight /= 1 - wordDropout
	}
	for _, word := range s.words {
		if !dropped(g, wordDropout) {
			in.words.Add(int(word), weight)
		}
	}
	in.words.Put()
}

// embed returns a row for each sentence that was added.
func (in *sentenceInputs) embed(b *batch) nn.Value {
	g := b.g
	words := nn.Embed(g, b.words, &in.words)
	if b.Config.Vector == 0 {
		return words
	}
	vectors := g.Input(widen(in.vectors, b.Config.Vector))
	vectors = nn.Dropout(g, vectors, dropout)
	return nn.Add(g, words, b.vectors.Apply(g, vectors))
}

// widen turns vectors of signed bytes into rows of floats. A nil vector gives a row of zeros.
func widen(vectors [][]byte, width int) nn.Matrix {
	// byteScale makes the floats about as small as the numbers in a word's vector.
	const byteScale = 0.0025
	out := kernel.New(len(vectors), width)
	for i, bytes := range vectors {
		row := out.Row(i)
		for j, x := range bytes {
			row[j] = float32(int8(x)) * byteScale
		}
	}
	return out
}

// termWeight returns the weight of each of n terms, so that their sum grows slowly with n.
func termWeight(n int, power float64) float32 { return float32(math.Pow(float64(n), -power)) }

// tokenInputs collects the parts of some tokens' vectors. Each list has a bag for each token.
type tokenInputs struct{ units, attributes, sentences nn.Bags }

// add appends a token of one of the batch's stories.
func (in *tokenInputs) add(b *batch, story int, t token) {
	in.units.Put(int(t.unit))

	if t.isEvent() {
		in.attributes.Add(int(t.pair), 1)
		in.attributes.Add(entityPairs+int(t.sentiment), 1)
	}
	if b.stories[story].Background {
		in.attributes.Add(backgroundRow, 1)
	}
	in.attributes.Put()

	// The words of a sentence give its events away, so they come only at its end.
	// The end token that opens a story brings the title.
	if t.unit == End {
		in.sentences.Add(b.firstSentence[story]+int(t.sentences)-1, 1)
	}
	in.sentences.Put()
}

// embed returns a row for each token that was added.
func (in *tokenInputs) embed(b *batch) nn.Value {
	g := b.g
	units := nn.Embed(g, b.units.Table, &in.units)
	attributes := nn.Embed(g, b.attributes.Table, &in.attributes)
	events := nn.Add(g, units, attributes)
	sentences := nn.Pool(g, b.sentences, &in.sentences)
	// The vectors are small, as they also score outputs. Without the norm the LSTM would barely tell them apart.
	x := b.norm.Apply(g, events, sentences)
	return nn.Dropout(g, x, dropout)
}

// bilinearWindow is how many tokens the bilinear model reads to predict the next.
const bilinearWindow = 5

// lastTokens sets each token's vector beside the vectors of the tokens just before it in its story.
func lastTokens(g *nn.Graph, x nn.Value, lengths []int) nn.Value {
	columns := make([]nn.Value, bilinearWindow)
	for back := range columns {
		var rows nn.Bags
		for _, n := range lengths {
			for t := range n {
				if t >= back {
					rows.Add(rows.Len()-back, 1.0/bilinearWindow)
				}
				rows.Put()
			}
		}
		columns[back] = nn.Pool(g, x, &rows)
	}
	return nn.Join(g, columns...)
}
