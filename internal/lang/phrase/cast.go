package phrase

import (
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A Cast is the entities of a document that can be named in a prediction.
type Cast struct {
	events []schemas.Event
	actors []*actor
}

type actor struct {
	schemas.Slot
	// call is what a prediction calls it.
	call string
	// roles counts the slots of each sort that it fills.
	roles [3]int
	// person says that naming it points to an individual.
	person bool
	// dead says that the text tells of its death, after which it does nothing.
	dead bool
}

var vague = text.Set(`all another any both dozen each few group half hundred kind lot majority many million more most much number one
	other part percent rest series several some something sort thing thousand total type two three four five six seven eight nine ten way
	eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety billion`)

// Telling reports whether a head word says what something is.
func Telling(word string) bool {
	return len(word) > 2 && !vague[word] && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

var deaths = text.Set("die.01 kill.01 murder.01 assassinate.01 execute.02 drown.01")

// NewCast finds the entities of a document.
func NewCast(d *schemas.Events) *Cast {
	c, byID := &Cast{events: d.Events}, map[int]*actor{}
	for i := range d.Events {
		for role, s := range slotsOf(&d.Events[i]) {
			if s.Word == "" || s.Kind == "clause" || s.Kind == "time" {
				continue
			}
			a := byID[s.Entity]
			if a == nil {
				a = &actor{Slot: s, call: call(s), person: s.Type == "PER" || s.Kind == "person" && (!s.Plural || s.Type != "ARG")}
				if byID[s.Entity] = a; a.call != "" {
					c.actors = append(c.actors, a)
				}
			}
			a.roles[role]++
			a.dead = a.dead || a.person && role == 1 && deaths[d.Events[i].Predicate] && d.Events[i].Modality != schemas.Possible
		}
	}
	return c
}

// call returns a name as it is, and a common noun with "the". It returns
// nothing for what would read badly out of its sentence.
func call(s schemas.Slot) string {
	words := strings.Fields(s.Name)
	if len(words) == 0 || len(words) > 7 {
		return ""
	}
	if s.Type != "ARG" {
		if strings.ContainsAny(s.Name, `"“”(),`) {
			return ""
		}
		if s.Type != "PER" && strings.HasPrefix(strings.ToLower(s.Text), "the ") && !strings.EqualFold(words[0], "the") && strings.Contains(s.Text, s.Name) {
			return "the " + s.Name
		}
		return s.Name
	}
	if of := slices.Index(words, "of"); of > 0 {
		words = words[:of]
	}
	head := strings.ToLower(words[len(words)-1])
	if !Telling(s.Word) || !Telling(head) || head[0] != s.Word[0] || slices.Contains(words, "and") || slices.Contains(words, "or") {
		return ""
	}
	if n := len(words) - 2; n >= 0 && Telling(words[n]) && words[n] == strings.ToLower(words[n]) && !determiners[words[n]] {
		head = words[n] + " " + head
	}
	return definite(head)
}

var bare = text.Set("people death prison custody")

func definite(noun string) string {
	if bare[noun] {
		return noun
	}
	return "the " + noun
}

var determiners = text.Set("the this that these those his her its their our your every such same own new")

const (
	// leastScore is the share, in thousandths, at which an entity is named. A lower one names more, and more of them wrongly.
	leastScore = 250
	// The story having the very word is better evidence than its having the type.
	wordWeight = 3
)

// choose returns the entity likeliest to fill a slot, or nil if none is likely.
func (c *Cast) choose(f Fill, role int, bound [2]int, allow func(*actor) bool) (best *actor) {
	if role < len(bound) && bound[role] != 0 {
		if i := slices.IndexFunc(c.actors, func(a *actor) bool { return a.Entity == bound[role] && allow(a) }); i >= 0 {
			return c.actors[i]
		}
		return nil
	}
	// A name shares the chance of its type with the others of that type.
	totals := map[string]int{}
	for _, a := range c.actors {
		totals[a.Type] += a.weight(role)
	}
	most := 0
	for _, a := range c.actors {
		score := 0
		if i := slices.Index(f.Words, a.Word); i >= 0 && i < len(f.Shares) && a.Type != "PER" {
			score = wordWeight * f.Shares[i]
		}
		if i := slices.Index(nameTypes[:], a.Type); i >= 0 && a.roles[role] > 0 && a.roles[0]+a.roles[1] > 1 {
			score += f.Known[i] * a.weight(role) / totals[a.Type]
		}
		if score >= leastScore && score > most && allow(a) && !slices.Contains(bound[:], a.Entity) {
			best, most = a, score
		}
	}
	return best
}

func (a *actor) weight(role int) int { return a.roles[0] + a.roles[1] + 2*a.roles[role] }

// did reports whether the text already has an entity in a slot of an event with a lemma.
func (c *Cast) did(a *actor, lemma string, role int) bool {
	return slices.ContainsFunc(c.events, func(e schemas.Event) bool {
		return e.Lemma == lemma && !e.Negated && e.Modality != schemas.Possible && slotsOf(&e)[role].Entity == a.Entity
	})
}
