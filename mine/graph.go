package mine

import (
	"slices"
	"strings"
	"sync/atomic"

	"ensue/internal/lang/lexicon"
)

// The two ways to walk the rules: forward from a cause to its effects, and backward from an effect to its causes.
// An array that is indexed by way has the cause's value first, since a forward walk starts at the cause.
const (
	forward = iota
	backward
)

// opposite returns the other way.
func opposite(way int) int { return 1 - way }

// A graph counts the sentences that lead from each predicate to each other predicate.
type graph struct {
	glossary
	nodes   map[string]*node
	byLemma map[string][]*node
	// kin lists, for each way and frame, the nodes that have evoked the frame on a heavy edge.
	kin [2]map[string][]*node
	// support is the total support of all the edges.
	support int
}

// A node is one predicate.
type node struct {
	predicate string
	// out has the edges that leave the node, sorted by the predicates of their effects.
	out []*edge
	// heavy has, for each way, the node's heavy edges.
	heavy [2][]*edge
	// support has, for each way, the total support of the node's edges.
	support [2]int
}

// An edge holds the evidence that one predicate leads to another.
type edge struct {
	// ends has the cause and the effect. So ends[way] is where a walk enters the edge.
	ends [2]*node
	// witnesses is sorted by glossary.compare.
	witnesses []witness
	// support counts the distinct sentences among the witnesses.
	support int32
	// heavy says that the edge has at some time had enough support for a rule.
	heavy bool
	// reverse is the edge from the effect to the cause, if there is such an edge. It is reliable only on a heavy edge.
	reverse *edge
	// described caches the rule that the edge would be.
	described atomic.Pointer[rule]
}

func (e *edge) cause() *node  { return e.ends[forward] }
func (e *edge) effect() *node { return e.ends[backward] }

func newGraph() graph {
	return graph{
		glossary: newGlossary(),
		nodes:    map[string]*node{},
		byLemma:  map[string][]*node{},
		kin:      [2]map[string][]*node{{}, {}},
	}
}

// node returns the node of a predicate, and adds the node if it is new.
func (g *graph) node(predicate string) *node {
	if n := g.nodes[predicate]; n != nil {
		return n
	}
	n := &node{predicate: predicate}
	g.nodes[predicate] = n
	lemma := lexicon.Lemma(predicate)
	g.byLemma[lemma] = append(g.byLemma[lemma], n)
	return n
}

// find returns the edge from n to an effect, or nil, and the place in n.out where that edge belongs.
// A nil node has no edges.
func (n *node) find(effect string) (*edge, int) {
	if n == nil {
		return nil, 0
	}
	i, found := slices.BinarySearchFunc(n.out, effect, func(e *edge, predicate string) int {
		return strings.Compare(e.effect().predicate, predicate)
	})
	if !found {
		return nil, i
	}
	return n.out[i], i
}

// count adds the copies of a witness to the edge between two predicates. Negative copies take a witness back.
func (g *graph) count(cause, effect string, w witness) {
	from := g.node(cause)
	to := g.node(effect)
	e, at := from.find(effect)
	if e == nil {
		e = &edge{ends: [2]*node{from, to}}
		from.out = slices.Insert(from.out, at, e)
	}
	// The rules in both directions depend on this edge's support.
	e.described.Store(nil)
	if reverse, _ := to.find(cause); reverse != nil {
		reverse.reverse = e
		reverse.described.Store(nil)
	}

	i, found := slices.BinarySearchFunc(e.witnesses, w, g.compare)
	if !found {
		e.witnesses = slices.Insert(e.witnesses, i, w)
		if e.soleWitness(i) {
			g.weigh(e, 1)
		}
		g.index(e, e.witnesses[i:i+1])
		return
	}
	e.witnesses[i].copies += w.copies
	if e.witnesses[i].copies == 0 {
		if e.soleWitness(i) {
			g.weigh(e, -1)
		}
		e.witnesses = slices.Delete(e.witnesses, i, i+1)
	}
}

// soleWitness reports whether the witness at an index is the only witness of its sentence.
func (e *edge) soleWitness(i int) bool {
	sentence := e.witnesses[i].sentence
	sameBefore := i > 0 && e.witnesses[i-1].sentence == sentence
	sameAfter := i+1 < len(e.witnesses) && e.witnesses[i+1].sentence == sentence
	return !sameBefore && !sameAfter
}

// weigh adds to the support of an edge, and to every total that includes the edge.
func (g *graph) weigh(e *edge, more int) {
	e.support += int32(more)
	e.cause().support[forward] += more
	e.effect().support[backward] += more
	g.support += more
}

// index updates the lists of heavy edges and of kin, after an edge has gained some witnesses.
// The lists only save time, so nothing is ever taken off them.
func (g *graph) index(e *edge, gained []witness) {
	// A heavy edge that has lost its support is still indexed, or its later witnesses would be missed.
	if !e.heavy && e.support <= theta {
		return
	}
	if !e.heavy {
		e.heavy = true
		e.reverse, _ = e.effect().find(e.cause().predicate)
		for way, n := range e.ends {
			n.heavy[way] = append(n.heavy[way], e)
		}
		// The earlier witnesses were passed over while the edge was light.
		gained = e.witnesses
	}
	for way, n := range e.ends {
		g.addKin(n, way, gained)
	}
}

// addKin lists a node under each frame that some witnesses give it.
func (g *graph) addKin(n *node, way int, witnesses []witness) {
	last := uint16(noWord)
	for _, w := range witnesses {
		id := w.details[sidePart(way, framePart)]
		if id == noWord || id == last {
			continue
		}
		last = id
		if frame := g.words[id]; !slices.Contains(g.kin[way][frame], n) {
			g.kin[way][frame] = append(g.kin[way][frame], n)
		}
	}
}
