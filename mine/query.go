package mine

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Rules returns every rule, sorted by the predicates of the cause and the
// effect. Rules are shared, here and in Advice, and must not be changed.
func (k *Knowledge) Rules() []*schemas.Rule {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.rules()
}

func (k *Knowledge) rules() []*schemas.Rule {
	rules := k.declared.all()
	v := k.view(nil)
	for _, n := range k.nodes {
		rules = append(rules, k.rulesOf(v, n, forward)...)
	}
	for way, kin := range k.kin {
		for frame := range kin {
			rules = append(rules, v.backOff(frame, way)...)
		}
	}
	slices.SortFunc(rules, func(a, b *schemas.Rule) int {
		if order := byPredicates(a, b); order != 0 {
			return order
		}
		return better(a, b)
	})
	return rules
}

// rulesOf returns the mined rules and the chains from a node, or to it. A nil node has none.
func (k *Knowledge) rulesOf(v *view, n *node, way int) (rules []*schemas.Rule) {
	if n == nil {
		return nil
	}
	for _, s := range v.mined(n, way) {
		rules = append(rules, &s.Rule)
	}
	if k.NoTransitivity {
		return rules
	}
	return append(rules, v.chains(n, way)...)
}

// Query returns the rules that lead to an event, and the rules that lead from it, in the order of Advice.
// The word is a lemma, a predicate or a predicate's gloss. If the word has no rules, Query returns the frame's.
func (k *Knowledge) Query(word, frame string) (causes, effects []*schemas.Rule) {
	all := k.Rules()
	slices.SortStableFunc(all, better)
	causes, effects = rulesAbout(all, func(predicate string) bool {
		return word == predicate || word == lexicon.Lemma(predicate) || word == lexicon.Gloss(predicate)
	})
	if len(causes)+len(effects) > 0 {
		return causes, effects
	}
	return rulesAbout(all, func(predicate string) bool { return predicate == frame })
}

// rulesAbout returns the rules whose effect is wanted, and then the other rules whose cause is wanted.
func rulesAbout(all []*schemas.Rule, wanted func(predicate string) bool) (to, from []*schemas.Rule) {
	for _, r := range all {
		switch {
		case wanted(r.Effect.Predicate):
			to = append(to, r)
		case wanted(r.Cause.Predicate):
			from = append(from, r)
		}
	}
	return to, from
}

// Advice is what a knowledge base knows about the events of one document.
type Advice struct {
	// Version names the state of the knowledge base that gave the advice.
	Version string
	// Effects has, for each event, the rules whose cause the event fits. Causes has the rules whose
	// effect the event fits. Declared rules come first, then mined rules and then derived rules, with the
	// strongest first. An event whose predicate has no mined rule gets the rules of its frame.
	Effects, Causes [][]*schemas.Rule
}

// Consult returns the rules that bear on a document, as they would be without the document's
// own sentences. So it does not matter whether the document has been mined yet.
func (k *Knowledge) Consult(d *schemas.Events) (Advice, error) {
	own, err := unsketchedPairs(d)
	if err != nil {
		return Advice{}, err
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.advice(k.view(own.Pairs), d, k.version()), nil
}

func (k *Knowledge) advice(v *view, d *schemas.Events, version string) Advice {
	return Advice{Version: version, Effects: k.advise(v, d.Events, forward), Causes: k.advise(v, d.Events, backward)}
}

// advise returns, for each event, the rules from it or to it that it fits.
func (k *Knowledge) advise(v *view, events []schemas.Event, way int) [][]*schemas.Rule {
	type sense struct{ predicate, frame string }
	known := map[sense][]*schemas.Rule{}
	advice := make([][]*schemas.Rule, len(events))
	for i := range events {
		e := &events[i]
		key := sense{e.Predicate, e.Frame}
		rules, ok := known[key]
		if !ok {
			rules = k.candidates(v, e, way)
			known[key] = rules
		}
		pattern := e.Pattern()
		advice[i] = slices.DeleteFunc(slices.Clone(rules), func(r *schemas.Rule) bool {
			return !fits(*side(r, way), pattern)
		})
	}
	return advice
}

// candidates returns the rules of an event's predicate or frame, best first, whether or not its slots fit them.
func (k *Knowledge) candidates(v *view, e *schemas.Event, way int) []*schemas.Rule {
	rules := k.rulesOf(v, k.nodes[e.Predicate], way)
	if len(rules) == 0 && !e.Negated && !empty(e) {
		rules = v.backOff(e.Frame, way)
	}
	rules = append(rules, k.declared.of(e.Predicate, way)...)
	slices.SortFunc(rules, better)
	return rules
}

// A Tally counts the sentences that bear on whether one lemma leads to another.
type Tally struct {
	// Both counts the sentences that lead from the cause to the effect.
	Both int
	// Cause counts the sentences that lead from the cause to anything.
	Cause int
	// Effect counts the sentences that lead from anything to the effect.
	Effect int
	// All counts the sentences that lead from anything to anything.
	All int
}

// Count returns the tally of two lemmas, whether or not they make a rule.
func (k *Knowledge) Count(cause, effect string) Tally {
	k.mu.RLock()
	defer k.mu.RUnlock()
	t := Tally{All: k.support}
	for _, to := range k.byLemma[effect] {
		t.Effect += to.support[backward]
	}
	for _, from := range k.byLemma[cause] {
		t.Cause += from.support[forward]
		for _, to := range k.byLemma[effect] {
			if e, _ := from.find(to.predicate); e != nil {
				t.Both += int(e.support)
			}
		}
	}
	return t
}
