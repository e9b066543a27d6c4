package story

import (
	"cmp"
	"slices"

	"ensue/internal/entity"
	"ensue/schemas"
)

// An Entity is one person, place or thing of a story.
type Entity struct {
	schemas.Actor
	// identity comes from the fullest name that the story has given the entity.
	identity entity.Identity
	// lastDocument is the index of the latest document to tell of the entity.
	lastDocument int
}

// A Place locates an event by the index of its document, and its index in that document.
type Place struct{ Document, Event int }

// A Weave is the documents of a story as one stream.
type Weave struct {
	Entities []*Entity
	// Events has the events of each document, with the story's entities in their slots.
	Events [][]schemas.Event
	// First has, for each of those events, the place where the story first told of it.
	First [][]Place

	// byKey has the entities under each key of their identities.
	byKey map[string][]*Entity
	// byLemma has the places of the events that repeat no earlier document.
	byLemma map[string][]Place
}

// NewWeave weaves some valid documents, in the order in which they came.
func NewWeave(documents []*schemas.Events) *Weave {
	w := &Weave{byKey: map[string][]*Entity{}, byLemma: map[string][]Place{}}
	for n, d := range documents {
		w.add(n, d)
	}
	return w
}

// add weaves in the nth document.
func (w *Weave) add(n int, d *schemas.Events) {
	events := slices.Clone(d.Events)
	first := make([]Place, len(events))
	byOwnID := map[int]*Entity{}
	for i := range events {
		e := &events[i]
		w.link(&e.Subject, n, byOwnID)
		w.link(&e.Object, n, byOwnID)
		w.link(&e.Modifier, n, byOwnID)
		first[i] = w.firstTelling(e, Place{Document: n, Event: i})
	}
	// The new events are listed only now, so that two events of one document are never merged.
	for i, e := range events {
		if first[i].Document == n {
			w.byLemma[e.Lemma] = append(w.byLemma[e.Lemma], first[i])
		}
	}
	w.Events = append(w.Events, events)
	w.First = append(w.First, first)
}

// firstTelling returns the place of the earliest event that an event repeats, or else the event's own place.
func (w *Weave) firstTelling(e *schemas.Event, own Place) Place {
	for _, p := range w.byLemma[e.Lemma] {
		if repeats(e, &w.Events[p.Document][p.Event]) {
			return p
		}
	}
	return own
}

// link puts the story's entity in a slot of the nth document. The map byOwnID has the story's entities
// by the ids that the document itself gave them, so that its own coreference is kept.
func (w *Weave) link(s *schemas.Slot, n int, byOwnID map[int]*Entity) {
	if s.Name == "" {
		s.Entity = 0
		return
	}
	e := byOwnID[s.Entity]
	if e == nil {
		e = w.findOrAdd(entity.Identify(*s))
		if s.Entity != 0 {
			byOwnID[s.Entity] = e
		}
	}
	if e.lastDocument != n {
		e.lastDocument = n
		e.Documents++
	}
	s.Entity = e.ID
	s.Old = s.Old || e.Documents > 1
	if e.identity.Named() {
		s.Name = e.Name
		s.Type = e.Type
		s.Word = cmp.Or(e.identity.Word, s.Word)
	}
}

// findOrAdd returns the entity with an identity, which may be new. The entity takes the name if it is fuller.
func (w *Weave) findOrAdd(id entity.Identity) *Entity {
	e := w.find(id)
	if e == nil {
		e = &Entity{Actor: schemas.Actor{ID: len(w.Entities) + 1}, lastDocument: -1}
		w.Entities = append(w.Entities, e)
	}
	if e.Name == "" || id.Fuller(e.identity) {
		e.Name = id.Name
		e.Type = id.Type
		e.identity = id
		for _, key := range id.Keys() {
			w.byKey[key] = append(w.byKey[key], e)
		}
	}
	return e
}

// find returns the entity that fits an identity and was told of last, or nil.
func (w *Weave) find(id entity.Identity) (found *Entity) {
	if id.Blank() {
		return nil
	}
	for _, key := range id.Keys() {
		for _, e := range w.byKey[key] {
			later := found == nil || e.lastDocument > found.lastDocument
			numberAgrees := id.Named() || e.identity.Plural == id.Plural
			if later && numberAgrees && e.identity.Same(id) {
				found = e
			}
		}
	}
	return found
}

// Named returns the entity with a proper name, or nil.
func (w *Weave) Named(name schemas.ProperName) *Entity {
	return w.find(entity.Identify(schemas.Slot{Name: name.Text, Type: name.Type}))
}

// repeats reports whether an event tells again of an earlier event that has its lemma.
func repeats(e, earlier *schemas.Event) bool {
	if e.Modality != earlier.Modality || e.Negated != earlier.Negated {
		return false
	}
	bothPlaced := e.Modifier.Type == "LOC" && earlier.Modifier.Type == "LOC"
	if bothPlaced && e.Modifier.Entity != earlier.Modifier.Entity {
		return false
	}
	return agree(e.Subject, earlier.Subject) && agree(e.Object, earlier.Object)
}

// agree reports whether two linked slots have one entity, or either leaves its entity unsaid.
func agree(a, b schemas.Slot) bool {
	if a.Entity == b.Entity {
		return true
	}
	// A clause is blank, but two clauses are two things said.
	if a.Kind == "clause" || b.Kind == "clause" {
		return false
	}
	return entity.Identify(a).Blank() || entity.Identify(b).Blank()
}
