package annotator

import "ensue/internal/nn"

// A pairHead projects two sets of words and scores pairs of them.
type pairHead struct {
	left, right nn.Linear
	scorer      nn.PairScorer
}

func newPairHead(ps *nn.Params, name string, in, width, features, outputs int) pairHead {
	return pairHead{
		left:   ps.Linear(name+".left", in, 2*width),
		right:  ps.Linear(name+".right", in, 2*width),
		scorer: ps.PairScorer(name, width, features, outputs),
	}
}

func (h pairHead) apply(g *nn.Graph, left, right nn.Value, pairs *nn.Pairs) nn.Value {
	return h.scorer.Apply(g, h.left.Apply(g, left), h.right.Apply(g, right), pairs)
}

// index returns the position of each label.
func index(labels []string) map[string]int {
	ids := make(map[string]int, len(labels))
	for i, l := range labels {
		ids[l] = i
	}
	return ids
}

// argmax returns the position of the first of the highest scores.
func argmax(scores []float32) int {
	best := 0
	for i, s := range scores {
		if s > scores[best] {
			best = i
		}
	}
	return best
}

const (
	// buckets is the number of values of bucket.
	buckets = 12
	// offsets is the number of values of offset.
	offsets = 2 * buckets
)

// bucket sorts a distance into ranges that widen as it grows.
func bucket(n int) int {
	for i, most := range [buckets - 1]int{0, 1, 2, 3, 4, 6, 9, 14, 21, 32, 48} {
		if n <= most {
			return i
		}
	}
	return buckets - 1
}

// offset returns the bucket of a signed distance.
func offset(n int) int {
	if n < 0 {
		return buckets + bucket(-n)
	}
	return bucket(n)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
