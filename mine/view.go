package mine

import (
	"math"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// theta is how many times as often a rule must be seen as its reverse. A
// reverse that was never seen counts as one, so a rule needs three sentences.
const theta = 2

// A rule must have leastLift times the sentences that chance would give two
// such common predicates, and a log-likelihood ratio G² of leastG.
const (
	leastLift = 1.5
	leastG    = 15.13
	// unseen stands for the pairs of other text. Without it, a base that had
	// only one kind of pair would find that pair unremarkable.
	unseen = 5000
)

// loose connectives often join events that merely went together. A sentence with
// one counts half toward the leastWorth sentences that a rule must have.
var loose = text.Set("participle and as before upon when")

const leastWorth = 3

// A view reads the rules as they would be without one document. It caches what it finds.
type view struct {
	*graph
	// without holds the document's sentences. The rest is the support that goes with them.
	without   map[uint32]bool
	lostEdges map[*edge]int
	lostNodes [2]map[*node]int
	lost      int

	direct [2]map[*node][]step
}

// A step is a mined rule, and the node at its far end.
type step struct {
	*rule
	to *node
}

func (g *graph) view(own []schemas.Pair) *view {
	v := &view{
		graph: g, without: map[uint32]bool{}, lostEdges: map[*edge]int{},
		lostNodes: [2]map[*node]int{{}, {}}, direct: [2]map[*node][]step{{}, {}},
	}
	for _, p := range own {
		v.without[sentenceOf(p)] = true
	}
	for _, p := range own {
		e, _ := g.nodes[p.Cause.Predicate].find(p.Effect.Predicate)
		if _, done := v.lostEdges[e]; e != nil && !done {
			lost := int(e.support) - len(distinct(e.witnesses, v.without))
			v.lostEdges[e], v.lost = lost, v.lost+lost
			for way, n := range e.ends {
				v.lostNodes[way][n] += lost
			}
		}
	}
	return v
}

func (v *view) supportOf(e *edge) int {
	if e == nil {
		return 0
	}
	return int(e.support) - v.lostEdges[e]
}

// rule returns an edge's rule, or nil if its direction is unclear or it is no commoner than chance.
func (v *view) rule(e *edge) *rule {
	support, reverse := v.supportOf(e), v.supportOf(e.reverse)
	if support <= theta*max(reverse, 1) {
		return nil
	}
	n, expected := float64(support), 1/float64(v.support-v.lost+unseen)
	for way, end := range e.ends {
		expected *= float64(end.support[way] - v.lostNodes[way][end])
	}
	if n < leastLift*expected || 2*(n*math.Log(n/expected)-n+expected) < leastG {
		return nil
	}
	if support < 2*leastWorth && v.worth(e) < leastWorth {
		return nil
	}
	if v.lostEdges[e] > 0 || v.lostEdges[e.reverse] > 0 {
		return v.describe(e, reverse, v.without)
	}
	r := e.described.Load()
	if r == nil {
		r = v.describe(e, reverse, nil)
		e.described.Store(r)
	}
	return r
}

func (v *view) worth(e *edge) (sum float64) {
	for _, w := range distinct(e.witnesses, v.without) {
		if sum++; loose[v.words[w.reading[connectivePart]]] {
			sum -= 0.5
		}
	}
	return sum
}

// mined returns the mined rules from a node, or to it, in no order.
func (v *view) mined(n *node, way int) []step {
	steps, ok := v.direct[way][n]
	if !ok {
		for _, e := range n.heavy[way] {
			if r := v.rule(e); r != nil {
				steps = append(steps, step{r, e.ends[1-way]})
			}
		}
		v.direct[way][n] = steps
	}
	return steps
}
