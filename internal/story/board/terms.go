package board

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/lexicon"
	"ensue/internal/model/atlas"
	"ensue/internal/story/incident"
	"ensue/schemas"
)

// leadSentences is how many sentences of a document say what it is about. The rest give detail and background.
const leadSentences = 3

// describe returns the terms of a document, but for the words of its tellings. Shown is the part that is kept.
func (c *change) describe(d, shown *schemas.Events) entries {
	es := entries{everything: {}}
	es.addWords(headline(d), 0)
	for _, s := range shown.Sentences {
		for _, name := range s.Names {
			es.addPhrase(name.Text, asName, 0)
		}
	}
	for _, e := range shown.Events {
		es.addEvent(&e)
	}
	for _, r := range d.Thread.Reports {
		if !r.Recalled {
			es.add(kindTerm(r.Kind), 0, 0)
			es.addActor(r.Subject)
			es.addActor(r.Object)
		}
	}
	for _, place := range scenes(d) {
		for _, t := range c.placeTerms(&place) {
			es.add(t, 0, 0)
		}
	}
	return es
}

// headline returns the title of a document, or else its first sentence.
func headline(d *schemas.Events) string {
	if d.Title != "" || len(d.Sentences) == 0 {
		return d.Title
	}
	return d.Sentences[0].Text
}

// scenes returns the places at which a document's news happens, with the place of its first incident first.
// A place that is only named, or is the place of something that the document looks back at, is no scene.
func scenes(d *schemas.Events) (places []schemas.Place) {
	seen := map[string]bool{}
	add := func(p *schemas.Place) {
		if p != nil && !seen[p.ID] {
			seen[p.ID] = true
			places = append(places, *p)
		}
	}
	reported := map[int]bool{}
	for _, r := range d.Thread.Reports {
		for _, event := range r.Events {
			reported[event] = true
		}
		if !r.Recalled {
			add(r.Place)
		}
	}
	// A vote that is still to come, or a visit, is no incident but does have a place.
	for i, e := range d.Events {
		if e.Sentence < leadSentences && !reported[i] && e.Modality != schemas.Negated {
			add(e.Place)
		}
	}
	return places
}

func isNamed(s schemas.Slot) bool { return s.Type != "ARG" && s.Name != "" }

func (es entries) addEvent(e *schemas.Event) {
	if e.Modality == schemas.Asserted && !lexicon.Stop(e.Lemma) {
		es.addPhrase(e.Lemma, asPredicate, 0)
	}
	for _, s := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
		if isNamed(s) {
			es.addPhrase(s.Name, asName, 0)
		}
	}
	for _, s := range []schemas.Slot{e.Subject, e.Object} {
		if isNamed(s) || s.ID != "" {
			es.addActor(&schemas.Party{Name: s.Name, ID: s.ID})
		}
	}
}

// addActor adds the terms of a party, which may be nil.
func (es entries) addActor(p *schemas.Party) {
	if p != nil {
		es.add(actorTerm(p), 0, 0)
		es.addPhrase(p.Name, asActor, 0)
	}
}

// addTelling adds the words by which a search finds an incident, which some events of a document tell of.
func (es entries) addTelling(in number, t *incident.Telling, d *schemas.Events, events []int) {
	// The lemma of "explosion" is explode.
	for _, i := range events {
		if 0 <= i && i < len(d.Events) {
			es.addWords(d.Events[i].Lemma, in)
		}
	}
	es.addWords(t.Sentence, in)
	es.addWords(t.Kind, in)
	if t.Place != nil {
		es.addPhrase(t.Place.Name, 0, in)
	}
	for _, p := range []*schemas.Party{t.Subject, t.Object} {
		if p != nil {
			es.addPhrase(p.Name, 0, in)
		}
	}
}

func (es entries) addWords(passage string, in number) {
	for _, w := range words(passage) {
		if !w.common() {
			es.add(wordField+term(w.text+" "), 0, in)
		}
	}
}

func (es entries) addPhrase(phrase string, as role, in number) {
	for _, t := range phraseTerms(wordField, phrase) {
		es.add(t, as, in)
	}
}

// factTerms returns the terms of an incident, sorted.
func (c *change) factTerms(f *schemas.Facts) []term {
	terms := []term{everything, kindTerm(f.Kind)}
	if f.Place != nil {
		terms = append(terms, c.placeTerms(f.Place)...)
	}
	for _, p := range []*schemas.Party{f.Subject, f.Object} {
		if p != nil {
			terms = append(terms, actorTerm(p))
			terms = append(terms, phraseTerms(wordField, p.Name)...)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func kindTerm(kind string) term { return kindField + term(strings.ToLower(kind)) }

// actorTerm returns the term of a party's id. For a party with no id, the whole of its name stands in.
func actorTerm(p *schemas.Party) term {
	return actorField + term(cmp.Or(p.ID, actors.Slug(clip(p.Name))))
}

// OwnPlaceID returns an id by which a query finds a place that the gazetteer lacks, whatever id it was given.
func OwnPlaceID(name string) string { return "user:" + gazetteer.Slug(clip(name)) }

// places returns the bundled gazetteer, which is loaded only once a place is written. If that fails, the change
// has failed, and the gazetteer is empty.
func (c *change) places() *gazetteer.Gazetteer {
	places, err := atlas.Bundled()
	if err != nil {
		c.Check(err)
		return gazetteer.New(&gazetteer.Table{})
	}
	return places
}

// placeTerms returns the terms of a place and of all that it lies in.
func (c *change) placeTerms(p *schemas.Place) []term {
	places := c.places()
	ids := append(places.Containers(p.ID), p.ID)
	// The bundled gazetteer does not know a user's place, but does know its country.
	if places.Level(p.ID) == 0 {
		ids = append(ids, OwnPlaceID(p.Name))
	}
	if p.Country != "" && !slices.Contains(ids, p.Country) {
		ids = append(ids, p.Country)
		ids = append(ids, places.Containers(p.Country)...)
	}
	terms := make([]term, len(ids))
	for i, id := range ids {
		terms[i] = placeField + term(id)
	}
	return terms
}
