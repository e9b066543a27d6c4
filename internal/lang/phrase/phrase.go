package phrase

import (
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A filler is the words in one slot.
type filler struct {
	words  string
	plural bool
	actor  *actor
}

// Say returns an event with a predicate, whose Text is all of it in plain words.
// Bound has the entities that a rule puts in its subject and object, or zero.
// In a grave event a person is "someone", unless namePeople is set or the text
// already says as much of them.
func (b Book) Say(predicate string, cast *Cast, bound [2]int, namePeople bool) schemas.Event {
	plain, negated := strings.CutSuffix(predicate, lexicon.Not)
	u := b.usage(plain)
	var slots [3]filler
	fill := func(role int) filler {
		slots[role] = u.Slots[role].fill(cast.choose(u.Slots[role], role, bound, func(a *actor) bool {
			taken := slices.ContainsFunc(slots[:], func(f filler) bool { return f.actor != nil && (f.actor == a || f.actor.Word == a.Word) })
			// A group, such as "the children", is not made a victim either.
			harmed := u.grave() && (a.person || a.Kind == "person" && role > 0)
			return !taken && (!a.dead || role > 0) && (!harmed || namePeople || cast.did(a, lexicon.Lemma(plain), role))
		}))
		return slots[role]
	}
	// after returns the words of a slot that follows the verb, if it needs them.
	// An object that it can do without is given only if the story has one.
	after := func(role int) string {
		f := u.Slots[role]
		needed := f.Filled >= 600 && f.Places < 400
		if role == 2 && (f.Filled < 600 || f.Usual < 500 || f.Preposition == "") && u.Form != "middle" || f.Filled < 400 || fill(role).actor == nil && !needed {
			slots[role] = filler{}
			return ""
		}
		return f.Preposition + " " + slots[role].words
	}
	var words []string
	switch {
	case u.Form == "noun":
		words = u.noun(negated)
	case u.Form == "adjective":
		role := 1
		if u.Slots[0].Filled > u.Slots[1].Filled {
			role = 0
		}
		words = []string{fill(role).words, be(slots[role], negated), u.Word}
	case u.Form == "passive" && u.Written != "":
		words = []string{fill(1).words, be(slots[1], negated), u.Written, after(2)}
	case u.Form == "middle" || u.Slots[0].Filled < 150 && u.Slots[1].Filled > 500:
		words = []string{fill(1).words, present(u.Word, slots[1], negated), after(2)}
	default:
		words = []string{fill(0).words, present(u.Word, slots[0], negated), after(1), after(2)}
	}
	e := schemas.Event{
		Unit: predicate, Predicate: predicate, Lemma: lexicon.Lemma(plain), Frame: u.Frame, Negated: negated, Modality: schemas.Possible,
		Sentiment: u.Sentiment, Text: strings.Join(strings.Fields(strings.Join(words, " ")), " "), Subject: slots[0].slot(), Object: slots[1].slot(),
	}
	e.FES = e.Pattern().String()
	return e
}

// noun returns the words of an event that is mostly put as a noun.
func (u *Usage) noun(negated bool) []string {
	noun, article := filler{words: u.Word}, ""
	switch {
	case u.Written != "" && u.Written != u.Word:
		noun = filler{words: u.Written, plural: true}
	case u.Countable && strings.IndexAny(u.Word, "aeiou") == 0 && !strings.HasPrefix(u.Word, "uni"):
		article = "an"
	case u.Countable:
		article = "a"
	}
	if negated {
		article = "no"
	}
	return []string{"there", be(noun, false), article, noun.words}
}

// fill returns an entity, or else the word that usually fills the slot, or a pronoun.
func (f Fill) fill(a *actor) filler {
	switch {
	case a != nil:
		return filler{a.call, a.Plural && (a.Type == "ARG" || strings.Contains(a.call, " and ") || strings.HasSuffix(a.call, "s")) || a.Word == "police", a}
	case len(f.Words) > 0 && len(f.Shares) > 0 && f.Shares[0] >= 330 && (f.People < 500 || f.Plural):
		if f.Plural {
			return filler{words: pluralOf(f.Words[0]), plural: true}
		}
		return filler{words: definite(f.Words[0])}
	case f.People >= 500:
		return filler{words: "someone"}
	}
	return filler{words: "something"}
}

func (f filler) slot() schemas.Slot {
	if f.actor == nil {
		return schemas.Slot{Type: "ARG"}
	}
	s := f.actor.Slot
	s.Old = true
	return s
}

func be(subject filler, negated bool) string {
	verb := "is"
	if subject.plural {
		verb = "are"
	}
	if negated {
		return verb + " not"
	}
	return verb
}

// present returns a verb, which may have a particle, in the present tense.
func present(verb string, subject filler, negated bool) string {
	first, particle, _ := strings.Cut(verb, " ")
	switch {
	case first == "be":
		return be(subject, negated) + " " + particle
	case negated && subject.plural:
		return "do not " + verb
	case negated:
		return "does not " + verb
	case subject.plural:
		return verb
	case first == "have":
		return "has " + particle
	}
	return withS(first) + " " + particle
}

func pluralOf(noun string) string {
	irregular := map[string]string{"person": "people", "people": "people", "police": "police", "man": "men", "woman": "women", "child": "children", "life": "lives"}
	if plural, ok := irregular[noun]; ok {
		return plural
	}
	return withS(noun)
}

func withS(word string) string {
	n := len(word)
	consonant := n > 1 && !strings.Contains("aeiou", word[n-2:n-1])
	switch {
	case consonant && word[n-1] == 'y':
		return word[:n-1] + "ies"
	case consonant && word[n-1] == 'o', slices.ContainsFunc([]string{"s", "x", "z", "ch", "sh"}, func(end string) bool { return strings.HasSuffix(word, end) }):
		return word + "es"
	}
	return word + "s"
}
