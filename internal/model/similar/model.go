// Package similar says how alike two events are.
//
// An event's vector comes from a transformer and a small head, trained as in
// section 5.4 of Roy Dipta, Rezaee and Ferraro (2023). The vector tells what kind of
// story the event belongs in. But the vectors of two events stay near each other when
// the events share two of their three words, so the score also asks that their least
// alike parts agree.
//
// Vectors are slow to compute, so a Search shortlists events by their parts alone, and
// gives vectors only to the shortlist. A Search reads every document. An Index lists
// stored events by their parts, so that Model.Lookup makes its shortlist from a few of them.
//
// Every vector that Model.Vectors and Untuned return has a length of one, so a dot
// product is a cosine. A head that sits on an annotator's encoder opens only with that
// annotator or with one that keeps its vectors, and training never changes the encoder.
package similar

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/nn"
)

// Kind is the kind of the model's bundle.
const Kind = "similarity"

// An Event has three parts: the words of its subject, of its predicate and of its object.
// The subject and the object may be empty.
type Event [eventParts]string

// Predicate is the place of the predicate in an Event.
const Predicate = 1

const (
	subjectPart = 0
	objectPart  = 2
	eventParts  = 3
)

// placeholder stands for a part whose words are missing or hidden.
const placeholder = "_"

// These are the widths of the head's layers.
const (
	hiddenWidth = 512
	frameWidth  = 64
	vectorWidth = 64
)

// Meta is all of a model but its weights.
type Meta struct {
	// Annotator names the annotator whose encoder the head sits on. If it is empty, the model has its own encoder.
	Annotator string           `msgpack:"annotator"`
	Encoder   nn.EncoderConfig `msgpack:"encoder"`
	// Pieces is the vocabulary of the model's own encoder.
	Pieces []string `msgpack:"pieces"`
	// Frames is the number of values of the latent frame, or zero if the model has no latent frame.
	Frames int `msgpack:"frames"`
	// Centre is the mean embedding of a word.
	Centre []float32 `msgpack:"centre"`
}

// A Model is an encoder and a head. It is safe for concurrent use.
type Model struct {
	Name string
	Meta
	Params nn.Params
	Reader *annotator.Reader

	// first and second are the head's hidden layers, and out gives the event's vector.
	first, second, out nn.Linear
	// node scores the values of the latent frame, and frames turns their distribution into a vector.
	node, frames nn.Linear

	graphs nn.Graphs
	// partVectors remembers the vectors of parts, since every search compares its query with thousands of them.
	partVectors *lru.Cache[string, []float32]
}

// New returns a model whose parameters have no values yet. Reader is the reader of
// the annotator that meta names. If it is nil, the model declares its own encoder.
func New(meta Meta, reader *annotator.Reader) (*Model, error) {
	if meta.Frames < 0 || len(meta.Centre) != meta.Encoder.Width {
		return nil, errors.New("the model's sizes do not match")
	}
	const mostPartVectors = 24_000
	partVectors, err := lru.New[string, []float32](mostPartVectors)
	if err != nil {
		return nil, err
	}
	m := &Model{Meta: meta, Reader: reader, partVectors: partVectors}
	if reader == nil {
		own, err := annotator.NewReader(&m.Params, meta.Encoder, meta.Pieces)
		if err != nil {
			return nil, err
		}
		m.Reader = own
		// The only parameters so far are the encoder's.
		for _, p := range m.Params.All {
			p.Rate = encoderRate
		}
	}
	m.declareHead()
	return m, nil
}

func (m *Model) declareHead() {
	ps := &m.Params
	m.first = ps.Linear("first", eventParts*m.Encoder.Width, hiddenWidth)
	m.second = ps.Linear("second", hiddenWidth, hiddenWidth)
	width := hiddenWidth
	if m.Frames > 0 {
		m.node = ps.Linear("node", hiddenWidth, m.Frames)
		m.frames = ps.Linear("frames", m.Frames, frameWidth)
		width += frameWidth
	}
	m.out = ps.Linear("out", width, vectorWidth)
}

