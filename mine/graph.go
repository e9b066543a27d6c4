package mine

import (
	"slices"
	"strings"
	"sync/atomic"

	"ensue/internal/lang/lexicon"
)

// The two ways to walk the rules: to effects, and to causes.
const (
	forward = iota
	backward
)

// A graph counts the sentences that lead from each predicate to each other.
type graph struct {
	glossary
	nodes   map[string]*node
	byLemma map[string][]*node
	// kin has, for each way, the nodes that have evoked a frame on a heavy edge.
	kin [2]map[string][]*node
	// support is that of all the edges.
	support int
}

type node struct {
	predicate string
	// out has the edges that leave it, sorted by their effects.
	out []*edge
	// heavy has those that have had enough support for a rule, and support is that of all, for each way.
	heavy   [2][]*edge
	support [2]int
}

// An edge holds the evidence that one predicate leads to another.
type edge struct {
	// ends has the cause and the effect. So ends[way] is where a walk enters it.
	ends [2]*node
	// witnesses is sorted, and support counts its distinct sentences.
	witnesses []witness
	support   int32
	heavy     bool
	// reverse is kept only for heavy edges.
	reverse *edge
	// described caches the rule that the edge would be.
	described atomic.Pointer[rule]
}

func newGraph() graph {
	return graph{
		glossary: glossary{[]string{""}, map[string]uint16{"": 0}},
		nodes:    map[string]*node{}, byLemma: map[string][]*node{}, kin: [2]map[string][]*node{{}, {}},
	}
}

func (g *graph) node(predicate string) *node {
	n := g.nodes[predicate]
	if n == nil {
		n = &node{predicate: predicate}
		lemma := lexicon.Lemma(predicate)
		g.nodes[predicate], g.byLemma[lemma] = n, append(g.byLemma[lemma], n)
	}
	return n
}

// find returns the edge to a predicate, which may be nil, and its place.
func (n *node) find(effect string) (*edge, int) {
	if n == nil {
		return nil, 0
	}
	i, ok := slices.BinarySearchFunc(n.out, effect, func(e *edge, p string) int { return strings.Compare(e.ends[1].predicate, p) })
	if !ok {
		return nil, i
	}
	return n.out[i], i
}

// count adds to the copies of a witness, or takes from them.
func (g *graph) count(cause, effect string, w witness) {
	from, to := g.node(cause), g.node(effect)
	e, at := from.find(effect)
	if e == nil {
		e = &edge{ends: [2]*node{from, to}}
		from.out = slices.Insert(from.out, at, e)
	}
	if reverse, _ := to.find(cause); reverse != nil {
		reverse.reverse = e
		reverse.described.Store(nil)
	}
	e.described.Store(nil)
	i, found := slices.BinarySearchFunc(e.witnesses, w, g.compare)
	alone := func(before, after int) bool {
		return (before < 0 || e.witnesses[before].sentence != w.sentence) && (after == len(e.witnesses) || e.witnesses[after].sentence != w.sentence)
	}
	if !found {
		if alone(i-1, i) {
			g.weigh(e, 1)
		}
		e.witnesses = slices.Insert(e.witnesses, i, w)
		g.index(e, e.witnesses[i:i+1])
	} else if e.witnesses[i].copies += w.copies; e.witnesses[i].copies == 0 {
		if alone(i-1, i+1) {
			g.weigh(e, -1)
		}
		e.witnesses = slices.Delete(e.witnesses, i, i+1)
	}
}

func (g *graph) weigh(e *edge, more int) {
	e.support += int32(more)
	e.ends[0].support[forward] += more
	e.ends[1].support[backward] += more
	g.support += more
}

// index lists an edge that has gained some witnesses, once it could be a rule.
// The lists only save time, so nothing is taken off them.
func (g *graph) index(e *edge, gained []witness) {
	if e.support <= theta {
		return
	}
	if !e.heavy {
		e.heavy, gained = true, e.witnesses
		e.reverse, _ = e.ends[1].find(e.ends[0].predicate)
		for way, n := range e.ends {
			n.heavy[way] = append(n.heavy[way], e)
		}
	}
	for way, n := range e.ends {
		last := uint16(0)
		for _, w := range gained {
			if id := w.reading[way*sideParts+framePart]; id != last && id != 0 {
				if frame := g.words[id]; !slices.Contains(g.kin[way][frame], n) {
					g.kin[way][frame] = append(g.kin[way][frame], n)
				}
				last = id
			}
		}
	}
}
