package similar

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A score is a weighted sum of three terms. The cosine of the least alike parts has a weight of 1.
const (
	// vectorWeight is the weight of the cosine of the two events' vectors.
	vectorWeight = 0.3
	// agreedWeight is the weight of the mean cosine of the parts.
	agreedWeight = 0.3
	// looseSynonym is the cosine of a loose synonym. In the mean, the very same word counts for no more.
	looseSynonym = 0.3
	// perfectSum is the sum for an event and itself.
	perfectSum = 1 + agreedWeight*looseSynonym + vectorWeight

	// unsaidScale scales the cosine of the least alike parts for each part that the query has
	// and the event lacks, so that "the city was seized" ranks with loose synonyms.
	unsaidScale = 0.3
)

// normalize scales v to a length of one, in place, and returns it.
func normalize(v []float32) []float32 {
	f32.Normalize(v, v)
	return v
}

// Embed returns the mean embedding of some words, out of any context.
func (m *Model) Embed(words []string) []float32 {
	mean := make([]float32, m.Encoder.Width)
	m.graphs.With(func(g *nn.Graph) {
		addMeanRow(mean, m.Reader.Lookup(g, words).Matrix)
	})
	return mean
}

// addMeanRow adds the mean of the rows of x to dst.
func addMeanRow(dst []float32, x kernel.Matrix) {
	for i := range x.Rows {
		f32.AddScaled(dst, 1/float32(x.Rows), x.Row(i))
	}
}

// partVector returns the direction in which the words of a part differ from the mean word.
// The caller must not change the vector.
func (m *Model) partVector(part string) []float32 {
	if v, ok := m.partVectors.Get(part); ok {
		return v
	}
	v := m.Embed(wordsOf(part))
	f32.Sub(v, v, m.Centre)
	m.partVectors.Add(part, normalize(v))
	return v
}

// A Query compares one event with many. It is for one goroutine.
type Query struct {
	model  *Model
	vector []float32
	// parts has the vector of each part, or nil for a part that the query leaves open.
	parts [eventParts][]float32
	// cosines remembers, for each part, its cosine with every text that it has been compared with.
	cosines [eventParts]map[string]float32
}

// Query returns a query for the events that are like e. An empty part of e matches anything.
func (m *Model) Query(e Event) *Query {
	q := &Query{model: m, vector: m.Vectors([]Event{e})[0]}
	for i, part := range e {
		if len(wordsOf(part)) > 0 {
			q.parts[i] = m.partVector(part)
			q.cosines[i] = map[string]float32{}
		}
	}
	return q
}

// cosines has the cosine of each part of an event with that part of a query.
type cosines [eventParts]float32

// These stand in for the cosine of a part that cannot be compared. They are less than any cosine.
const (
	// unsaid is a part that the event lacks.
	unsaid = -2
	// unasked is a part that the event has and the query leaves open.
	unasked = -3
)

// cosine compares a text with a part of the query.
func (q *Query) cosine(part int, text string) float32 {
	if text == "" {
		return unsaid
	}
	if q.parts[part] == nil {
		return unasked
	}
	cosine, ok := q.cosines[part][text]
	if !ok {
		cosine = f32.DotProduct(q.parts[part], q.model.partVector(text))
		q.cosines[part][text] = cosine
	}
	return cosine
}

// Parts scores an event by its words alone, which is far quicker than by its
// vector. The score is mostly the cosine of the parts that are least alike.
func (q *Query) Parts(e Event) float64 {
	var c cosines
	for i, part := range e {
		c[i] = q.cosine(i, part)
	}
	return q.byParts(c)
}

func (q *Query) byParts(c cosines) float64 {
	weakest := float32(1)
	scale := float32(1)
	var agreed, asked float32
	for i, cosine := range c {
		if q.parts[i] == nil {
			continue
		}
		asked++
		if cosine == unsaid {
			scale *= unsaidScale
			continue
		}
		weakest = min(weakest, cosine)
		agreed += min(cosine, looseSynonym)
	}
	return float64(scale*weakest + agreedWeight*agreed/asked)
}

// The cosine of two events' vectors is guessed from their parts, up to a constant.
const (
	// guessPerCosine is the weight of the cosine of each part.
	guessPerCosine = 0.1
	// guessPerUnasked is what each part that the query does not ask for takes away.
	guessPerUnasked = 0.03
)

// promise returns the sum that an event is expected to score, with a guess in place of the cosine of its vector.
func (q *Query) promise(c cosines) float64 {
	var guess float64
	for i, cosine := range c {
		switch {
		case cosine == unasked:
			guess -= guessPerUnasked
		case cosine != unsaid && q.parts[i] != nil:
			guess += guessPerCosine * float64(cosine)
		}
	}
	return q.byParts(c) + vectorWeight*guess
}

// Scores returns how alike each event is to the query. No score is above 1.
func (q *Query) Scores(events []Event) (scores []float64) {
	for i, vector := range q.model.Vectors(events) {
		cosine := float64(f32.DotProduct(q.vector, vector))
		sum := q.Parts(events[i]) + vectorWeight*cosine
		scores = append(scores, sum/perfectSum)
	}
	return scores
}
