// Package likeness is the network that says how likely it is that two runs of news are one story, or one situation.
// It reads only measures of how alike the two are, and knows no word or name, so it holds for news of any year.
package likeness

import (
	"errors"
	"sync"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/nn"
)

// Kind is the kind of the model's bundle.
const Kind = "likeness"

// A Level is what two runs of news may have in common.
type Level int

// The levels, from the narrower to the wider.
const (
	Story Level = iota
	Situation
	Levels
)

// Sizes are the sizes of a model.
type Sizes struct {
	Measures int `msgpack:"measures"`
	Hidden   int `msgpack:"hidden"`
}

// A Model has one hidden layer, and for each level the scores of "apart" and of "together".
// It is safe for concurrent use, once it is trained.
type Model struct {
	Sizes
	Name   string
	Params nn.Params

	hidden nn.Linear
	heads  [Levels]nn.Linear
	graphs nn.Graphs
}

// New returns a model whose parameters have no values yet.
func New(s Sizes) *Model {
	m := &Model{Sizes: s}
	m.hidden = m.Params.Linear("hidden", s.Measures, s.Hidden)
	m.heads[Story] = m.Params.Linear("story", s.Hidden, 2)
	m.heads[Situation] = m.Params.Linear("situation", s.Hidden, 2)
	return m
}

// Open returns the model in a bundle.
func Open(b *bundle.Bundle) (*Model, error) {
	var s Sizes
	if err := b.Open(Kind, &s); err != nil {
		return nil, err
	}
	if s.Measures <= 0 || s.Hidden <= 0 {
		return nil, errors.New("the model has no sizes; make one with ensue train threads")
	}
	m := New(s)
	m.Name = b.Name
	return m, m.Params.Import(b.Tensors)
}

// Bundled returns the model that the binary ships. All callers share it.
var Bundled = sync.OnceValues(func() (*Model, error) { return bundled.Open(Kind, "", Open) })

// Scores returns the two scores of each row of measures.
func (m *Model) Scores(g *nn.Graph, level Level, rows []float32) nn.Value {
	const dropout = 0.1
	x := g.Input(nn.Matrix{Rows: len(rows) / m.Measures, Cols: m.Measures, Stride: m.Measures, Data: rows})
	hidden := nn.GELU(g, m.hidden.Apply(g, nn.Dropout(g, x, dropout/2)))
	return m.heads[level].Apply(g, nn.Dropout(g, hidden, dropout))
}

// Chances returns, for each row of measures, the chance that a document of the one run and a document of the other
// are together at a level. A question has few rows and cannot wait for more, so it is answered on the processor.
func (m *Model) Chances(level Level, rows []float32) []float32 {
	chances := make([]float32, len(rows)/m.Measures)
	m.graphs.With(func(g *nn.Graph) {
		scores := g.Read(m.Scores(g, level, rows))
		for i := range chances {
			row := scores.Row(i)
			nn.Softmax(row, row)
			chances[i] = row[1]
		}
	})
	return chances
}
