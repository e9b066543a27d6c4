package eval

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"ensue/internal/nn"
)

// A feature is one input of a ranker. Those above a ranker's level are left out.
type feature struct {
	id    uint32
	level uint8
	value float32
}

const featureBits = 22

func newFeature(level uint8, value float64, parts ...string) feature {
	h := fnv.New32a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return feature{h.Sum32() % (1 << featureBits), level, float32(value)}
}

// A ranking has the features of each of some choices.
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
	r, squares := ranker{level, make([]float32, 1<<featureBits)}, make([]float32, 1<<featureBits)
	order := rand.New(rand.NewPCG(1, 1))
	for range rankerEpochs {
		for _, n := range order.Perm(len(questions)) {
			q := questions[n]
			slopes := make([]float32, len(q.choices))
			for i, score := range r.scores(q) {
				slopes[i] = float32(score)
			}
			nn.Softmax(slopes, slopes)
			slopes[q.right]--
			for i, features := range q.choices {
				for _, f := range features {
					if slope := slopes[i] * f.value; f.level <= level {
						squares[f.id] += slope * slope
						r.weights[f.id] -= rankerRate * slope / float32(math.Sqrt(float64(squares[f.id]+0.1)))
					}
				}
			}
		}
	}
	return r
}
