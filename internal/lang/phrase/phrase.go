package phrase

import (
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// Say returns an event with a predicate, whose Text is the whole event in plain words.
// Bound has the entities that a rule puts in the subject and the object, or zeros.
// In a grave event a person is "someone", unless namePeople is set or the text already says as much of them.
func (b Book) Say(predicate string, cast *Cast, bound [2]int, namePeople bool) schemas.Event {
	plain, negated := strings.CutSuffix(predicate, lexicon.Not)
	c := clause{
		usage:      b.usage(plain),
		lemma:      lexicon.Lemma(plain),
		negated:    negated,
		cast:       cast,
		bound:      bound,
		namePeople: namePeople,
	}
	words := c.words()
	e := schemas.Event{
		Unit:      predicate,
		Predicate: predicate,
		Lemma:     c.lemma,
		Frame:     c.usage.Frame,
		Negated:   negated,
		Modality:  schemas.Possible,
		Sentiment: c.usage.Sentiment,
		Text:      text.OneLine(strings.Join(words, " ")),
		Subject:   c.slots[subjectRole].slot(),
		Object:    c.slots[objectRole].slot(),
	}
	e.FES = e.Pattern().String()
	return e
}

// A clause is an event that is being put into words.
type clause struct {
	usage      Usage
	lemma      string
	negated    bool
	cast       *Cast
	bound      [2]int
	namePeople bool
	// slots are filled from left to right, and an entity that has one slot gets no other.
	slots [roleCount]filler
}

// words fills the slots that the usual form needs, and returns the parts of the clause. A part may be empty.
func (c *clause) words() []string {
	u := &c.usage
	subjectShare := u.Slots[subjectRole].Filled
	objectShare := u.Slots[objectRole].Filled
	// Some verbs mostly tell only of what undergoes them, as "the ferry sinks" does.
	objectOnly := subjectShare < 150 && objectShare > 500
	switch {
	case u.Form == "noun":
		return u.noun(c.negated)
	case u.Form == "adjective":
		role := objectRole
		if subjectShare > objectShare {
			role = subjectRole
		}
		topic := c.fill(role)
		return []string{topic.words, be(topic, c.negated), u.Word}
	case u.Form == "passive" && u.Written != "":
		object := c.fill(objectRole)
		return []string{object.words, be(object, c.negated), u.Written, c.after(modifierRole)}
	case u.Form == "middle" || objectOnly:
		object := c.fill(objectRole)
		return []string{object.words, present(u.Word, object, c.negated), c.after(modifierRole)}
	}
	subject := c.fill(subjectRole)
	return []string{subject.words, present(u.Word, subject, c.negated), c.after(objectRole), c.after(modifierRole)}
}

// fill chooses what stands in a role.
func (c *clause) fill(role int) filler {
	f := c.usage.Slots[role]
	chosen := c.cast.choose(f, role, c.bound, func(a *actor) bool { return c.allows(a, role) })
	c.slots[role] = f.filler(chosen)
	return c.slots[role]
}

// allows reports whether an actor may be named in a role.
func (c *clause) allows(a *actor, role int) bool {
	for _, f := range c.slots {
		if f.actor != nil && f.actor.Word == a.Word {
			return false
		}
	}
	if a.dead && role == subjectRole {
		return false
	}
	// A group, such as "the children", is not made a victim either.
	vulnerable := a.person || a.Kind == "person" && role != subjectRole
	harmed := vulnerable && c.usage.grave()
	return !harmed || c.namePeople || c.cast.did(a, c.lemma, role)
}

// after returns the words of a slot that follows the verb, or "" if the slot is left out.
// A slot that the verb can do without is given only if the story has an entity for it.
func (c *clause) after(role int) string {
	// These are shares, in thousandths.
	const seldom, half, mostly = 400, 500, 600
	f := c.usage.Slots[role]
	if f.Filled < seldom {
		return ""
	}
	setPhrase := f.Filled >= mostly && f.Usual >= half && f.Preposition != ""
	if role == modifierRole && !setPhrase && c.usage.Form != "middle" {
		return ""
	}
	filled := c.fill(role)
	needed := f.Filled >= mostly && f.Places < seldom
	if filled.actor == nil && !needed {
		return ""
	}
	return f.Preposition + " " + filled.words
}

// noun returns the words of an event that is mostly put as a noun.
func (u *Usage) noun(negated bool) []string {
	noun := filler{words: u.Word}
	article := ""
	switch {
	case u.Written != "" && u.Written != u.Word:
		noun = filler{words: u.Written, plural: true}
	case u.Countable:
		article = indefiniteArticle(u.Word)
	}
	if negated {
		article = "no"
	}
	return []string{"there", be(noun, false), article, noun.words}
}

// A filler is the words in one slot.
type filler struct {
	words  string
	plural bool
	// actor is nil if the words name no entity of the document.
	actor *actor
}

// filler returns the words for an actor. For nil it returns the word that usually fills the slot, or else a pronoun.
func (f Fill) filler(a *actor) filler {
	// These are shares, in thousandths.
	const third, half = 330, 500
	if a != nil {
		return filler{words: a.call, plural: a.takesPluralVerb(), actor: a}
	}
	hasUsualWord := len(f.Words) > 0 && len(f.Shares) > 0 && f.Shares[0] >= third
	switch {
	case hasUsualWord && f.Plural:
		return filler{words: pluralOf(f.Words[0]), plural: true}
	case f.People >= half:
		return filler{words: "someone"}
	case hasUsualWord:
		return filler{words: definite(f.Words[0])}
	}
	return filler{words: "something"}
}

// takesPluralVerb trusts the plural tag of a proper name only if the name also looks plural.
func (a *actor) takesPluralVerb() bool {
	looksPlural := strings.Contains(a.call, " and ") || strings.HasSuffix(a.call, "s")
	return a.Word == "police" || a.Plural && (a.Type == unnamed || looksPlural)
}

func (f filler) slot() schemas.Slot {
	if f.actor == nil {
		return schemas.Slot{Type: unnamed}
	}
	s := f.actor.Slot
	s.Old = true
	return s
}
