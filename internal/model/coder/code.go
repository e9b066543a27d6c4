package coder

import (
	"iter"
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// An Event is a word that tells of some kind of news.
type Event struct {
	Word int
	Kind string
	// Cast has the word that plays each part, or -1 where the sentence has none.
	Cast [Parts]int

	// chance is the chance that the kind is right.
	chance float32
}

// A Coding reads one sentence. It is for one goroutine, and Kinds must be called before Modality.
type Coding struct {
	model *Model
	*reading
	// states has a row for each word.
	states nn.Matrix
	// modal has the chance of each modality, for the words that have been weighed.
	modal [][]float32
	// kinds has the kind that each word was weighed as.
	kinds []string
}

// Code yields the index and the coding of each of some sentences, which have their tags, their trees, and their
// predicates with the heads of their arguments. A sentence's result does not depend on the others.
func (m *Model) Code(sentences []*parse.Sentence) iter.Seq2[int, Coding] {
	// A recurrent layer is several times as fast on a dozen sentences as on one.
	const batch = 16
	return func(yield func(int, Coding) bool) {
		for first := 0; first < len(sentences); first += batch {
			var codings []Coding
			for _, s := range sentences[first:min(first+batch, len(sentences))] {
				n := len(s.Words)
				c := Coding{model: m, reading: m.read(s), modal: make([][]float32, n), kinds: make([]string, n)}
				codings = append(codings, c)
			}
			m.graphs.With(func(g *nn.Graph) { m.setStates(g, codings) })
			for i, c := range codings {
				if !yield(first+i, c) {
					return
				}
			}
		}
	}
}

// Lean returns the coding without its states, which are most of its memory. It gives the same answers,
// but reads the sentence again for each new one.
func (c Coding) Lean() Coding {
	c.states = nn.Matrix{}
	return c
}

func (m *Model) setStates(g *nn.Graph, codings []Coding) {
	var lengths []int
	count := 0
	for _, c := range codings {
		lengths = append(lengths, len(c.Words))
		count += len(c.Words)
	}
	words := make([]view, 0, count)
	for _, c := range codings {
		words = c.appendWordViews(words)
	}
	states := g.Read(m.states(g, words, lengths))
	// The graph's memory is about to be used again.
	states.Data = slices.Clone(states.Data)
	row := 0
	for i, length := range lengths {
		codings[i].states = states.View(row, 0, length, states.Cols)
		row += length
	}
}

// chances returns a row for each view, with the chance of each of a scorer's outputs.
func (c Coding) chances(scorer int, views []view) [][]float32 {
	rows := c.scores(scorer, views)
	for _, row := range rows {
		nn.Softmax(row, row)
	}
	return rows
}

func (c Coding) scores(scorer int, views []view) [][]float32 {
	if len(views) == 0 {
		return nil
	}
	if c.states.Rows == 0 {
		again := []Coding{c}
		c.model.graphs.With(func(g *nn.Graph) { c.model.setStates(g, again) })
		c = again[0]
	}
	rows := make([][]float32, len(views))
	c.model.graphs.With(func(g *nn.Graph) {
		for _, output := range c.model.score(g, scorer, views, g.Input(c.states), make([]int, len(views))) {
			scores := g.Read(output)
			for i := range rows {
				rows[i] = append(rows[i], scores.Row(i)...)
			}
		}
	})
	return rows
}

func argmax(values []float32) int { return slices.Index(values, slices.Max(values)) }
