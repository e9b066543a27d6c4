package story

import (
	"cmp"
	"slices"

	"ensue/schemas"
)

// An Entity is one person, place or thing of a story.
type Entity struct {
	schemas.Actor
	known identity
	// last is the latest document to tell of it.
	last int
}

// A Place is that of an event: the index of its document, and its index there.
type Place struct{ Document, Event int }

// A Weave is the documents of a story as one stream.
type Weave struct {
	Entities []*Entity
	// Events has those of each document, with the story's entities in their slots.
	Events [][]schemas.Event
	// First has, for each of those, where the story first told of it.
	First [][]Place

	documents []*schemas.Events
	byKey     map[string][]*Entity
	byLemma   map[string][]Place
}

// NewWeave weaves some valid documents, in the order in which they came.
func NewWeave(documents []*schemas.Events) *Weave {
	w := &Weave{documents: documents, byKey: map[string][]*Entity{}, byLemma: map[string][]Place{}}
	for n, d := range documents {
		events, first, own := slices.Clone(d.Events), make([]Place, len(d.Events)), map[int]*Entity{}
		for i := range events {
			e := &events[i]
			for _, s := range []*schemas.Slot{&e.Subject, &e.Object, &e.Modifier} {
				w.link(s, n, own)
			}
			first[i] = Place{n, i}
			if at := slices.IndexFunc(w.byLemma[e.Lemma], func(p Place) bool { return repeats(e, &w.Events[p.Document][p.Event]) }); at >= 0 {
				first[i] = w.byLemma[e.Lemma][at]
			}
		}
		for i, e := range events {
			if first[i].Document == n {
				w.byLemma[e.Lemma] = append(w.byLemma[e.Lemma], first[i])
			}
		}
		w.Events, w.First = append(w.Events, events), append(w.First, first)
	}
	return w
}

// link puts the story's entity in a slot of the nth document. Own has those of the document's own ids.
func (w *Weave) link(s *schemas.Slot, n int, own map[int]*Entity) {
	if s.Name == "" {
		s.Entity = 0
		return
	}
	e := own[s.Entity]
	if e == nil {
		id := identify(*s)
		if e = w.find(id); e == nil {
			e = &Entity{Actor: schemas.Actor{ID: len(w.Entities) + 1}, last: -1}
			w.Entities = append(w.Entities, e)
		}
		if e.Name == "" || id.named() && len(id.marks) > len(e.known.marks) {
			e.Name, e.Type, e.known = s.Name, s.Type, id
			for _, key := range id.keys() {
				w.byKey[key] = append(w.byKey[key], e)
			}
		}
		if s.Entity != 0 {
			own[s.Entity] = e
		}
	}
	if e.last != n {
		e.Documents, e.last = e.Documents+1, n
	}
	if s.Entity, s.Old = e.ID, s.Old || e.Documents > 1; e.known.named() {
		s.Name, s.Type, s.Word = e.Name, e.Type, cmp.Or(e.known.Word, s.Word)
	}
}

// find returns the entity that fits and was told of last, or nil.
func (w *Weave) find(id identity) (found *Entity) {
	if id.blank() {
		return nil
	}
	for _, key := range id.keys() {
		for _, e := range w.byKey[key] {
			if (found == nil || e.last > found.last) && !e.known.blank() && (id.named() || e.known.Plural == id.Plural) && e.known.same(id) {
				found = e
			}
		}
	}
	return found
}

// Named returns the entity with a proper name, or nil.
func (w *Weave) Named(name schemas.ProperName) *Entity {
	return w.find(identify(schemas.Slot{Name: name.Text, Type: name.Type}))
}

// repeats reports whether an event tells of an earlier one with its lemma again.
func repeats(e, earlier *schemas.Event) bool {
	agree := func(a, b schemas.Slot) bool {
		// Two clauses are two things said.
		return a.Entity == b.Entity || a.Kind != "clause" && b.Kind != "clause" && (identify(a).blank() || identify(b).blank())
	}
	elsewhere := e.Modifier.Type == "LOC" && earlier.Modifier.Type == "LOC" && e.Modifier.Entity != earlier.Modifier.Entity
	return e.Modality == earlier.Modality && e.Negated == earlier.Negated && !elsewhere && agree(e.Subject, earlier.Subject) && agree(e.Object, earlier.Object)
}

// Stream returns the last few sentences that told anything new, with only their new events.
func (w *Weave) Stream(most int) (events []schemas.Event, sentences []schemas.Gist) {
	for n, d := range w.documents {
		last := -1
		for i, e := range w.Events[n] {
			if w.First[n][i].Document != n {
				continue
			} else if e.Sentence != last {
				s := d.Sentences[e.Sentence]
				if s.Text, s.Names = "", nil; d.Annotator != w.documents[len(w.documents)-1].Annotator {
					s.Vector = nil
				}
				sentences, last = append(sentences, s), e.Sentence
			}
			e.Sentence = len(sentences) - 1
			events = append(events, e)
		}
	}
	cut := max(0, len(sentences)-most)
	events = slices.DeleteFunc(events, func(e schemas.Event) bool { return e.Sentence < cut })
	for i := range events {
		events[i].Sentence -= cut
	}
	return events, sentences[cut:]
}

// Lead returns a valid document as far as so many sentences, with no links and no stream.
func Lead(d *schemas.Events, sentences int) *schemas.Events {
	lead := *d
	events, _ := slices.BinarySearchFunc(d.Events, sentences, func(e schemas.Event, n int) int { return e.Sentence - n })
	lead.Events, lead.Sentences, lead.Links = d.Events[:events], d.Sentences[:min(sentences, len(d.Sentences))], nil
	if t := d.Thread; t != nil {
		lead.Thread = &schemas.Thread{Joined: t.Joined, Time: t.Time, Expires: t.Expires}
	}
	return &lead
}
