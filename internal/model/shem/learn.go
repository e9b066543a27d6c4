package shem

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// These are the weights of the losses. The mean loss over a window's words has a weight of 1.
const (
	// divergenceWeight and frameWeight are the paper's.
	divergenceWeight = 0.1
	frameWeight      = 0.1
	topicWeight      = 0.5
)

const (
	// prefixShare is the share of windows of which the encoder reads only a prefix.
	prefixShare = 0.3
	// deletedShare is the share of windows in which the encoder misses one event.
	deletedShare = 0.3
)

// A Learner trains a model.
type Learner struct {
	*Model
	// epsilon is the chance that an event's frame is observed.
	epsilon float32
	// sampleChances has each word's chance to be in a sampled softmax. It is nil if the softmax is whole.
	sampleChances []float32
}

// NewLearner gives a model its first weights. Vectors has a vector or nil for each of
// the model's words. Epsilon is the chance that an event's frame is observed. The softmax
// over words is estimated from about sample words, or is whole if sample is zero.
func NewLearner(m *Model, seed uint64, vectors [][]float32, epsilon float32, sample int) *Learner {
	m.Params.Init(seed)
	for i, v := range vectors {
		if v != nil {
			f32.Scale(m.words.Table.Row(firstWord+i), v, wordScale)
		}
	}

	// The words start at their frequencies, or the decoder would saturate to supply those frequencies.
	counts := make([]float32, m.words.Table.Rows)
	for id := range counts {
		counts[id] = m.count(int32(id))
	}
	f32.Log(m.words.Bias.Data, counts)

	for _, l := range m.layers {
		l.repeats.B.Rate = 4
		if frames := l.frames.W; frames != nil {
			// One row is read at a time, so each row starts as large as an embedding.
			f32.Scale(frames.Data, frames.Data, 0.5/f32.StdDev(frames.Data))
		}
	}

	l := &Learner{Model: m, epsilon: epsilon}
	if sample > 0 {
		l.sampleChances = samplingChances(counts, sample)
	}
	return l
}

// samplingChances returns each word's chance to be in a sample of some size. It grows slowly with the word's count.
func samplingChances(counts []float32, size int) []float32 {
	chances := make([]float32, len(counts))
	for id, n := range counts {
		chances[id] = float32(math.Pow(float64(n), 0.6))
	}
	f32.Scale(chances, chances, float32(size)/f32.Sum(chances))
	return chances
}

// An Example is a whole window, and the Topic of its story.
type Example struct {
	Events []Event
	Topic  []float32
}

// A lesson is a window, with the events that the encoder reads put first. Each base
// node stands for the event in its place, so the last nodes predict the hidden events.
type lesson struct {
	events []Event
	// read is how many of the events the encoder reads.
	read int
	// observed says which of the events have their frames observed.
	observed [WindowEvents]bool
}

// drawLesson draws which events of a window are hidden, and which frames are observed.
func (l *Learner) drawLesson(r *rand.Rand, events []Event) lesson {
	out := lesson{events: events, read: WindowEvents}
	draw := r.Float32()
	at := r.IntN(WindowEvents)
	switch {
	case draw < prefixShare:
		out.read = at
	case draw < prefixShare+deletedShare:
		out.events = slices.Concat(events[:at], events[at+1:], events[at:at+1])
		out.read = WindowEvents - 1
	}
	for i, e := range out.events {
		out.observed[i] = r.Float32() < l.epsilon && e.frame != NoFrame
	}
	return out
}

// Losses returns the losses of the paper's appendix A.3, for one of the shards of a batch.
func (l *Learner) Losses(g *nn.Graph, examples []Example) []nn.Value {
	b := &batch{Model: l.Model, g: g, weight: 1 / float32(nn.Shards*len(examples))}
	var windows [][]Event
	var scripts []script
	topics := kernel.New(len(examples), len(l.Scenarios))
	for i, e := range examples {
		lesson := l.drawLesson(g.Rand(), e.Events)
		b.lessons = append(b.lessons, lesson)
		windows = append(windows, lesson.events[:lesson.read])
		scripts = append(scripts, script{window: i, events: e.Events, end: windowWords})
		copy(topics.Row(i), e.Topic)
	}

	b.encode(windows, len(l.layers))
	for level := range l.layers {
		b.addLoss(b.wordLoss(b.decode(level, scripts), l.sampleChances))
	}
	if !l.Config.Plain {
		b.addLoss(nn.Match(g, b.topicScores(), topics, topicWeight*b.weight))
	}
	return b.losses
}

func (b *batch) addLoss(loss nn.Value) { b.losses = append(b.losses, loss) }

// wordLoss returns the loss of writing the words of a draft. The softmax is sampled unless sampleChances is nil.
func (b *batch) wordLoss(d draft, sampleChances []float32) nn.Value {
	var scores nn.Value
	choices := make([]nn.Choice, len(d.words))
	if sampleChances == nil {
		scores = b.wordScores(d)
		for row, word := range d.words {
			choices[row] = nn.RowChoice(scores, row, int(word))
		}
	} else {
		sample := nn.NewSample(b.g.Rand(), sampleChances, d.words)
		scores = b.words.Sampled(b.g, sample, d.vectors, d.amounts, d.boosts)
		for row, word := range d.words {
			choices[row] = nn.RowChoice(scores, row, int(sample.Places[word]))
		}
	}
	return nn.CrossEntropy(b.g, scores, choices, b.weight/windowWords)
}

// supervise adds the losses of one node's scores. A node learns its frame in the windows
// where the frame is observed, and is drawn toward the uniform distribution in the others.
func (b *batch) supervise(level, node int, scores nn.Value) {
	var unobserved []int
	var choices []nn.Choice
	for row, l := range b.lessons {
		if level == baseLevel && l.observed[node] {
			choices = append(choices, nn.RowChoice(scores, row, int(l.events[node].frame)))
		} else {
			unobserved = append(unobserved, row)
		}
	}
	b.addLoss(nn.Divergence(b.g, scores, unobserved, divergenceWeight*b.weight))
	if len(choices) > 0 {
		b.addLoss(nn.CrossEntropy(b.g, scores, choices, frameWeight*b.weight))
	}
}

// observedGuide returns what to add to the scores of a base node, to inject the frames that are observed.
func (b *batch) observedGuide(node int) nn.Matrix {
	guide := kernel.New(len(b.lessons), len(b.Frames))
	for row, l := range b.lessons {
		// The frame of a hidden event is learnt, but injecting it would give that event away to the decoder.
		if l.observed[node] && node < l.read {
			guide.Row(row)[l.events[node].frame] = injection
		}
	}
	return guide
}
