package knowsemlm

import (
	"cmp"
	"slices"

	"ensue/internal/model"
	"ensue/schemas"
)

// A Guess says that a sentence is expected to have an event with some lemma.
type Guess struct {
	// Predicate is the likeliest of the lemma's predicates.
	Lemma, Predicate string
	// Chance is the probability that the sentence has at least one event with the lemma.
	Chance float64
	// Sentence is the index in the document of the sentence that a missing event would come before.
	Sentence int
	// Backing has the rules that gave the guess weight, with the greatest share first.
	Backing []Backing
}

// A Backing is a rule that gave weight to a guess.
type Backing struct {
	Rule *schemas.Rule
	// Event is the index in the document of the event that the rule matched.
	Event int
	// Share is the rule's part of the guess's probability.
	Share float32
}

// guess describes a candidate. The predicate and the backing come from one row of the ballot.
func (v *ballot) guess(c candidate, row int) Guess {
	g := Guess{Lemma: c.lemma, Chance: model.InSentence(v.PerSentence * c.mean)}
	units := v.byLemma[c.lemma]
	unitChances := c.unitsIn(row, len(units))

	// The lemma's probability in the row comes from the softmax and from the grants of rules.
	predicates := map[string]float32{}
	var total float32
	for i, chance := range unitChances {
		predicates[v.Units[units[i]].Predicate] += chance
		total += chance
	}
	for _, granted := range v.grants[v.firstRow+row] {
		if granted.lemma() == c.lemma {
			predicates[granted.predicate()] += granted.chance
			total += granted.chance
			g.addBacking(v.Story, granted.source, granted.chance)
		}
	}

	// Rules also account for a part of what the softmax gives, through their boosts.
	hasLemma := func(unit int32) bool { return slices.Contains(units, int(unit)) }
	v.eachBoost(v.firstRow+row, hasLemma, func(src source, share float32) {
		g.addBacking(v.Story, src, share*unitChances[slices.Index(units, int(src.outcome))])
	})

	g.Predicate = likeliest(predicates)
	g.settleBacking(total)
	return g
}

// likeliest returns the predicate with the greatest chance. A tie goes to the first in alphabetical order.
func likeliest(chances map[string]float32) (best string) {
	for predicate, chance := range chances {
		winsTie := chance == chances[best] && predicate < best
		if best == "" || chance > chances[best] || winsTie {
			best = predicate
		}
	}
	return best
}

// addBacking credits a rule with some of the guess's probability. A rule that matched
// several events of the story is listed once, with the event that it was first credited for.
func (g *Guess) addBacking(s *Story, src source, chance float32) {
	i := slices.IndexFunc(g.Backing, func(b Backing) bool { return b.Rule == src.rule })
	if i < 0 {
		i = len(g.Backing)
		g.Backing = append(g.Backing, Backing{Rule: src.rule, Event: s.firstEvent + src.event})
	}
	g.Backing[i].Share += chance
}

// settleBacking keeps the rules of the guess's predicate, turns their probabilities
// into shares of a total, and sorts them.
func (g *Guess) settleBacking(total float32) {
	// A rule for another sense of the lemma, or for its negation, is no reason.
	g.Backing = slices.DeleteFunc(g.Backing, func(b Backing) bool {
		return b.Rule.Cause.Predicate != g.Predicate && b.Rule.Effect.Predicate != g.Predicate
	})
	for i := range g.Backing {
		g.Backing[i].Share /= total
	}
	slices.SortStableFunc(g.Backing, func(a, b Backing) int { return cmp.Compare(b.Share, a.Share) })
}
