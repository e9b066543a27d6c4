package abstract

import (
	"ensue/internal/lang/kinds"
	"ensue/internal/lang/parse"
	"ensue/internal/model/coder"
)

// participants has the phrases that take part in an event. Each is nil if the sentence has none.
type participants struct {
	subject, object, modifier *parse.Argument
	// place is the word that names where the event happened, or -1.
	place int
}

// participantsOf returns who takes part in the event of a compound. The roles of an event's own predicate seldom tell who
// is behind a piece of news, as in "a Russian drone strike" or "talks between A and B". So for an event that has a
// kind, the coder chooses from the whole sentence.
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
	cast := s.coding.Cast(last.Word, kind)
	actor, target := cast[coder.Actor], cast[coder.Target]
	// No one is the actor of a death, but "the blast killed four" still has a subject.
	if casualty := kind == kinds.Death || kind == kinds.Injury; actor >= 0 || !casualty {
		p.subject = s.phraseAt(last, actor, target)
	}
	p.object = s.phraseAt(last, target, actor)
	p.place = cast[coder.Place]
	if head := headOf(p.modifier); head == actor || head == target {
		p.modifier = nil
	}
	return p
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
