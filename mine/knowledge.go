package mine

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Knowledge is the rules of a base, of the documents that a Store has added to
// it, and of files of declared rules. It is safe for concurrent use.
type Knowledge struct {
	// NoTransitivity leaves out the rules that chains would give. Set it before use.
	NoTransitivity bool

	mu sync.RWMutex
	graph
	declared declarations

	stats Stats
	// digest is the same for the same documents and rules, in any order.
	// declaredDigest is the part of it that the rules give.
	digest, declaredDigest uint64
}

// Stats describes a knowledge base.
type Stats struct {
	// Version names the base and the state of what was added to it.
	Version string `json:"version"`
	// Documents and Pairs count what has been added to the base.
	Documents int `json:"documents"`
	Pairs     int `json:"pairs"`
	// Duplicates and Skipped count the documents that add nothing: copies of one that does, and those set aside.
	Duplicates int `json:"duplicates"`
	Skipped    int `json:"skipped"`
	// Rules counts all in force, and the next three those from each source.
	Rules    int `json:"rules"`
	Mined    int `json:"mined"`
	Derived  int `json:"derived"`
	Declared int `json:"declared"`

	Base          string `json:"base"`
	BaseDocuments int    `json:"base_documents"`
	BasePairs     int    `json:"base_pairs"`
}

func newKnowledge() *Knowledge { return &Knowledge{graph: newGraph(), stats: Stats{Base: "none"}} }

func live(d *schemas.Pairs) bool { return d != nil && !d.Deleted && d.Skipped == "" }

// note counts a record that a store holds, as a duplicate until it is chosen.
func (k *Knowledge) note(d *schemas.Pairs, sign int) {
	if live(d) {
		k.stats.Duplicates += sign
	} else if d != nil && !d.Deleted {
		k.stats.Skipped += sign
	}
}

// choose adds a record that has been noted.
func (k *Knowledge) choose(d *schemas.Pairs, sign int) {
	if k.add(d, sign); live(d) {
		k.stats.Duplicates -= sign
	}
}

// add counts a record if sign is 1, and takes it back if it is -1.
func (k *Knowledge) add(d *schemas.Pairs, sign int) {
	if !live(d) {
		return
	}
	for _, p := range d.Pairs {
		k.count(p.Cause.Predicate, p.Effect.Predicate, witness{sentenceOf(p), int32(sign), k.read(p)})
	}
	if k.declared.add(d.Rules, sign); len(d.Rules) == 0 {
		k.stats.Documents += sign
	}
	k.stats.Pairs += sign * len(d.Pairs)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", d.ID, d.Hash, d.Annotator))
	part := uint64(sign) * binary.BigEndian.Uint64(sum[:])
	if k.digest += part; len(d.Rules) > 0 {
		k.declaredDigest += part
	}
}

// Name names the base and the declared rules. Documents do not change it.
func (k *Knowledge) Name() string {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return fmt.Sprintf("%s-%08x", k.stats.Base, uint32(k.declaredDigest))
}

func (k *Knowledge) version() string {
	if k.digest == 0 {
		return k.stats.Base
	}
	return fmt.Sprintf("%s+%d-%08x", k.stats.Base, k.stats.Documents, uint32(k.digest))
}

// Stats counts the documents, pairs and rules.
func (k *Knowledge) Stats() Stats {
	k.mu.RLock()
	defer k.mu.RUnlock()
	s, bySource := k.stats, map[string]int{}
	for _, r := range k.rules() {
		s.Rules++
		bySource[r.Source]++
	}
	s.Version, s.Mined, s.Derived, s.Declared = k.version(), bySource[schemas.Mined], bySource[schemas.Derived], bySource[schemas.Declared]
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
	rules, v := k.declared.all(), k.view(nil)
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

// Query returns the rules to an event, and those from it, in the order of Advice.
// The word is a lemma, a predicate or its gloss. If it has no rules, those of
// the frame are given.
func (k *Knowledge) Query(word, frame string) (causes, effects []*schemas.Rule) {
	all := k.Rules()
	slices.SortStableFunc(all, better)
	find := func(is func(predicate string) bool) {
		for _, r := range all {
			if is(r.Effect.Predicate) {
				causes = append(causes, r)
			} else if is(r.Cause.Predicate) {
				effects = append(effects, r)
			}
		}
	}
	find(func(p string) bool { return word == p || word == lexicon.Lemma(p) || word == lexicon.Gloss(p) })
	if len(causes)+len(effects) == 0 {
		find(func(p string) bool { return p == frame })
	}
	return causes, effects
}

// rulesOf returns the mined rules and the chains from a node, or to it.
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

func byPredicates(a, b *schemas.Rule) int {
	return cmp.Or(strings.Compare(a.Cause.Predicate, b.Cause.Predicate), strings.Compare(a.Effect.Predicate, b.Effect.Predicate))
}

// Advice is what a knowledge base knows about the events of one document.
type Advice struct {
	Version string
	// Effects has, for each event, the rules whose cause it fits, and Causes
	// those whose effect it fits. Declared rules come first, then mined ones,
	// strongest first. An event whose predicate has no mined rule gets its frame's.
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
	v := k.view(own.Pairs)
	var advice [2][][]*schemas.Rule
	for way := range advice {
		advice[way] = make([][]*schemas.Rule, len(d.Events))
		known := map[[2]string][]*schemas.Rule{}
		for i := range d.Events {
			e := &d.Events[i]
			rules, ok := known[[2]string{e.Predicate, e.Frame}]
			if !ok {
				if rules = k.rulesOf(v, k.nodes[e.Predicate], way); len(rules) == 0 && !e.Negated && !empty(e) {
					rules = v.backOff(e.Frame, way)
				}
				rules = append(rules, k.declared.of(e.Predicate, way)...)
				slices.SortFunc(rules, better)
				known[[2]string{e.Predicate, e.Frame}] = rules
			}
			event := e.Pattern()
			advice[way][i] = slices.DeleteFunc(slices.Clone(rules), func(r *schemas.Rule) bool { return !fits(*side(r, way), event) })
		}
	}
	return Advice{k.version(), advice[forward], advice[backward]}, nil
}

// A Tally counts the sentences that lead from one lemma to another, from the
// first to anything, from anything to the second, and in all.
type Tally struct{ Both, Cause, Effect, All int }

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

func negated(predicate string) bool { return strings.HasSuffix(predicate, lexicon.Not) }

// lemmas counts the distinct lemmas of some predicates.
func lemmas(predicates []string) int {
	seen := map[string]bool{}
	for _, p := range predicates {
		seen[lexicon.Lemma(p)] = true
	}
	return len(seen)
}
