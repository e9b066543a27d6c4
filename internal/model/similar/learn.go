package similar

import (
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// These settings are the paper's.
const (
	predicateDropout = 0.7
	temperature      = 0.1
	frameWeight      = 0.1
)

const (
	// encoderRate is the learning rate of a pretrained encoder, as a share of the head's rate.
	encoderRate = 0.05
	// blankShare is the share of events that lose their subject or their object, as many in real text lack one.
	blankShare = 0.1
	// decoderWidth is the width of the language model's words and state.
	decoderWidth = 128
)

// An Objective says which losses to learn from.
type Objective struct {
	// SWCC takes the losses of that model (Gao and others, 2022): it adds clustering
	// to the contrast, and guesses masked words in place of the language model.
	SWCC bool
	// Contrast and Language turn on the contrastive loss and the loss on words.
	Contrast, Language bool
}

// An Example is an event, with the ids of its frame and of its parts' words. A rare frame or word has the id zero.
type Example struct {
	Event
	Frame int
	Words [eventParts]int
}

// A Learner trains a model.
type Learner struct {
	*Model
	Objective
	// kept counts the model's own parameters. The parameters after them are only for training.
	kept int

	words nn.Tied
	// start gives the decoder its first state. In SWCC, which has no decoder, it gives the vector that scores words.
	start   nn.Linear
	decoder nn.GRU
	// prototypes has a vector for each of SWCC's clusters.
	prototypes *nn.Param
}

// NewLearner gives a model's head its first weights. Counts has how often each word occurs, by its id.
func NewLearner(m *Model, o Objective, seed uint64, counts []float32) *Learner {
	l := &Learner{Model: m, Objective: o, kept: len(m.Params.All)}
	ps := &m.Params
	l.words = ps.Tied("words", len(counts), decoderWidth, 0.1)
	if o.SWCC {
		l.start = ps.Linear("unmask", m.Encoder.Width, decoderWidth)
		l.prototypes = ps.Table("prototypes", clusterCount, vectorWidth, 1)
	} else {
		l.start = ps.Linear("start", vectorWidth, decoderWidth)
		l.decoder = ps.GRU("decoder", decoderWidth, decoderWidth)
	}
	ps.Init(seed)
	f32.Log(l.words.Bias.Data, counts)
	return l
}

// Tensors returns the tensors to store, without the layers that only training uses.
func (l *Learner) Tensors() []nn.Tensor { return l.Params.Quantize()[:l.kept] }

// Losses returns the losses of one shard. Of its n examples, i and i+n/2 are partners: a text told them together.
func (l *Learner) Losses(g *nn.Graph, examples []Example) []nn.Value {
	events := blankSome(g, examples)
	weight := 1 / float32(nn.Shards*len(examples))
	if l.SWCC {
		return l.swccLosses(g, examples, events, weight)
	}
	return l.paperLosses(g, examples, events, weight)
}

// blankSome returns the events of some examples, a share of which lose their subject or their object.
func blankSome(g *nn.Graph, examples []Example) []Event {
	arguments := [...]int{subjectPart, objectPart}
	events := make([]Event, len(examples))
	for i, e := range examples {
		events[i] = e.Event
		if g.Rand().Float32() < blankShare {
			part := arguments[g.Rand().IntN(len(arguments))]
			events[i][part] = ""
		}
	}
	return events
}

// paperLosses returns the losses of the paper. Events has what the encoder reads of each example.
func (l *Learner) paperLosses(g *nn.Graph, examples []Example, events []Event, weight float32) (losses []nn.Value) {
	parts := l.encode(g, events)
	parts[Predicate] = nn.Dropout(g, parts[Predicate], predicateDropout)
	vectors, frames := l.head(g, parts)
	if l.Contrast {
		losses = append(losses, contrastLoss(g, vectors, vectors, len(examples)/2, temperature, weight))
	}
	if l.Language {
		choices := make([]nn.Choice, len(examples))
		for i, e := range examples {
			choices[i] = nn.RowChoice(frames, i, e.Frame)
		}
		frameLoss := nn.CrossEntropy(g, frames, choices, frameWeight*weight)
		languageLoss := l.languageLoss(g, vectors, examples, weight)
		losses = append(losses, frameLoss, languageLoss)
	}
	return losses
}

// encode is like encodeParts, but passes no gradient to an encoder that belongs to an annotator.
func (l *Learner) encode(g *nn.Graph, events []Event) (parts [eventParts]nn.Value) {
	if l.Annotator == "" {
		return encodeParts(g, l.Reader, events)
	}
	// The encoder runs on graphs that do not train, and g takes its outputs as inputs.
	var outputs [eventParts]nn.Matrix
	for i := range outputs {
		outputs[i] = kernel.New(len(events), l.Encoder.Width)
	}
	for lo := 0; lo < len(events); lo += batchEvents {
		batch := events[lo:min(lo+batchEvents, len(events))]
		l.graphs.With(func(frozen *nn.Graph) {
			for i, x := range encodeParts(frozen, l.Reader, batch) {
				copy(outputs[i].Data[lo*x.Cols:], x.Data)
			}
		})
	}
	for i := range parts {
		parts[i] = g.Input(outputs[i])
	}
	return parts
}

// contrastLoss is InfoNCE: row i of a must pick row i+shift of b, wrapping round at the end.
func contrastLoss(g *nn.Graph, a, b nn.Value, shift int, temperature, weight float32) nn.Value {
	scores := nn.Cosines(g, a, b, 1/temperature)
	choices := make([]nn.Choice, a.Rows)
	half := a.Rows / 2
	for i := range choices {
		// The choice is within the half that has the right row, which leaves out the event itself or its partner.
		right := (i + shift) % a.Rows
		halfStart := right / half * half
		choices[i] = nn.Choice{Start: i*b.Rows + halfStart, N: half, Right: []int{right - halfStart}}
	}
	return nn.CrossEntropy(g, scores, choices, weight)
}

// languageLoss has the decoder write the partner of each event from the event's vector.
// Writing the event itself would teach the vector to keep its words.
func (l *Learner) languageLoss(g *nn.Graph, vectors nn.Value, examples []Example, weight float32) nn.Value {
	// The decoder writes the predicate first. At each step it reads the word
	// that it last wrote, and at the first step the word with this id.
	const opener = 0
	var read, written []int
	for i := range examples {
		partner := examples[(i+len(examples)/2)%len(examples)].Words
		read = append(read, opener, partner[Predicate], partner[subjectPart])
		written = append(written, partner[Predicate], partner[subjectPart], partner[objectPart])
	}
	x := nn.Embed(g, l.words.Table, nn.Rows(read))
	lengths := slices.Repeat([]int{eventParts}, len(examples))
	start := nn.Tanh(g, l.start.Apply(g, vectors))
	states := l.decoder.Apply(g, x, lengths, start)
	return l.wordLoss(g, states, written, weight/eventParts)
}

// wordLoss returns the loss of guessing a word from each row of x.
func (l *Learner) wordLoss(g *nn.Graph, x nn.Value, words []int, weight float32) nn.Value {
	scores := l.words.Scores(g, x, x, nil)
	choices := make([]nn.Choice, len(words))
	for row, word := range words {
		choices[row] = nn.RowChoice(scores, row, word)
	}
	return nn.CrossEntropy(g, scores, choices, weight)
}
