package mine

import (
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Chains through common predicates would join everything to everything. So a step of a chain
// must have strongSupport sentences, and one in strongShare of all the sentences that
// leave its cause. The paper's two rounds give chains of three steps.
const (
	strongSupport = 5
	strongShare   = 10
	longestChain  = 3
)

// strong returns the steps from a node, or to it, that a chain may take.
func (v *view) strong(n *node, way int) (steps []step) {
	for _, s := range v.mined(n, way) {
		cause := n
		if way == backward {
			cause = s.to
		}
		if s.Support >= strongSupport && s.Support*strongShare >= v.nodeSupport(cause, forward) {
			steps = append(steps, s)
		}
	}
	return steps
}

// chains returns the rules from a node, or to it, that follow by transitivity.
// Where several chains reach the same node, it keeps the best.
func (v *view) chains(n *node, way int) (rules []*schemas.Rule) {
	firstSteps := v.strong(n, way)
	if len(firstSteps) == 0 {
		return nil
	}
	// Nothing is derived where a mined rule speaks, for or against.
	settled := map[*node]bool{n: true}
	for _, s := range slices.Concat(v.mined(n, forward), v.mined(n, backward)) {
		settled[s.to] = true
	}
	best := map[*node]*schemas.Rule{}
	var walk func(path []step)
	walk = func(path []step) {
		end := path[len(path)-1].to
		if !settled[end] {
			if r := chain(path, way); best[end] == nil || better(r, best[end]) < 0 {
				best[end] = r
			}
		}
		if len(path) == longestChain {
			return
		}
		for _, s := range v.strong(end, way) {
			visited := s.to == n || slices.ContainsFunc(path, func(earlier step) bool { return earlier.to == s.to })
			if !visited {
				walk(append(path, s))
			}
		}
	}
	for _, s := range firstSteps {
		walk([]step{s})
	}
	for _, r := range best {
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
	first, last := path[0], path[len(path)-1]
	r := &schemas.Rule{
		Cause:       first.Cause,
		Effect:      last.Effect,
		Shared:      first.Shared,
		Source:      schemas.Derived,
		Support:     first.Support,
		Connectives: []string{},
	}
	for _, s := range path[1:] {
		r.Via = append(r.Via, s.Cause.Predicate)
		r.Support = min(r.Support, s.Support)
		r.Shared = carryShares(r.Shared, s.Shared)
	}
	return r
}

// carryShares returns the shares of two rules in a row: the entities that the first rule
// carries into the middle event, and that the second rule carries on from there.
func carryShares(first, second []schemas.Share) (through []schemas.Share) {
	for _, in := range first {
		i := slices.IndexFunc(second, func(out schemas.Share) bool { return out.Cause == in.Effect })
		if i >= 0 {
			through = append(through, schemas.Share{Cause: in.Cause, Effect: second[i].Effect})
		}
	}
	return through
}

// leastKin is how many of a frame's lemmas must share a rule for the frame to have that rule.
const leastKin = 3

// backOff returns the rules from a frame, or to it. They serve the predicates that have no rules of their own.
func (v *view) backOff(frame string, way int) (rules []*schemas.Rule) {
	// members has the mined rules of the frame's predicates, by the node at their far end.
	members := map[*node][]*schemas.Rule{}
	for _, n := range v.kin[way][frame] {
		if strings.HasSuffix(n.predicate, lexicon.Not) {
			continue
		}
		for _, s := range v.mined(n, way) {
			if s.frames[way] == frame && s.frames[opposite(way)] != frame {
				members[s.to] = append(members[s.to], &s.Rule)
			}
		}
	}
	for far, like := range members {
		r := pool(like, way)
		if countLemmas(r.Like) >= leastKin {
			*side(r, way) = anything(frame)
			*side(r, opposite(way)) = anything(far.predicate)
			rules = append(rules, r)
		}
	}
	return rules
}

// pool returns a rule, as yet with no cause or effect, that has the support of all its members.
// It keeps their shared entities only if all the members have the same shares.
func pool(members []*schemas.Rule, way int) *schemas.Rule {
	slices.SortFunc(members, better)
	r := &schemas.Rule{Source: schemas.Derived, Connectives: []string{}, Shared: members[0].Shared}
	for _, member := range members {
		r.Like = append(r.Like, side(member, way).Predicate)
		r.Support += member.Support
		if !slices.Equal(member.Shared, r.Shared) {
			r.Shared = nil
		}
	}
	return r
}

// countLemmas counts the distinct lemmas of some predicates.
func countLemmas(predicates []string) int {
	seen := map[string]bool{}
	for _, p := range predicates {
		seen[lexicon.Lemma(p)] = true
	}
	return len(seen)
}
