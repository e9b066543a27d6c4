package mine

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unique"

	"ensue/schemas"
)

// Knowledge is the rules of a base, and of the documents that a Store has
// added to it. It is safe for concurrent use.
type Knowledge struct {
	mu    sync.RWMutex
	nodes map[string]*node
	edges map[[2]*node]*edge
	// stale holds the edges whose rules are out of date.
	stale map[*edge]bool

	stats Stats
	// digest is the same for the same documents, in any order.
	digest uint64
}

type node struct {
	predicate string
	// edges has those that leave the node, and those that reach it.
	edges [2][]*edge
}

// Stats describes a knowledge base.
type Stats struct {
	// Version names the base and the state of the documents added to it.
	Version string `json:"version"`
	// Documents and Pairs count what has been added to the base.
	Documents int `json:"documents"`
	Pairs     int `json:"pairs"`
	// Rules counts all in force, of which Derived come from transitivity.
	Rules   int `json:"rules"`
	Derived int `json:"derived"`

	Base          string `json:"base"`
	BaseDocuments int    `json:"base_documents"`
	BasePairs     int    `json:"base_pairs"`
}

func newKnowledge() *Knowledge {
	return &Knowledge{nodes: map[string]*node{}, edges: map[[2]*node]*edge{}, stale: map[*edge]bool{}, stats: Stats{Base: "none"}}
}

func (k *Knowledge) node(predicate string) *node {
	n := k.nodes[predicate]
	if n == nil {
		n = &node{predicate: predicate}
		k.nodes[predicate] = n
	}
	return n
}

// count adds a witness, or takes one away. The rules are wrong until settle.
func (k *Knowledge) count(cause, effect string, w witness) {
	from, to := k.node(cause), k.node(effect)
	e := k.edges[[2]*node{from, to}]
	if e == nil {
		e = &edge{cause: from, effect: to, reverse: k.edges[[2]*node{to, from}]}
		if e.reverse != nil {
			e.reverse.reverse = e
		}
		k.edges[[2]*node{from, to}] = e
		from.edges[forward], to.edges[backward] = append(from.edges[forward], e), append(to.edges[backward], e)
	}
	if e.count(w); len(e.witnesses) > theta || e.rule != nil {
		k.stale[e] = true
	}
	if e.reverse != nil {
		k.stale[e.reverse] = true
	}
}

func (k *Knowledge) settle() {
	for e := range k.stale {
		e.rule = e.judge(nil)
	}
	k.stale = map[*edge]bool{}
}

// add counts a document if sign is 1, and takes it back if it is -1.
func (k *Knowledge) add(d *schemas.Pairs, sign int) {
	if d.Deleted {
		return
	}
	for _, p := range d.Pairs {
		k.count(p.Cause.Predicate, p.Effect.Predicate, witness{sentenceOf(p), unique.Make(shapeOf(p)), sign, false})
	}
	k.stats.Documents, k.stats.Pairs = k.stats.Documents+sign, k.stats.Pairs+sign*len(d.Pairs)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", d.ID, d.Hash, d.Annotator))
	k.digest ^= binary.BigEndian.Uint64(sum[:])
}

func (k *Knowledge) version() string {
	if k.stats.Documents == 0 {
		return k.stats.Base
	}
	return fmt.Sprintf("%s+%d-%08x", k.stats.Base, k.stats.Documents, uint32(k.digest))
}

// Stats counts the documents, pairs and rules.
func (k *Knowledge) Stats() Stats {
	k.mu.RLock()
	defer k.mu.RUnlock()
	s := k.stats
	s.Version = k.version()
	for _, r := range k.rules() {
		if s.Rules++; len(r.Via) > 0 {
			s.Derived++
		}
	}
	return s
}

// Rules returns every rule, sorted by the predicates of the cause and the
// effect. Rules are shared, here and in Advice, and must not be changed.
func (k *Knowledge) Rules() []*schemas.Rule {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.rules()
}

func (k *Knowledge) rules() []*schemas.Rule {
	var rules []*schemas.Rule
	v := newView(nil)
	for _, n := range k.nodes {
		rules = append(rules, v.rules(n, forward)...)
	}
	slices.SortFunc(rules, byPredicates)
	return rules
}

func byPredicates(a, b *schemas.Rule) int {
	return cmp.Or(strings.Compare(a.Cause.Predicate, b.Cause.Predicate), strings.Compare(a.Effect.Predicate, b.Effect.Predicate))
}

// Advice is what a knowledge base knows about the events of one document.
type Advice struct {
	Version string
	// Effects has, for each event, the rules whose cause it fits, and Causes
	// those whose effect it fits. Mined rules come first, strongest first.
	Effects, Causes [][]*schemas.Rule
}

// Consult returns the rules that bear on a document, as they would be without
// its own sentences. So it does not matter whether it has been mined yet.
func (k *Knowledge) Consult(d *schemas.Events) (Advice, error) {
	own, err := Pairs(d)
	if err != nil {
		return Advice{}, err
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	without := map[uint64]bool{}
	for _, p := range own.Pairs {
		without[sentenceOf(p)] = true
	}
	touched := map[*edge]*schemas.Rule{}
	for _, p := range own.Pairs {
		if e := k.edges[[2]*node{k.nodes[p.Cause.Predicate], k.nodes[p.Effect.Predicate]}]; e != nil {
			if _, done := touched[e]; !done {
				if touched[e] = e.judge(without); e.reverse != nil {
					touched[e.reverse] = e.reverse.judge(without)
				}
			}
		}
	}
	v := newView(touched)
	a := Advice{k.version(), make([][]*schemas.Rule, len(d.Events)), make([][]*schemas.Rule, len(d.Events))}
	for i := range d.Events {
		n, event := k.nodes[d.Events[i].Predicate], d.Events[i].Pattern()
		if n == nil {
			continue
		}
		a.Effects[i] = slices.DeleteFunc(slices.Clone(v.rules(n, forward)), func(r *schemas.Rule) bool { return !fits(r.Cause, event) })
		a.Causes[i] = slices.DeleteFunc(slices.Clone(v.rules(n, backward)), func(r *schemas.Rule) bool { return !fits(r.Effect, event) })
	}
	return a, nil
}
