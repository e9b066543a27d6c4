package similar

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

const (
	// encoderRate is that of a pretrained encoder, as a share of the head's.
	encoderRate = 0.05
	// The first three are the paper's. The rest are SWCC's (Gao and others, 2022).
	predicateDropout, temperature, frameWeight = 0.7, 0.1, 0.1
	swccTemperature, clusterWeight, prototypes = 0.3, 0.1, 10
	// blankShare is that of the events that lose a subject or an object, as many in real text have.
	blankShare = 0.1

	decoderWidth = 128
)

// An Objective says which losses to learn from.
type Objective struct {
	// SWCC takes that model's: contrast with clustering, and masked words in place of the language model.
	SWCC               bool
	Contrast, Language bool
}

// An Example is an event, with the ids of its frame and of its parts' words. A rare one is zero.
type Example struct {
	Event
	Frame int
	Words [3]int
}

// A Learner trains a model.
type Learner struct {
	*Model
	Objective
	// kept counts the model's own parameters. Those after them are only for training.
	kept int

	words      nn.Tied
	start      nn.Linear
	decoder    nn.GRU
	prototypes *nn.Param
}

// NewLearner gives a model's head its first weights. Counts has that of each word.
func NewLearner(m *Model, o Objective, seed uint64, counts []float32) *Learner {
	l, ps := &Learner{Model: m, Objective: o, kept: len(m.Params.All)}, &m.Params
	if l.words = ps.Tied("words", len(counts), decoderWidth, 0.1); o.SWCC {
		l.start, l.prototypes = ps.Linear("unmask", m.Encoder.Width, decoderWidth), ps.Table("prototypes", prototypes, vectorWidth, 1)
	} else {
		l.start, l.decoder = ps.Linear("start", vectorWidth, decoderWidth), ps.GRU("decoder", decoderWidth, decoderWidth)
	}
	ps.Init(seed)
	f32.Log(l.words.Bias.Data, counts)
	return l
}

// Tensors returns those to store.
func (l *Learner) Tensors() []nn.Tensor { return l.Params.Quantize()[:l.kept] }

// Losses returns those of one shard. Events i and i+n/2 of its n were told together.
func (l *Learner) Losses(g *nn.Graph, examples []Example) (losses []nn.Value) {
	events := make([]Event, len(examples))
	for i, e := range examples {
		if events[i] = e.Event; g.Rand().Float32() < blankShare {
			events[i][2*g.Rand().IntN(2)] = ""
		}
	}
	weight := 1 / float32(nn.Shards*len(examples))
	if l.SWCC {
		if l.Contrast {
			losses = l.swcc(g, l.read(g, events), weight)
		}
		if l.Language {
			losses = append(losses, l.unmask(g, examples[:len(examples)/2], 2*weight))
		}
		return losses
	}
	parts := l.read(g, events)
	parts[Predicate] = nn.Dropout(g, parts[Predicate], predicateDropout)
	vectors, frames := l.head(g, parts)
	if l.Contrast {
		losses = append(losses, contrast(g, vectors, vectors, len(examples)/2, temperature, weight))
	}
	if l.Language {
		choices := make([]nn.Choice, len(examples))
		for i, e := range examples {
			choices[i] = nn.RowChoice(frames, i, e.Frame)
		}
		losses = append(losses, nn.CrossEntropy(g, frames, choices, frameWeight*weight), l.write(g, vectors, examples, weight))
	}
	return losses
}

// read is like the function, but takes no gradient to an annotator's encoder.
func (l *Learner) read(g *nn.Graph, events []Event) (parts [3]nn.Value) {
	if l.Annotator == "" {
		return read(g, l.Reader, events)
	}
	for i := range parts {
		parts[i].Matrix = kernel.New(len(events), l.Encoder.Width)
	}
	for lo := 0; lo < len(events); lo += batchEvents {
		l.graphs.With(func(frozen *nn.Graph) {
			for i, x := range read(frozen, l.Reader, events[lo:min(lo+batchEvents, len(events))]) {
				copy(parts[i].Data[lo*x.Cols:], x.Data)
			}
		})
	}
	for i := range parts {
		parts[i] = g.Input(parts[i].Matrix)
	}
	return parts
}

