package shem

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// As in the paper, a node averages so many Gumbel-softmax samples, drawn at this temperature.
const (
	samples     = 2
	temperature = 0.5
)

// injection is what guidance adds to a frame's score.
const injection = 16

// The vectors of words are small, since they also score outputs. A GRU would
// barely tell them apart, so it reads them multiplied by a gain.
const (
	wordScale = 0.1
	inputGain = 5
)

// A batch is some windows, with what the layers have made of them.
type batch struct {
	*Model
	g *nn.Graph
	// encodings has an encoding for each level that has read the windows.
	encodings []encoding
	// unguided leaves out the injection of parents into the compression layers.
	unguided bool

	// The remaining fields are only for training. Lessons has a lesson for each window.
	lessons []lesson
	// weight is the weight of one window's loss.
	weight float32
	losses []nn.Value
}

// An encoding is what one layer makes of the windows of a batch.
type encoding struct {
	// mean has, for each window, the mean of the encoder's states.
	mean nn.Value
	// choices has each node's distribution over frames, with a row for each window. It is empty in HAQAE.
	choices []nn.Value
	// vectors has each node's vector, with a row for each window.
	vectors []nn.Value
	// memory has the vectors that the decoder attends to, in a run for each window.
	memory nn.Value
	// lengths has the length of each run of memory.
	lengths []int
}

// encode has the lowest layers read some windows, each of up to WindowEvents events.
func (b *batch) encode(windows [][]Event, layers int) {
	g := b.g
	words, wordLengths := b.embedWindows(windows)
	for level, l := range b.layers[:layers] {
		x, lengths := words, wordLengths
		if level > baseLevel && !b.Config.Lexical {
			below := b.encodings[level-1].vectors
			x = l.lift.Apply(g, nn.Stack(g, below))
			lengths = equalRuns(len(windows), len(below))
		}
		for _, gru := range l.encoder {
			x = gru.apply(g, x, lengths)
		}

		e := encoding{mean: nn.Means(g, x, lengths)}
		if b.Config.Codes > 0 {
			b.chainCodes(&e, l, x, rangesOf(lengths))
		} else {
			b.chainFrames(&e, level, x, rangesOf(lengths))
		}
		b.setMemory(&e, level)
		b.encodings = append(b.encodings, e)
	}
}

// equalRuns returns the lengths of n runs of one length.
func equalRuns(n, length int) []int { return slices.Repeat([]int{length}, n) }

// embedWindows returns a row for each word of some windows, and the number of rows in each window.
func (b *batch) embedWindows(windows [][]Event) (words nn.Value, lengths []int) {
	var bags nn.Bags
	lengths = make([]int, len(windows))
	for i, events := range windows {
		if len(events) == 0 {
			// A GRU must read something.
			putWord(&bags, null, lemmaSlot)
			lengths[i] = 1
			continue
		}
		for n, e := range events {
			for slot, word := range e.words {
				if slot == lemmaSlot && e.opens {
					bags.Add(opensMark, inputGain)
				}
				bags.Add(eventMarks+n, inputGain)
				putWord(&bags, word, slot)
			}
		}
		lengths[i] = Slots * len(events)
	}
	return nn.Embed(b.g, b.words.Table, &bags), lengths
}

// putWord adds a word and the mark of a slot to the open bag, and closes the bag.
func putWord(bags *nn.Bags, word int32, slot int) {
	bags.Add(int(word), inputGain)
	bags.Add(slotMarks+slot, inputGain)
	bags.Put()
}

// chainFrames draws the frame of each node of a layer, given the frame of the node before it.
func (b *batch) chainFrames(e *encoding, level int, states nn.Value, ranges []nn.Range) {
	g := b.g
	l := b.layers[level]
	// The layer below guides a compression layer. Only the frames that training observes guide the base layer.
	var guide nn.Matrix
	if level > baseLevel && !b.unguided {
		guide = b.parentGuide(b.encodings[level-1])
	}
	parent := e.mean
	for i, n := range l.nodes {
		query := n.query.Apply(g, parent)
		scores := n.out.Apply(g, attend(g, query, states, ranges))
		if g.Training() {
			b.supervise(level, i, scores)
			if level == baseLevel {
				guide = b.observedGuide(i)
			}
		}
		choice := b.choose(scores, guide)
		parent = l.frames.Apply(g, choice)
		e.choices = append(e.choices, choice)
		e.vectors = append(e.vectors, parent)
	}
}

