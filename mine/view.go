package mine

import (
	"math"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A rule must be seen more than theta times as often as its reverse. A reverse that was
// never seen counts as seen once, so a rule needs three sentences.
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

// A rule's sentences must be worth leastWorth in all. A sentence is worth 1, or
// looseWorth if its connective is loose.
const (
	leastWorth = 3
	looseWorth = 0.5
)

// loose has the connectives that often join events that merely went together.
var loose = text.Set("participle and as before upon when if during")

// A view reads the rules as they would be without one document. It caches what it finds,
// so it is for one goroutine, and lasts only while the graph does not change.
type view struct {
	*graph
	// without has the document's sentences.
	without map[uint32]bool
	// lostEdges, lostNodes and lost have the support that those sentences give to each edge,
	// to each node in each way, and to the whole graph.
	lostEdges map[*edge]int
	lostNodes [2]map[*node]int
	lost      int
	// steps caches the results of mined, for each way.
	steps [2]map[*node][]step
}

// A step is a mined rule, and the node at which a walk leaves the rule.
type step struct {
	*rule
	to *node
}

// view returns a view of the graph without the sentences of some pairs.
func (g *graph) view(own []schemas.Pair) *view {
	v := &view{
		graph:     g,
		without:   map[uint32]bool{},
		lostEdges: map[*edge]int{},
		lostNodes: [2]map[*node]int{{}, {}},
		steps:     [2]map[*node][]step{{}, {}},
	}
	for _, p := range own {
		v.without[sentenceOf(p)] = true
	}
	for _, p := range own {
		e, _ := g.nodes[p.Cause.Predicate].find(p.Effect.Predicate)
		if _, done := v.lostEdges[e]; e == nil || done {
			continue
		}
		lost := int(e.support) - len(distinct(e.witnesses, v.without))
		v.lostEdges[e] = lost
		v.lost += lost
		for way, n := range e.ends {
			v.lostNodes[way][n] += lost
		}
	}
	return v
}

// edgeSupport returns the support that an edge has in the view. A nil edge has none.
func (v *view) edgeSupport(e *edge) int {
	if e == nil {
		return 0
	}
	return int(e.support) - v.lostEdges[e]
}

// nodeSupport returns the support that the edges from a node, or to it, have in the view.
func (v *view) nodeSupport(n *node, way int) int {
	return n.support[way] - v.lostNodes[way][n]
}

// totalSupport returns the support that all the edges have in the view.
func (v *view) totalSupport() int {
	return v.support - v.lost
}

// rule returns an edge's rule, or nil if the edge has too little evidence or its direction is unclear.
func (v *view) rule(e *edge) *rule {
	support := v.edgeSupport(e)
	// Most edges fail by chance, so that test comes before the reverse edge is fetched from memory.
	if support <= theta || !v.beatsChance(e, support) {
		return nil
	}
	reverse := v.edgeSupport(e.reverse)
	if support <= theta*reverse || !v.worthEnough(e, support) {
		return nil
	}
	// The edge's cache is shared by all views, so it holds only the rule with no sentence left out.
	if v.lostEdges[e] > 0 || v.lostEdges[e.reverse] > 0 {
		return v.describe(e, e.witnesses, reverse, v.without)
	}
	r := e.described.Load()
	if r == nil {
		r = v.describe(e, e.witnesses, reverse, nil)
		e.described.Store(r)
	}
	return r
}

// beatsChance reports whether an edge has clearly more support than two independent predicates would give it.
func (v *view) beatsChance(e *edge, support int) bool {
	expected := 1 / float64(v.totalSupport()+unseen)
	for way, end := range e.ends {
		expected *= float64(v.nodeSupport(end, way))
	}
	n := float64(support)
	if n < leastLift*expected {
		return false
	}
	gSquared := 2 * (n*math.Log(n/expected) - n + expected)
	return gSquared >= leastG
}

// worthEnough reports whether an edge's sentences are worth leastWorth.
func (v *view) worthEnough(e *edge, support int) bool {
	if float64(support)*looseWorth >= leastWorth {
		return true
	}
	worth := 0.0
	for _, w := range distinct(e.witnesses, v.without) {
		if loose[v.words[w.details[connectivePart]]] {
			worth += looseWorth
		} else {
			worth++
		}
	}
	return worth >= leastWorth
}

// mined returns the mined rules from a node, or to it, in no particular order.
func (v *view) mined(n *node, way int) []step {
	if steps, ok := v.steps[way][n]; ok {
		return steps
	}
	var steps []step
	for _, e := range n.heavy[way] {
		if r := v.rule(e); r != nil {
			steps = append(steps, step{rule: r, to: e.ends[opposite(way)]})
		}
	}
	v.steps[way][n] = steps
	return steps
}
