package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/coder"
)

// participants has the phrases that take part in an event. Each is nil if the sentence has none.
type participants struct {
	subject, object, modifier *parse.Argument
	// place is the word that names where the event happened, or -1.
	place int
}

// participantsOf returns who takes part in the event of a compound. The roles of an event's own predicate often miss
// who is behind a piece of news, as in "a Russian drone strike" or "talks between A and B". So for an event that has
// a kind, the coder chooses from the whole sentence.
func (s *sentence) participantsOf(compound []parse.Predicate) participants {
	first, last := compound[0], compound[len(compound)-1]
	p := participants{
		subject:  argument(last, "ARG0"),
		object:   argument(last, "ARG1"),
		modifier: modifier(last),
		place:    -1,
	}
	if p.subject == nil && p.object == nil {
		p.subject = argument(first, "ARG0")
	}
	kind := s.kinds[last.Word]
	if kind == "" {
		return p
	}
	cast := s.castOf(last.Word)
	actor, target := cast[coder.Actor], cast[coder.Target]
	p.place = cast[coder.Place]
	// The winner is the target of an election, but whoever "defeats" a rival must stay the subject of that verb.
	if target >= 0 && target == headOf(p.subject) && s.isVerb(last.Word) {
		return p
	}
	if actor < 0 && armed[kind] {
		actor = s.ownerOfWeapon(last.Word, target)
	}
	if actor >= 0 || !actorless[kind] && !s.isNamedDoer(last.Word, headOf(p.subject)) {
		p.subject = s.phraseAt(last, actor, target)
	}
	// A verb keeps its own object if the coder finds no target, as in "resigned her seat".
	own := headOf(p.object)
	hasOwn := own >= 0 && own != actor && s.relationIn(own, "obj")
	if target >= 0 || !hasOwn {
		p.object = s.phraseAt(last, target, actor)
	}
	if head := headOf(p.modifier); head == actor || head == target {
		p.modifier = nil
	}
	return p
}

// isNamedDoer reports whether a word is a person's name and the subject of a verb. The coder cannot overrule that
// by finding no actor.
func (s *sentence) isNamedDoer(verb, word int) bool {
	name, ok := parse.NameAt(s.names, word)
	return ok && name.Type == "PER" && s.isVerb(verb) && s.Child(verb, "nsubj") == word
}

// actorless has the kinds that the coder gives no actor, though their verbs may have a subject, as "the blast killed
// four" and "the bank cut its rate" do.
var actorless = text.Set("death injury economic_change")

// armed has the kinds of event that are done with weapons.
var armed = text.Set("airstrike shelling bombing attack interception")

// ownerOfWeapon returns the "Iranian" of "an Iranian bomb wounds nine", or -1 if a verb has no such subject.
func (s *sentence) ownerOfWeapon(verb, target int) int {
	weapon := s.child(verb, func(i int, w *parse.Word) bool { return w.Deprel == "nsubj" && i != target })
	if weapon < 0 || !s.isVerb(verb) || !s.has(verb, "obj") {
		return -1
	}
	for i := s.Core(weapon).Start; i < weapon; i++ {
		if s.relationIn(i, "amod") && s.placeAt(i) != nil && i != target {
			return i
		}
	}
	return -1
}

// phraseAt returns the phrase that a word heads, as an argument of a predicate, or nil if the word is -1.
// The phrase stops short of the other party, so that "A and B meet" has A on one side and B on the other.
func (s *sentence) phraseAt(p parse.Predicate, head, other int) *parse.Argument {
	if head < 0 {
		return nil
	}
	holdsOther := other >= 0 && s.Under(other, head)
	for i, a := range p.Arguments {
		if a.Head == head && !holdsOther {
			return &p.Arguments[i]
		}
	}
	words := s.Phrase(head, func(child int) bool {
		switch s.Words[child].Relation() {
		case "case", "det", "amod", "compound", "nummod", "flat", "nmod", "conj", "advmod", "punct":
			return !s.Under(p.Word, child) && (other < 0 || !s.Under(other, child))
		}
		return false
	})
	return &parse.Argument{Span: words, Head: head}
}