// Open returns the model in a bundle. If the model is a head on an annotator, Open calls base for the annotator.
func Open(b *bundle.Bundle, base func() (*annotator.Model, error)) (*Model, error) {
	var meta Meta
	if err := b.Open(Kind, &meta); err != nil {
		return nil, err
	}
	var reader *annotator.Reader
	if meta.Annotator != "" {
		a, err := base()
		if err != nil {
			return nil, err
		}
		if a.Space() != meta.Annotator {
			return nil, fmt.Errorf("it is a head on %s, and not on %s; "+
				`name that annotator, or run "ensue train similarity" with this one`, meta.Annotator, a.Name)
		}
		reader = a.Reader
	}
	m, err := New(meta, reader)
	if err != nil {
		return nil, err
	}
	m.Name = b.Name
	return m, m.Params.Import(b.Tensors)
}

// mostWords is how many words of a part are read. A head word or a name is shorter.
const mostWords = 8

// wordsOf returns the first words of a part, in lower case. It splits only at spaces, and
// not as text.Terms does, because the encoder reads punctuation and the placeholder too.
func wordsOf(part string) []string {
	words := strings.Fields(strings.ToLower(part))
	return words[:min(len(words), mostWords)]
}

// encodeParts reads each event as a sentence. For each part it returns a row for each
// event: the mean of the encoder's outputs for the part's words, or zeros if the part is empty.
func encodeParts(g *nn.Graph, r *annotator.Reader, events []Event) (parts [eventParts]nn.Value) {
	var sentences []*parse.Sentence
	var bags [eventParts]nn.Bags
	row := 0
	for _, e := range events {
		s := new(parse.Sentence)
		// The encoder gives a row for a sentence's root before the rows of its words.
		row++
		for i, part := range e {
			words := wordsOf(part)
			for _, word := range words {
				s.Words = append(s.Words, parse.Word{Text: word})
				bags[i].Add(row, 1/float32(len(words)))
				row++
			}
			bags[i].Put()
		}
		sentences = append(sentences, s)
	}
	x := r.Encode(g, sentences)
	for i := range parts {
		parts[i] = nn.Pool(g, x, &bags[i])
	}
	return parts
}

// head returns the vectors of some events, and the scores of their latent frames.
func (m *Model) head(g *nn.Graph, parts [eventParts]nn.Value) (vectors, frames nn.Value) {
	x := nn.Join(g, parts[:]...)
	x = nn.GELU(g, m.first.Apply(g, x))
	x = nn.GELU(g, m.second.Apply(g, x))
	if m.Frames > 0 {
		frames = m.node.Apply(g, x)
		frameVectors := m.frames.Apply(g, nn.Soften(g, frames))
		x = nn.Join(g, x, frameVectors)
	}
	return m.out.Apply(g, x), frames
}

// Vectors returns the vector of each event, with a length of one.
func (m *Model) Vectors(events []Event) [][]float32 {
	return unitVectors(&m.graphs, events, func(g *nn.Graph, batch []Event) nn.Value {
		vectors, _ := m.head(g, encodeParts(g, m.Reader, batch))
		return vectors
	})
}

// Untuned returns the mean of a reader's outputs for each event, with a length of one.
func Untuned(r *annotator.Reader, events []Event) [][]float32 {
	return unitVectors(new(nn.Graphs), events, func(g *nn.Graph, batch []Event) nn.Value {
		parts := encodeParts(g, r, batch)
		return nn.Add(g, parts[subjectPart], nn.Add(g, parts[Predicate], parts[objectPart]))
	})
}

// batchEvents is the number of events that fill about one batch of a graph.
const batchEvents = 24

// unitVectors runs forward on one batch of events after another. It returns a
// copy of each event's row, scaled to a length of one.
func unitVectors(graphs *nn.Graphs, events []Event, forward func(*nn.Graph, []Event) nn.Value) (vectors [][]float32) {
	for batch := range slices.Chunk(events, batchEvents) {
		graphs.With(func(g *nn.Graph) {
			x := forward(g, batch)
			for i := range batch {
				vectors = append(vectors, normalize(slices.Clone(x.Row(i))))
			}
		})
	}
	return vectors
}
