package eval

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"ensue/internal/nn"
)

// A feature is one input of a ranker. A ranker leaves out the features above its own level.
type feature struct {
	id    uint32
	level uint8
	value float32
}

const featureBits = 22

// newFeature hashes some strings into the id of a feature.
func newFeature(level uint8, value float64, parts ...string) feature {
	h := fnv.New32a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return feature{id: h.Sum32() % (1 << featureBits), level: level, value: float32(value)}
}

// A ranking has the features of each of some choices, and the index of the right choice.
type ranking struct {
	choices [][]feature
	right   int
}

// A ranker is a linear model with a softmax over choices.
type ranker struct {
	level   uint8
	weights []float32
}

func (r ranker) scores(q ranking) []float64 {
	scores := make([]float64, len(q.choices))
	for i, features := range q.choices {
		for _, f := range features {
			if f.level <= r.level {
				scores[i] += float64(r.weights[f.id] * f.value)
			}
		}
	}
	return scores
}

const (
	rankerEpochs = 3
	rankerRate   = 0.025
)

// fitRanker learns by AdaGrad.
func fitRanker(questions []ranking, level uint8) ranker {
	r := ranker{level: level, weights: make([]float32, 1<<featureBits)}
	squares := make([]float32, len(r.weights))
	order := rand.New(rand.NewPCG(1, 1))
	for range rankerEpochs {
		for _, n := range order.Perm(len(questions)) {
			r.learn(questions[n], squares)
		}
	}
	return r
}

// learn takes one step on a question. Squares sums the squares of each weight's slopes so far.
func (r ranker) learn(q ranking, squares []float32) {
	slopes := make([]float32, len(q.choices))
	for i, score := range r.scores(q) {
		slopes[i] = float32(score)
	}
	nn.Softmax(slopes, slopes)
	slopes[q.right]--
	for i, features := range q.choices {
		for _, f := range features {
			if f.level > r.level {
				continue
			}
			slope := slopes[i] * f.value
			squares[f.id] += slope * slope
			r.weights[f.id] -= rankerRate * slope / float32(math.Sqrt(float64(squares[f.id]+0.1)))
		}
	}
}
