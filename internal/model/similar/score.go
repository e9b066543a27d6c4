package similar

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

const (
	// These weigh the vectors' cosine and the mean of the parts', beside one for the weakest part.
	vectorWeight, agreedWeight = 0.3, 0.3
	// near is the cosine of a loose synonym. In the mean, the very same word counts for no more.
	near = 0.3
	// unsaid scales the weakest part of an event that lacks one, so that "the city was seized" ranks with loose synonyms.
	unsaid = 0.3
)

func unit(v []float32) []float32 {
	f32.Normalize(v, v)
	return v
}

// Embed returns the mean embedding of some words, out of any context.
func (m *Model) Embed(words []string) []float32 {
	mean := make([]float32, m.Encoder.Width)
	m.graphs.With(func(g *nn.Graph) { addRows(mean, m.Reader.Lookup(g, words).Matrix) })
	return mean
}

func addRows(mean []float32, x kernel.Matrix) {
	for i := range x.Rows {
		f32.AddScaled(mean, 1/float32(x.Rows), x.Row(i))
	}
}

func (m *Model) part(text string) []float32 {
	v := m.Embed(words(text))
	f32.Sub(v, v, m.Centre)
	return unit(v)
}

// A Query compares one event with many. It is for one goroutine.
type Query struct {
	model  *Model
	vector []float32
	// parts has a nil for one that the query leaves open. known has its cosine with each text that it has met.
	parts [3][]float32
	known [3]map[string]float32
}

// Query returns that of an event.
func (m *Model) Query(e Event) *Query {
	q := &Query{model: m, vector: m.Vectors([]Event{e})[0]}
	for i, part := range e {
		if len(words(part)) > 0 {
			q.parts[i], q.known[i] = m.part(part), map[string]float32{}
		}
	}
	return q
}

// Parts scores an event by its words alone, which is far quicker than by its
// vector. It is mostly the cosine of the parts that are least alike.
func (q *Query) Parts(e Event) float64 {
	weakest, scale, agreed, asked := float32(1), float32(1), float32(0), float32(0)
	for i, part := range e {
		if q.parts[i] == nil {
			continue
		} else if asked++; part == "" {
			scale *= unsaid
			continue
		}
		cosine, ok := q.known[i][part]
		if !ok {
			cosine = f32.DotProduct(q.parts[i], q.model.part(part))
			q.known[i][part] = cosine
		}
		weakest, agreed = min(weakest, cosine), agreed+min(cosine, near)
	}
	return float64(scale*weakest + agreedWeight*agreed/asked)
}

// Scores returns how alike each event is to the query, up to one.
func (q *Query) Scores(events []Event) (scores []float64) {
	for i, v := range q.model.Vectors(events) {
		scores = append(scores, (q.Parts(events[i])+vectorWeight*float64(f32.DotProduct(q.vector, v)))/(1+agreedWeight*near+vectorWeight))
	}
	return scores
}
