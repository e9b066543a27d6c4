package mine

import (
	"cmp"
	"slices"

	"ensue/schemas"
)

// The two ways to walk the rules: to effects, and to causes.
const (
	forward = iota
	backward
)

// Chains through common predicates would join everything to everything. So a
// step must have strongSupport sentences, and one in strongShare of those
// behind its cause's rules. The paper's two rounds give chains of three steps.
const (
	strongSupport = 5
	strongShare   = 10
	longestChain  = 3
)

// A view reads the rules, with some edges judged anew. It caches what it finds.
type view struct {
	touched map[*edge]*schemas.Rule
	whole   [2]map[*node][]*schemas.Rule
	strong  [2]map[*node][]step
	totals  map[*node]int
}

// A step is a rule, and the node at its far end.
type step struct {
	*schemas.Rule
	to *node
}

func newView(touched map[*edge]*schemas.Rule) *view {
	return &view{
		touched: touched, totals: map[*node]int{},
		whole: [2]map[*node][]*schemas.Rule{{}, {}}, strong: [2]map[*node][]step{{}, {}},
	}
}

func (v *view) rule(e *edge) *schemas.Rule {
	if len(e.witnesses) <= theta {
		return nil
	}
	if r, ok := v.touched[e]; ok {
		return r
	}
	return e.rule
}

// total is the support of all the mined rules with a cause.
func (v *view) total(cause *node) int {
	sum, ok := v.totals[cause]
	if !ok {
		for _, e := range cause.edges[forward] {
			if r := v.rule(e); r != nil {
				sum += r.Support
			}
		}
		v.totals[cause] = sum
	}
	return sum
}

func (v *view) steps(n *node, way int) []step {
	steps, ok := v.strong[way][n]
	if !ok {
		for _, e := range n.edges[way] {
			if r := v.rule(e); r != nil && r.Support >= strongSupport && r.Support*strongShare >= v.total(e.cause) {
				steps = append(steps, step{r, [2]*node{e.effect, e.cause}[way]})
			}
		}
		v.strong[way][n] = steps
	}
	return steps
}

// rules returns the rules from a node, or to it, in the order of Advice.
func (v *view) rules(n *node, way int) []*schemas.Rule {
	rules, ok := v.whole[way][n]
	if ok {
		return rules
	}
	// Nothing is derived where a mined rule speaks, for or against.
	settled := map[*node]bool{n: true}
	for side, edges := range n.edges {
		for _, e := range edges {
			if r := v.rule(e); r != nil {
				if settled[e.cause], settled[e.effect] = true, true; side == way {
					rules = append(rules, r)
				}
			}
		}
	}
	derived := map[*node]*schemas.Rule{}
	var walk func(path []step)
	walk = func(path []step) {
		last := path[len(path)-1].to
		if !settled[last] {
			if r := chain(path, way); derived[last] == nil || better(r, derived[last]) < 0 {
				derived[last] = r
			}
		}
		for _, s := range v.steps(last, way) {
			if len(path) < longestChain && s.to != n && !slices.ContainsFunc(path, func(o step) bool { return o.to == s.to }) {
				walk(append(path, s))
			}
		}
	}
	for _, s := range v.steps(n, way) {
		walk([]step{s})
	}
	for _, r := range derived {
		rules = append(rules, r)
	}
	slices.SortFunc(rules, better)
	v.whole[way][n] = rules
	return rules
}

func better(a, b *schemas.Rule) int {
	// A model reads only an event's first rules, and has yet to learn what was added.
	const news = 4
	if order := cmp.Or(len(a.Via)-len(b.Via), b.Support-a.Support+news*(b.Added-a.Added)); order != 0 {
		return order
	}
	return cmp.Or(byPredicates(a, b), slices.Compare(a.Via, b.Via))
}

// chain returns the rule that follows from the steps of a walk.
func chain(path []step, way int) *schemas.Rule {
	if way == backward {
		path = slices.Clone(path)
		slices.Reverse(path)
	}
	r := &schemas.Rule{Cause: path[0].Cause, Effect: path[len(path)-1].Effect, Support: path[0].Support, Connectives: []string{}}
	for _, s := range path[1:] {
		r.Via, r.Support = append(r.Via, s.Cause.Predicate), min(r.Support, s.Support)
	}
	return r
}
