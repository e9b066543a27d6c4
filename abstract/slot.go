package abstract

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// An entity holds what is the same in every slot that it fills.
type entity struct {
	schemas.Slot
	// first is the byte at which the head of its first mention starts.
	first int
	// used says that the entity has filled an earlier slot.
	used bool
	// named is the word that heads the entity's name. Its sentence is nil if no mention has that word.
	named wordPlace
}

// A mention is a phrase of the text, and the entity that it refers to.
type mention struct {
	schemas.Span
	*entity
}

// describe fills in what a mention says of the entity, unless an earlier mention has said it.
// Word and Plural come from a mention whose head is in the entity's name.
func (e *entity) describe(s *sentence, head int, words parse.Span) {
	t := &s.tokens[head]
	if e.Kind == "" {
		e.Kind = t.Kind
	}
	if t.UPOS == "PRON" || e.Word != "" || !strings.Contains(e.Name, t.Text) {
		return
	}
	e.Word = s.lemma(head)
	e.named = wordPlace{s, head}
	// A place such as "the Netherlands" is one thing.
	pluralName := t.XPOS == "NNPS" && e.Type != "LOC"
	e.Plural = t.XPOS == "NNS" || pluralName || s.coordinated(head, words)
}

// isOtherCountry reports whether a word and the entity's name are places in two countries, which coreference has
// joined by mistake.
func (e *entity) isOtherCountry(s *sentence, word int) bool {
	if e.named.sentence == nil || e.Type != "LOC" {
		return false
	}
	own := e.named.sentence.placeAt(e.named.word)
	other := s.placeAt(word)
	return own != nil && other != nil && own.Country != other.Country
}

// coordinated reports whether a phrase joins its head to another, as "Roke and Sayer" does.
func (s *sentence) coordinated(head int, words parse.Span) bool {
	return s.hasChild(head, func(i int, w *parse.Word) bool { return w.Deprel == "conj" && i < words.End })
}

// slot returns the slot that an argument fills, and marks its entity as used. A nil argument gives an empty slot.
func (d *document) slot(s *sentence, arg *parse.Argument) schemas.Slot {
	if arg == nil {
		return schemas.Slot{Type: "ARG"}
	}
	m := d.mention(s, arg)
	slot := m.Slot
	slot.Text = d.quote(m.Span)
	slot.Old = m.used || m.first < s.tokens[arg.Head].Start
	if s.Child(arg.Head, "case") >= arg.Start || slot.Kind == "clause" {
		slot.Preposition = s.preposition(arg.Head)
	}
	m.used = true
	return slot
}

// mention returns the mention that an argument is. If the annotation has none, it adds a mention of a new entity.
func (d *document) mention(s *sentence, arg *parse.Argument) mention {
	head := arg.Head
	words := s.withoutCase(head, arg.Span)
	group := s.coordinated(head, words)
	// A group shares its head with its first part, but only the group's mention reaches the second part.
	second := s.Child(head, "conj")
	fits := func(m mention) bool {
		sameExtent := second < 0 || group == (m.End > s.tokens[second].Start)
		return sameExtent && !m.isOtherCountry(s, head)
	}
	if i := slices.IndexFunc(s.mentions[head], fits); i >= 0 {
		return s.mentions[head][i]
	}
	m := mention{s.bytes(words), d.newEntity(s, head, words, group)}
	s.mentions[head] = append(s.mentions[head], m)
	return m
}

// withoutCase returns a phrase without the preposition before it and the possessive "'s" after it.
func (s *sentence) withoutCase(head int, words parse.Span) parse.Span {
	for ; words.Start < head; words.Start++ {
		if deprel := s.Words[words.Start].Deprel; deprel != "case" && deprel != "fixed" {
			break
		}
	}
	if words.End > head+1 && s.Words[words.End-1].Deprel == "case" {
		words.End--
	}
	return s.WithBound(words)
}

// newEntity returns an entity for a phrase that the annotation has in no entity.
func (d *document) newEntity(s *sentence, head int, words parse.Span, group bool) *entity {
	d.lastEntity++
	e := &entity{Slot: schemas.Slot{Type: "ARG", Entity: d.lastEntity}, first: s.tokens[head].Start}
	core := s.Core(head)
	core.Start = max(core.Start, words.Start)
	if group || core.End > words.End {
		core.End = words.End
	}
	if name, ok := parse.NameAt(s.names, head); ok {
		e.Type = name.Type
		if !group {
			core = name.Span
		}
	}
	e.Name = d.quote(s.bytes(core))
	e.describe(s, head, words)
	if s.isClause(head, words) {
		e.Name = d.quote(s.bytes(words))
		e.Type = "ARG"
		e.Kind = "clause"
		e.Plural = false
	}
	return e
}

// isClause reports whether a phrase is headed by a verb, or has a copula in it.
func (s *sentence) isClause(head int, words parse.Span) bool {
	isCopula := func(i int, w *parse.Word) bool { return w.Deprel == "cop" && words.Contains(i) }
	return s.isVerb(head) || s.hasChild(head, isCopula)
}
