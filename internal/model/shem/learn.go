package shem

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// The weights of the losses, beside the mean over a window's words. The first two are the paper's.
const divergenceWeight, frameWeight, topicWeight = 0.1, 0.1, 0.5

// The shares of windows in which the encoder reads only a prefix, or misses one event.
const prefixShare, deletedShare = 0.3, 0.3

// A Learner trains a model.
type Learner struct {
	*Model
	// epsilon is the chance that an event's frame is observed.
	epsilon float32
	// chances has that of each word to be in a sampled softmax, or is nil.
	chances []float32
}

// NewLearner gives a model its first weights. Vectors has a row for each of its
// words, or a nil. The softmax over words is estimated from a sample of about so
// many, or is whole if that is zero.
func NewLearner(m *Model, seed uint64, vectors [][]float32, epsilon float32, sample int) *Learner {
	m.Params.Init(seed)
	for i, v := range vectors {
		if v != nil {
			f32.Scale(m.words.Table.Row(firstWord+i), v, wordScale)
		}
	}
	// The words start at their frequencies, or the decoder would saturate to supply them.
	counts := make([]float32, m.words.Table.Rows)
	for id := range counts {
		counts[id] = m.count(int32(id))
	}
	f32.Log(m.words.Bias.Data, counts)
	for _, l := range m.layers {
		if l.repeats.B.Rate = 4; l.frames.W != nil {
			// One row is read at a time, so it starts as large as an embedding.
			f32.Scale(l.frames.W.Data, l.frames.W.Data, 0.5/f32.StdDev(l.frames.W.Data))
		}
	}
	l := &Learner{Model: m, epsilon: epsilon}
	if sample > 0 {
		for _, n := range counts {
			l.chances = append(l.chances, float32(math.Pow(float64(n), 0.6)))
		}
		f32.Scale(l.chances, l.chances, float32(sample)/f32.Sum(l.chances))
	}
	return l
}

// An Example is a whole window, and the Topic of its story.
type Example struct {
	Events []Event
	Topic  []float32
}

// A lesson is a window, with the events that the encoder reads put first. Each
// base node is for the event in its place, so the last ones predict those that are hidden.
type lesson struct {
	events   []Event
	read     int
	observed [WindowEvents]bool
}

func (l *Learner) lesson(r *rand.Rand, events []Event) lesson {
	out := lesson{events: events, read: WindowEvents}
	if draw, at := r.Float32(), r.IntN(WindowEvents); draw < prefixShare {
		out.read = at
	} else if draw < prefixShare+deletedShare {
		out.events, out.read = slices.Concat(events[:at], events[at+1:], events[at:at+1]), WindowEvents-1
	}
	for i, e := range out.events {
		out.observed[i] = r.Float32() < l.epsilon && e.frame != NoFrame
	}
	return out
}

// Losses returns those of appendix A.3, for one of the shards of a batch.
func (l *Learner) Losses(g *nn.Graph, examples []Example) []nn.Value {
	b := &batch{Model: l.Model, g: g, weight: 1 / float32(nn.Shards*len(examples))}
	var windows [][]Event
	var scripts []script
	topics := kernel.New(len(examples), len(l.Scenarios))
	for i, e := range examples {
		lesson := l.lesson(g.Rand(), e.Events)
		b.lessons, windows = append(b.lessons, lesson), append(windows, lesson.events[:lesson.read])
		scripts = append(scripts, script{i, e.Events, 0, WindowEvents * Slots})
		copy(topics.Row(i), e.Topic)
	}
	b.encode(windows, len(l.layers))
	for level := range l.layers {
		b.reconstruct(b.decode(level, scripts), l.chances)
	}
	if !l.Config.Plain {
		b.losses = append(b.losses, nn.Match(g, b.topics(), topics, topicWeight*b.weight))
	}
	return b.losses
}

func (b *batch) reconstruct(d draft, chances []float32) {
	var scores nn.Value
	column := func(word int32) int32 { return word }
	if chances == nil {
		scores = b.scores(d)
	} else {
		sample := nn.NewSample(b.g.Rand(), chances, d.words)
		scores, column = b.words.Sampled(b.g, sample, d.vectors, d.amounts, d.boosts), func(word int32) int32 { return sample.Places[word] }
	}
	choices := make([]nn.Choice, len(d.words))
	for row, word := range d.words {
		choices[row] = nn.RowChoice(scores, row, int(column(word)))
	}
	b.losses = append(b.losses, nn.CrossEntropy(b.g, scores, choices, b.weight/(WindowEvents*Slots)))
}

// supervise adds the losses of one node's scores, and returns the observed frames to inject.
func (b *batch) supervise(level, node int, scores nn.Value) (guide nn.Matrix) {
	if level == 0 {
		guide = kernel.New(scores.Rows, scores.Cols)
	}
	var free []int
	var choices []nn.Choice
	for row, l := range b.lessons {
		if level > 0 || !l.observed[node] {
			free = append(free, row)
			continue
		}
		frame := int(l.events[node].frame)
		// The frame of a hidden event is learnt, but would give that event away to the decoder.
		if choices = append(choices, nn.RowChoice(scores, row, frame)); node < l.read {
			guide.Row(row)[frame] = injection
		}
	}
	b.losses = append(b.losses, nn.Divergence(b.g, scores, free, divergenceWeight*b.weight))
	if len(choices) > 0 {
		b.losses = append(b.losses, nn.CrossEntropy(b.g, scores, choices, frameWeight*b.weight))
	}
	return guide
}
