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
	// states has a row for each token, and sentences one for each title and sentence.
	states    nn.State
	sentences nn.Value
	// firstToken and firstSentence are where each story's rows start. Its title is just before.
	firstToken, firstSentence []int
}

// The shares dropped in training: of words, of sentence vectors, which imported
// events lack, and of the numbers in a vector.
const (
	blindness   = 0.1
	wordDropout = 0.2
	dropout     = 0.15
)

func (m *Model) read(g *nn.Graph, stories []*Story) *batch {
	b := &batch{Model: m, g: g, stories: stories}
	var words nn.Bags
	var vectors [][]byte
	var in inputs
	var lengths []int
	for i, s := range stories {
		b.firstToken, b.firstSentence = append(b.firstToken, in.units.Len()), append(b.firstSentence, words.Len()+1)
		blind := g.Training() && g.Rand().Float32() < blindness
		for _, sentence := range append([]sentence{s.title}, s.sentences...) {
			if blind || g.Training() && g.Rand().Float32() < blindness/2 {
				sentence.vector = nil
			}
			vectors = append(vectors, sentence.vector)
			for _, w := range sentence.words {
				if !g.Training() {
					words.Add(int(w), scale(len(sentence.words), 0.5))
				} else if g.Rand().Float32() >= wordDropout {
					words.Add(int(w), scale(len(sentence.words), 0.5)/(1-wordDropout))
				}
			}
			words.Put()
		}
		for _, t := range s.tokens {
			in.add(b, i, t)
		}
		lengths = append(lengths, len(s.tokens))
	}
	if b.sentences = nn.Embed(g, m.words, &words); m.Config.Vector > 0 {
		b.sentences = nn.Add(g, b.sentences, m.vectors.Apply(g, nn.Dropout(g, g.Input(widen(vectors, m.Config.Vector)), dropout)))
	}
	if m.Config.Bilinear {
		b.states.Output = lastTokens(g, in.vectors(b), lengths)
	} else {
		b.states = m.lstm.Apply(g, in.vectors(b), lengths, nn.State{})
	}
	return b
}

// widen turns signed bytes into numbers about as small as those of a word's vector.
func widen(vectors [][]byte, width int) nn.Matrix {
	out := kernel.New(len(vectors), width)
	for i, bytes := range vectors {
		row := out.Row(i)
		for j, x := range bytes {
			row[j] = float32(int8(x)) * 0.0025
		}
	}
	return out
}

const bilinearWindow = 5

// lastTokens sets each token's vector beside those of the tokens before it.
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

// scale is the weight of each of n terms, so that their sum grows slowly with n.
func scale(n int, power float64) float32 { return float32(math.Pow(float64(n), -power)) }

// inputs collects the parts of tokens' vectors.
type inputs struct{ units, attributes, sentences nn.Bags }

func (in *inputs) add(b *batch, story int, t token) {
	in.units.Put(int(t.unit))
	if t.pair >= 0 {
		in.attributes.Add(int(t.pair), 1)
		in.attributes.Add(entityPairs+int(t.sentiment), 1)
	}
	if b.stories[story].Background {
		in.attributes.Add(backgroundRow, 1)
	}
	in.attributes.Put()
	// The words of a sentence give its events away, so they come only at its end.
	if t.unit == End {
		in.sentences.Add(b.firstSentence[story]+int(t.sentences)-1, 1)
	}
	in.sentences.Put()
}

func (in *inputs) vectors(b *batch) nn.Value {
	g := b.g
	x := nn.Add(g, nn.Embed(g, b.units.Table, &in.units), nn.Embed(g, b.attributes.Table, &in.attributes))
	// The vectors are small, as they also score outputs, and the LSTM would barely tell them apart.
	return nn.Dropout(g, b.norm.Apply(g, x, nn.Pool(g, b.sentences, &in.sentences)), dropout)
}
