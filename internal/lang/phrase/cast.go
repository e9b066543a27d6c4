package phrase

import (
	"slices"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A Cast is the entities of a document that can be named in a prediction.
type Cast struct {
	events []schemas.Event
	actors []*actor
}

// An actor is an entity of a cast. Its Slot is the first slot that the entity fills.
type actor struct {
	schemas.Slot
	// call is what a prediction calls the entity.
	call string
	// roles counts the slots that the entity fills in each role.
	roles [roleCount]int
	// person says that naming the entity points to an individual.
	person bool
	// dead says that the text tells of the person's death, after which they do nothing.
	dead bool
}

// deaths are the predicates whose object dies.
var deaths = text.Set("die.01 kill.01 murder.01 assassinate.01 execute.02 drown.01")

// NewCast finds the entities of a document.
func NewCast(d *schemas.Events) *Cast {
	c := &Cast{events: d.Events}
	byID := map[int]*actor{}
	for i := range d.Events {
		e := &d.Events[i]
		for role, s := range slotsOf(e) {
			if s.Word == "" || s.Kind == "clause" || s.Kind == "time" {
				continue
			}
			a := byID[s.Entity]
			if a == nil {
				a = newActor(s)
				byID[s.Entity] = a
				if a.call != "" {
					c.actors = append(c.actors, a)
				}
			}
			a.roles[role]++
			if a.person && role == objectRole && deaths[e.Predicate] && e.Modality != schemas.Possible {
				a.dead = true
			}
		}
	}
	return c
}

func newActor(s schemas.Slot) *actor {
	unnamedGroup := s.Plural && s.Type == unnamed
	return &actor{Slot: s, call: call(s), person: s.Type == "PER" || s.Kind == "person" && !unnamedGroup}
}

const (
	// leastScore is the share, in thousandths, at which an entity is named.
	// A lower threshold names more entities, and more of them wrongly.
	leastScore = 250
	// wordWeight favours an entity that has a slot's very word over an entity that only has its type.
	wordWeight = 3
)

// choose returns the entity likeliest to fill a slot among the entities that allow accepts, or nil if none is likely.
// An entity that is bound to the subject or the object fills that slot and no other.
func (c *Cast) choose(f Fill, role int, bound [2]int, allow func(*actor) bool) *actor {
	if role < len(bound) && bound[role] != 0 {
		for _, a := range c.actors {
			if a.Entity == bound[role] && allow(a) {
				return a
			}
		}
		return nil
	}
	typeWeights := map[string]int{}
	for _, a := range c.actors {
		typeWeights[a.Type] += a.weight(role)
	}
	var best *actor
	most := 0
	for _, a := range c.actors {
		score := a.score(f, role, typeWeights[a.Type])
		if score >= leastScore && score > most && allow(a) && !slices.Contains(bound[:], a.Entity) {
			best, most = a, score
		}
	}
	return best
}

// score says how well the actor fits a slot, in thousandths.
// A name shares the chance of its type with the other names of that type, whose weights add up to typeWeight.
func (a *actor) score(f Fill, role, typeWeight int) int {
	score := 0
	if i := slices.Index(f.Words, a.Word); i >= 0 && i < len(f.Shares) && a.Type != "PER" {
		score = wordWeight * f.Shares[i]
	}
	if i := slices.Index(nameTypes[:], a.Type); i >= 0 && a.roles[role] > 0 && a.prominence() > 1 {
		score += f.Known[i] * a.weight(role) / typeWeight
	}
	return score
}

// prominence counts the events that have the actor as their subject or object.
func (a *actor) prominence() int { return a.roles[subjectRole] + a.roles[objectRole] }

// weight is the actor's claim to a role. Having had the same role before counts extra.
func (a *actor) weight(role int) int { return a.prominence() + 2*a.roles[role] }

// did reports whether the text already asserts an event with a lemma that has the actor in a role.
func (c *Cast) did(a *actor, lemma string, role int) bool {
	return slices.ContainsFunc(c.events, func(e schemas.Event) bool {
		happened := !e.Negated && e.Modality != schemas.Possible
		return e.Lemma == lemma && happened && slotsOf(&e)[role].Entity == a.Entity
	})
}