// choose adds a guide, which may be empty, to a node's scores. In training it returns a mean of Gumbel-softmax
// samples. Otherwise it returns the distribution that they are drawn from, so that a result can be repeated.
func (b *batch) choose(scores nn.Value, guide nn.Matrix) nn.Value {
	g := b.g
	if guide.Rows > 0 {
		scores = nn.Add(g, scores, g.Input(guide))
	}
	if !g.Training() {
		return nn.Soften(g, scores)
	}

	// Each row of scores is copied once for each sample, and each copy gets its own noise.
	var copies nn.Bags
	noise := kernel.New(samples*scores.Rows, scores.Cols)
	strip := gumbelStrip()
	for i := range noise.Rows {
		copies.Add(i/samples, 1/temperature)
		copies.Put()
		start := g.Rand().IntN(len(strip) - noise.Cols)
		f32.Scale(noise.Row(i), strip[start:][:noise.Cols], 1/temperature)
	}
	noisy := nn.Add(g, nn.Pool(g, scores, &copies), g.Input(noise))
	return nn.Means(g, nn.Soften(g, noisy), equalRuns(scores.Rows, samples))
}

// gumbelStrip returns a fixed strip of Gumbel noise. A row of scores takes a
// stretch of the strip from a random place, which saves most of the draws.
var gumbelStrip = sync.OnceValue(func() []float32 {
	r := rand.New(rand.NewPCG(1, 1))
	strip := make([]float32, 1<<18)
	for i := range strip {
		strip[i] = float32(-math.Log(r.ExpFloat64()))
	}
	return strip
})

// parentGuide returns what to add to the scores of a compression layer. It injects
// the frames that the layer below inferred, and the parents of each frame. Training
// takes one of a frame's parents at random. Otherwise they share one count.
func (b *batch) parentGuide(below encoding) nn.Matrix {
	choices := b.fetchChoices(below)
	guide := kernel.New(below.mean.Rows, len(b.Frames))
	for row := range guide.Rows {
		// The row first counts the frames, and then has their injections.
		counts := guide.Row(row)
		for _, choice := range choices {
			frame := f32.MaxIdx(choice.Row(row))
			parents := b.Frames[frame].Parents
			if len(parents) == 0 {
				parents = []int32{NoFrame}
			} else if b.g.Training() {
				drawn := b.g.Rand().IntN(len(parents))
				parents = parents[drawn : drawn+1]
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

// fetchChoices waits for the device, and returns each node's distribution over frames.
func (b *batch) fetchChoices(e encoding) (choices []nn.Matrix) {
	for _, choice := range e.choices {
		choices = append(choices, b.g.Fetch(choice))
	}
	b.g.Wait()
	return choices
}

// setMemory sets the memory that a layer's decoder attends to.
func (b *batch) setMemory(e *encoding, level int) {
	vectors := e.vectors
	if level > baseLevel {
		vectors = b.combine(vectors, b.encodings[level-1])
	}
	e.memory = nn.Stack(b.g, vectors)
	e.lengths = equalRuns(e.mean.Rows, len(vectors))
}

// combine returns the vectors of a compression layer, with as much of the layer below as Config.Combine asks for.
func (b *batch) combine(vectors []nn.Value, below encoding) []nn.Value {
	switch b.Config.Combine {
	case Concat:
		return append(slices.Clip(vectors), below.vectors...)
	case Sum:
		// The layers differ in length, so each node gains the mean of the memory below.
		mean := nn.Means(b.g, below.memory, below.lengths)
		var sums []nn.Value
		for _, v := range vectors {
			sums = append(sums, nn.Add(b.g, v, mean))
		}
		return sums
	}
	return vectors
}
