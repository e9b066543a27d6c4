package shem

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// The paper's temperature, and its number of samples to average.
const temperature, samples = 0.5, 2

// injection is what guidance adds to a frame's score.
const injection = 16

// A batch is some windows that every layer has encoded.
type batch struct {
	*Model
	g     *nn.Graph
	codes []code
	// unguided leaves out the injection of parents.
	unguided bool

	// In training, lessons says what is observed, and weight is that of one window's loss.
	lessons []lesson
	weight  float32
	losses  []nn.Value
}

// A code is what one layer makes of the windows.
type code struct {
	// mean has that of the encoder's states.
	mean nn.Value
	// Each node has a distribution over frames, and the vector of that.
	choices, vectors []nn.Value
	// memory has the vectors that the decoder attends to, in a run for each window.
	memory  nn.Value
	lengths []int
}

// encode reads windows of up to WindowEvents, with so many layers.
func (b *batch) encode(windows [][]Event, layers int) {
	var bags nn.Bags
	wordLengths := make([]int, len(windows))
	for i, events := range windows {
		for n, e := range events {
			for slot, word := range e.words {
				if slot == 0 && e.opens {
					bags.Add(opensMark, inputGain)
				}
				bags.Add(eventMarks+n, inputGain)
				putWord(&bags, word, slot)
			}
		}
		// A GRU must read something.
		if wordLengths[i] = max(1, Slots*len(events)); len(events) == 0 {
			putWord(&bags, null, 0)
		}
	}
	g := b.g
	words := nn.Embed(g, b.words.Table, &bags)
	for level, l := range b.layers[:layers] {
		x, lengths := words, wordLengths
		if level > 0 && !b.Config.Lexical {
			below := b.codes[level-1].vectors
			x = l.lift.Apply(g, nn.Stack(g, below))
			lengths, _ = runs(len(windows), len(below))
		}
		for _, pair := range l.encoder {
			backward := pair[1].Apply(g, nn.Reverse(g, x, lengths), lengths, nn.Value{})
			x = nn.Join(g, pair[0].Apply(g, x, lengths, nn.Value{}), nn.Reverse(g, backward, lengths))
		}
		c := code{mean: nn.Means(g, x, lengths)}
		if b.Config.Codes > 0 {
			b.quantize(&c, l, x, rangesOf(lengths))
		} else {
			b.chain(&c, level, x, rangesOf(lengths))
		}
		b.remember(&c, level)
		b.codes = append(b.codes, c)
	}
}

// The vectors of words are small, since they also score outputs, and a GRU would barely tell them apart.
const wordScale, inputGain = 0.1, 5

func putWord(bags *nn.Bags, word int32, slot int) {
	bags.Add(int(word), inputGain)
	bags.Add(slotMarks+slot, inputGain)
	bags.Put()
}

// chain draws the frames of a layer, each given the one before.
func (b *batch) chain(c *code, level int, states nn.Value, ranges []nn.Range) {
	g, l, parent := b.g, b.layers[level], c.mean
	var guide nn.Matrix
	if level > 0 && !b.unguided {
		guide = b.guide(b.codes[level-1])
	}
	for i, n := range l.nodes {
		query := n.query.Apply(g, parent)
		scores := n.out.Apply(g, nn.Add(g, nn.Tanh(g, nn.Recall(g, query, states, ranges)), nn.Tanh(g, query)))
		if g.Training() {
			if observed := b.supervise(level, i, scores); level == 0 {
				guide = observed
			}
		}
		choice := b.choose(scores, guide)
		parent = l.frames.Apply(g, choice)
		c.choices, c.vectors = append(c.choices, choice), append(c.vectors, parent)
	}
}

// choose returns a mean of Gumbel-softmax samples in training. Otherwise it
// returns the distribution that they are drawn from, so that a result can be repeated.
func (b *batch) choose(scores nn.Value, guide nn.Matrix) nn.Value {
	g := b.g
	if guide.Rows > 0 {
		scores = nn.Add(g, scores, g.Input(guide))
	}
	if !g.Training() {
		return nn.Soften(g, scores)
	}
	var copies nn.Bags
	noise, strip := kernel.New(samples*scores.Rows, scores.Cols), gumbel()
	for i := range noise.Rows {
		copies.Add(i/samples, 1/temperature)
		copies.Put()
		f32.Scale(noise.Row(i), strip[g.Rand().IntN(len(strip)-noise.Cols):][:noise.Cols], 1/temperature)
	}
	lengths, _ := runs(scores.Rows, samples)
	return nn.Means(g, nn.Soften(g, nn.Add(g, nn.Pool(g, scores, &copies), g.Input(noise))), lengths)
}

// gumbel is a strip of noise. A row takes a window on it, which saves most of the draws.
var gumbel = sync.OnceValue(func() []float32 {
	strip, r := make([]float32, 1<<18), rand.New(rand.NewPCG(1, 1))
	for i := range strip {
		strip[i] = float32(-math.Log(r.ExpFloat64()))
	}
	return strip
})

// guide returns what to add to the scores of a compression layer. It injects
// the frames that the layer below inferred, and a parent of each. In training
// that is one at random, and otherwise all of them share.
func (b *batch) guide(below code) nn.Matrix {
	choices, guide := b.fetchChoices(below), kernel.New(below.mean.Rows, len(b.Frames))
	for row := range guide.Rows {
		counts := guide.Row(row)
		for _, choice := range choices {
			frame := f32.MaxIdx(choice.Row(row))
			parents := b.Frames[frame].Parents
			if len(parents) == 0 {
				parents = []int32{NoFrame}
			} else if b.g.Training() {
				parents = parents[b.g.Rand().IntN(len(parents)):][:1]
			}
			counts[frame]++
			for _, parent := range parents {
				counts[parent] += 1 / float32(len(parents))
			}
		}
		for frame, n := range counts {
			if n > 0 {
				counts[frame] = injection + float32(math.Log(float64(n)))
			}
		}
	}
	return guide
}

func (b *batch) fetchChoices(c code) (choices []nn.Matrix) {
	for _, choice := range c.choices {
		choices = append(choices, b.g.Fetch(choice))
	}
	b.g.Wait()
	return choices
}

// remember sets the memory of a layer's decoder.
func (b *batch) remember(c *code, level int) {
	vectors := c.vectors
	switch {
	case level == 0:
	case b.Config.Combine == Concat:
		vectors = append(vectors[:len(vectors):len(vectors)], b.codes[level-1].vectors...)
	case b.Config.Combine == Sum:
		// The layers differ in length, so each node gains the mean of those below.
		below := b.codes[level-1]
		mean := nn.Means(b.g, below.memory, below.lengths)
		vectors = nil
		for _, v := range c.vectors {
			vectors = append(vectors, nn.Add(b.g, v, mean))
		}
	}
	c.memory = nn.Stack(b.g, vectors)
	c.lengths, _ = runs(c.mean.Rows, len(vectors))
}