// contrast is InfoNCE: row i of a must pick row i+shift of b.
func contrast(g *nn.Graph, a, b nn.Value, shift int, temperature, weight float32) nn.Value {
	scores, choices := nn.Cosines(g, a, b, 1/temperature), make([]nn.Choice, a.Rows)
	half := a.Rows / 2
	for i := range choices {
		// The choice is within one half, which leaves out the event itself or its partner.
		right := (i + shift) % a.Rows
		choices[i] = nn.Choice{Start: i*b.Rows + right/half*half, N: half, Right: []int{right % half}}
	}
	return nn.CrossEntropy(g, scores, choices, weight)
}

// write is the language model. It writes the event that was told with each, since
// writing the event itself would teach the vector to keep its words.
func (l *Learner) write(g *nn.Graph, vectors nn.Value, examples []Example, weight float32) nn.Value {
	var inputs, written []int
	for i := range examples {
		w := examples[(i+len(examples)/2)%len(examples)].Words
		inputs, written = append(inputs, 0, w[Predicate], w[0]), append(written, w[Predicate], w[0], w[2])
	}
	x := l.decoder.Apply(g, nn.Embed(g, l.words.Table, nn.Rows(inputs)), slices.Repeat([]int{3}, len(examples)), nn.Tanh(g, l.start.Apply(g, vectors)))
	return l.guess(g, x, written, weight/3)
}

func (l *Learner) guess(g *nn.Graph, x nn.Value, words []int, weight float32) nn.Value {
	scores, choices := l.words.Scores(g, x, x, nil), make([]nn.Choice, len(words))
	for row, word := range words {
		choices[row] = nn.RowChoice(scores, row, word)
	}
	return nn.CrossEntropy(g, scores, choices, weight)
}

// unmask hides one part of each event, and guesses its word.
func (l *Learner) unmask(g *nn.Graph, examples []Example, weight float32) nn.Value {
	var events []Event
	var rows, hidden []int
	for i, e := range examples {
		part := g.Rand().IntN(len(e.Event))
		e.Event[part] = "_"
		events, rows, hidden = append(events, e.Event), append(rows, i*len(e.Event)+part), append(hidden, e.Words[part])
	}
	parts := l.read(g, events)
	return l.guess(g, l.start.Apply(g, nn.Pool(g, nn.Stack(g, parts[:]), nn.Rows(rows))), hidden, weight)
}

// swcc pulls an event toward its partner and toward itself under other dropout, and has each view predict the other's cluster.
func (l *Learner) swcc(g *nn.Graph, parts [3]nn.Value, weight float32) []nn.Value {
	all := make([]int, prototypes)
	for i := range all {
		all[i] = i
	}
	var views, clusters [2]nn.Value
	for i := range views {
		views[i], _ = l.head(g, [3]nn.Value{nn.Dropout(g, parts[0], 0.1), nn.Dropout(g, parts[1], 0.1), nn.Dropout(g, parts[2], 0.1)})
		clusters[i] = nn.Cosines(g, views[i], nn.Embed(g, l.prototypes, nn.Rows(all)), 1/swccTemperature)
	}
	return []nn.Value{
		contrast(g, views[0], views[1], 0, swccTemperature, weight/2), contrast(g, views[0], views[1], views[0].Rows/2, swccTemperature, weight),
		nn.Match(g, clusters[0], balance(clusters[1].Matrix), clusterWeight*weight), nn.Match(g, clusters[1], balance(clusters[0].Matrix), clusterWeight*weight),
	}
}

// balance assigns rows to clusters of equal size, by Sinkhorn's method.
func balance(scores nn.Matrix) nn.Matrix {
	const rounds, sharpness = 3, 6
	q := kernel.New(scores.Rows, scores.Cols)
	for at, s := range scores.Data {
		q.Data[at] = float32(math.Exp(sharpness * float64(s)))
	}
	for range rounds {
		sizes := make([]float32, q.Cols)
		addRows(sizes, q)
		for i := range q.Rows {
			f32.Div(q.Row(i), q.Row(i), sizes)
			f32.Scale(q.Row(i), q.Row(i), 1/f32.Sum(q.Row(i)))
		}
	}
	return q
}
