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
	// first is where the head of its first mention starts.
	first int
	// used says that an earlier event has it.
	used bool
}

// describe fills in what one mention says of the entity.
func (e *entity) describe(s *sentence, head int, words parse.Span) {
	t := s.tokens[head]
	if e.Kind == "" {
		e.Kind = t.Kind
	}
	if t.UPOS == "PRON" || e.Word != "" || !strings.Contains(e.Name, t.Text) {
		return
	}
	e.Word = s.lemma(head)
	e.Plural = t.XPOS == "NNS" || t.XPOS == "NNPS" && e.Type != "LOC" || s.coordinated(head, words)
}

func (s *sentence) coordinated(head int, words parse.Span) bool {
	return s.child(head, func(i int, w *parse.Word) bool { return w.Deprel == "conj" && i < words.End }) >= 0
}

// slot returns the filler of an argument, which may be nil.
func (d *document) slot(s *sentence, arg *parse.Argument) schemas.Slot {
	if arg == nil {
		return schemas.Slot{Type: "ARG"}
	}
	m := d.mention(s, arg)
	slot := m.Slot
	slot.Text, slot.Old = d.quote(m.Span), m.used || m.first < s.tokens[arg.Head].Start
	if s.Child(arg.Head, "case") >= arg.Start || slot.Kind == "clause" {
		slot.Preposition = s.preposition(arg.Head)
	}
	m.used = true
	return slot
}

// mention returns the mention that an argument is, and makes one if there is none.
func (d *document) mention(s *sentence, arg *parse.Argument) mention {
	head, words := arg.Head, arg.Span
	for words.Start < head && (s.Words[words.Start].Deprel == "case" || s.Words[words.Start].Deprel == "fixed") {
		words.Start++
	}
	if words.End > head+1 && s.Words[words.End-1].Deprel == "case" {
		words.End--
	}
	group := s.coordinated(head, words)
	var last int
	if group {
		last = s.tokens[s.Child(head, "conj")].Start
	}
	if i := slices.IndexFunc(s.mentions[head], func(m mention) bool { return !group || m.End > last }); i >= 0 {
		return s.mentions[head][i]
	}

	core := s.Core(head)
	if group {
		core.End = words.End
	}
	core = parse.Span{Start: max(core.Start, words.Start), End: min(core.End, words.End)}
	d.lastEntity++
	e := &entity{Slot: schemas.Slot{Type: "ARG", Entity: d.lastEntity}, first: s.tokens[head].Start}
	if name, ok := parse.NameAt(s.names, head); ok {
		e.Type = name.Type
		if !group {
			core = name.Span
		}
	}
	e.Name = d.quote(s.bytes(core))
	e.describe(s, head, words)
	if s.tokens[head].UPOS == "VERB" || s.child(head, func(i int, w *parse.Word) bool { return w.Deprel == "cop" && i >= words.Start && i < words.End }) >= 0 {
		e.Name, e.Type, e.Kind, e.Plural = d.quote(s.bytes(words)), "ARG", "clause", false
	}
	m := mention{s.bytes(words), e}
	s.mentions[head] = append(s.mentions[head], m)
	return m
}
