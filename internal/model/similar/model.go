// Package similar says how alike two events are.
//
// An event's vector comes from a transformer and a small head, trained as in
// section 5.4 of Roy Dipta, Rezaee and Ferraro (2023). It tells what kind of
// story the event belongs in. But one vector stays near another that shares two
// of its three words, so the score also asks that the least alike parts agree.
package similar

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/nn"
)

// Kind is the kind of the model's bundle.
const Kind = "similarity"

// An Event has the words of its subject, predicate and object. Only the predicate must have any.
type Event [3]string

// Predicate is its place in an Event.
const Predicate = 1

// The widths of the head.
const hiddenWidth, frameWidth, vectorWidth = 512, 64, 64

// Meta is all of a model but its weights.
type Meta struct {
	// Annotator names the one whose encoder the head sits on. If it is empty, the model has its own, with these Pieces.
	Annotator string           `msgpack:"annotator"`
	Encoder   nn.EncoderConfig `msgpack:"encoder"`
	Pieces    []string         `msgpack:"pieces"`
	// Frames is the number of values of the latent frame, or zero if there is none.
	Frames int `msgpack:"frames"`
	// Centre is the mean embedding of a word.
	Centre []float32 `msgpack:"centre"`
}

// A Model is safe for concurrent use.
type Model struct {
	Name string
	Meta
	Params nn.Params
	Reader *annotator.Reader

	first, second, node, frames, out nn.Linear
	graphs                           nn.Graphs
}

// New returns a model whose parameters have no values yet. Reader is that of meta.Annotator, or nil.
func New(meta Meta, reader *annotator.Reader) (m *Model, err error) {
	m = &Model{Meta: meta, Reader: reader}
	if meta.Frames < 0 || len(meta.Centre) != meta.Encoder.Width {
		return nil, errors.New("the model's sizes do not match")
	} else if reader == nil {
		if m.Reader, err = annotator.NewReader(&m.Params, meta.Encoder, meta.Pieces); err != nil {
			return nil, err
		}
	}
	for _, p := range m.Params.All {
		p.Rate = encoderRate
	}
	ps, width := &m.Params, hiddenWidth
	m.first, m.second = ps.Linear("first", len(Event{})*meta.Encoder.Width, width), ps.Linear("second", width, width)
	if meta.Frames > 0 {
		m.node, m.frames, width = ps.Linear("node", width, meta.Frames), ps.Linear("frames", meta.Frames, frameWidth), width+frameWidth
	}
	m.out = ps.Linear("out", width, vectorWidth)
	return m, nil
}

// Open returns the model in a bundle. It calls base if it is a head on an annotator.
func Open(b *bundle.Bundle, base func() (*annotator.Model, error)) (*Model, error) {
	var meta Meta
	var reader *annotator.Reader
	if err := b.Open(Kind, &meta); err != nil {
		return nil, err
	} else if meta.Annotator != "" {
		a, err := base()
		if err != nil {
			return nil, err
		} else if reader = a.Reader; a.Name != meta.Annotator {
			return nil, fmt.Errorf(`it is a head on %s, and not on %s; name that annotator, or run "ensue train similarity" with this one`, meta.Annotator, a.Name)
		}
	}
	m, err := New(meta, reader)
	if err != nil {
		return nil, err
	}
	m.Name = b.Name
	return m, m.Params.Import(b.Tensors)
}

// mostWords cuts a part short. A head word or a name is shorter.
const mostWords = 8

func words(part string) []string {
	all := strings.Fields(strings.ToLower(part))
	return all[:min(len(all), mostWords)]
}

// read returns, for each part, a row for each event: the mean of its words in context, or zeros.
func read(g *nn.Graph, r *annotator.Reader, events []Event) (parts [3]nn.Value) {
	var sentences []*parse.Sentence
	var bags [3]nn.Bags
	row := 0
	for _, e := range events {
		s := new(parse.Sentence)
		row++
		for i, part := range e {
			own := words(part)
			for _, w := range own {
				bags[i].Add(row, 1/float32(len(own)))
				s.Words, row = append(s.Words, parse.Word{Text: w}), row+1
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
func (m *Model) head(g *nn.Graph, parts [3]nn.Value) (vectors, frames nn.Value) {
	x := nn.GELU(g, m.second.Apply(g, nn.GELU(g, m.first.Apply(g, nn.Join(g, parts[:]...)))))
	if m.Frames > 0 {
		frames = m.node.Apply(g, x)
		x = nn.Join(g, x, m.frames.Apply(g, nn.Soften(g, frames)))
	}
	return m.out.Apply(g, x), frames
}

// Vectors returns that of each event, with a length of one.
func (m *Model) Vectors(events []Event) [][]float32 {
	return rows(&m.graphs, events, func(g *nn.Graph, events []Event) nn.Value {
		vectors, _ := m.head(g, read(g, m.Reader, events))
		return vectors
	})
}

// Untuned returns the mean of a reader's outputs for each event, with a length of one.
func Untuned(r *annotator.Reader, events []Event) [][]float32 {
	return rows(new(nn.Graphs), events, func(g *nn.Graph, events []Event) nn.Value {
		parts := read(g, r, events)
		return nn.Add(g, parts[0], nn.Add(g, parts[1], parts[2]))
	})
}

// batchEvents fills about one batch of a graph.
const batchEvents = 24

func rows(graphs *nn.Graphs, events []Event, f func(*nn.Graph, []Event) nn.Value) (out [][]float32) {
	for some := range slices.Chunk(events, batchEvents) {
		graphs.With(func(g *nn.Graph) {
			x := f(g, some)
			for i := range some {
				out = append(out, unit(slices.Clone(x.Row(i))))
			}
		})
	}
	return out
}
