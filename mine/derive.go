package mine

import (
	"cmp"
	"slices"

	"ensue/schemas"
)

// Chains through common predicates would join everything to everything. So a
// step must have strongSupport sentences, and one in strongShare of all that
// leave its cause. The paper's two rounds give chains of three steps.
const (
	strongSupport = 5
	strongShare   = 10
	longestChain  = 3
)

// strong returns the steps from a node that a chain may take.
func (v *view) strong(n *node, way int) (steps []step) {
	for _, s := range v.mined(n, way) {
		cause := [2]*node{n, s.to}[way]
		if s.Support >= strongSupport && s.Support*strongShare >= cause.support[forward]-v.lostNodes[forward][cause] {
			steps = append(steps, s)
		}
	}
	return steps
}

// chains returns the rules from a node, or to it, that follow by transitivity.
func (v *view) chains(n *node, way int) (rules []*schemas.Rule) {
	first := v.strong(n, way)
	if len(first) == 0 {
		return nil
	}
	// Nothing is derived where a mined rule speaks, for or against.
	settled := map[*node]bool{n: true}
	for _, s := range slices.Concat(v.mined(n, forward), v.mined(n, backward)) {
		settled[s.to] = true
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
		if len(path) == longestChain {
			return
		}
		for _, s := range v.strong(last, way) {
			if s.to != n && !slices.ContainsFunc(path, func(o step) bool { return o.to == s.to }) {
				walk(append(path, s))
			}
		}
	}
	for _, s := range first {
		walk([]step{s})
	}
	for _, r := range derived {
		rules = append(rules, r)
	}
	return rules
}

// chain returns the rule that follows from the steps of a walk.
func chain(path []step, way int) *schemas.Rule {
	if way == backward {
		path = slices.Clone(path)
		slices.Reverse(path)
	}
	r := &schemas.Rule{
		Cause: path[0].Cause, Effect: path[len(path)-1].Effect, Shared: path[0].Shared,
		Source: schemas.Derived, Support: path[0].Support, Connectives: []string{},
	}
	for _, s := range path[1:] {
		var shared []schemas.Share
		for _, before := range r.Shared {
			if i := slices.IndexFunc(s.Shared, func(after schemas.Share) bool { return after.Cause == before.Effect }); i >= 0 {
				shared = append(shared, schemas.Share{Cause: before.Cause, Effect: s.Shared[i].Effect})
			}
		}
		r.Via, r.Support, r.Shared = append(r.Via, s.Cause.Predicate), min(r.Support, s.Support), shared
	}
	return r
}

// leastKin is how many of a frame's lemmas must share a rule for the frame to have it.
const leastKin = 3

// backOff returns the rules from a frame, or to it.
func (v *view) backOff(frame string, way int) (rules []*schemas.Rule) {
	members := map[*node][]*schemas.Rule{}
	for _, n := range v.kin[way][frame] {
		for _, s := range v.mined(n, way) {
			if s.frames[way] == frame && s.frames[1-way] != frame && !negated(n.predicate) {
				members[s.to] = append(members[s.to], &s.Rule)
			}
		}
	}
	for far, like := range members {
		slices.SortFunc(like, better)
		r := &schemas.Rule{Source: schemas.Derived, Connectives: []string{}, Shared: like[0].Shared}
		*side(r, way), *side(r, 1-way) = anything(frame), anything(far.predicate)
		for _, member := range like {
			r.Like, r.Support = append(r.Like, side(member, way).Predicate), r.Support+member.Support
			if !slices.Equal(member.Shared, r.Shared) {
				r.Shared = nil
			}
		}
		if lemmas(r.Like) >= leastKin {
			rules = append(rules, r)
		}
	}
	return rules
}

var sources = []string{schemas.Declared, schemas.Mined, schemas.Derived}

// better orders rules by their source and then by their strength.
func better(a, b *schemas.Rule) int {
	// A model reads only an event's first rules, and has yet to learn what was added.
	const news = 4
	if order := cmp.Or(
		slices.Index(sources, a.Source)-slices.Index(sources, b.Source), len(a.Via)-len(b.Via), b.Support-a.Support+news*(b.Added-a.Added),
	); order != 0 {
		return order
	}
	return cmp.Or(byPredicates(a, b), slices.Compare(a.Via, b.Via), cmp.Compare(a.Origin, b.Origin))
}
