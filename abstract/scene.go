package abstract

import (
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// local has the kinds of event that happen on the ground, and so near the rest of their story. A statement, a
// sanction or a deal may come from anywhere.
var local = text.Set(`airstrike shelling bombing attack clash offensive capture kidnapping coup protest riot strike
	election emergency arrest charge trial conviction acquittal sentence execution seizure earthquake flood storm fire
	eruption landslide crash explosion accident evacuation rescue disruption death injury`)

// setScenes gives each happening the place where it happened.
//
// A report names its place once, and later speaks only of "the blast" and "police". So an event whose sentence names
// no other country is put where the story is: at the place of the first event if it tells of that event again, and
// otherwise only in that place's country.
func setScenes(g *gazetteer.Gazetteer, geo geography, happenings []happening) {
	var lead *happening
	for i := range happenings {
		h := &happenings[i]
		h.Place = h.namedPlace(g)
		if !local[h.Kind] {
			continue
		}
		switch {
		case lead == nil && h.Place != nil && h.Modality == schemas.Asserted:
			lead = h
		case h.Place == nil && h.scene < 0:
			h.Place = h.impliedPlace(g, geo, lead)
		}
	}
}

// namedPlace returns the place that a happening's own sentence gives it, or nil.
func (h *happening) namedPlace(g *gazetteer.Gazetteer) *schemas.Place {
	s := h.sentence
	word := h.scene
	if h.Kind == "" {
		word = h.adjunctOfPlace()
	}
	place := s.placeAt(word)
	if place == nil {
		return nil
	}
	// In "Kalda, Tessaly" and "Tessaly's port of Kalda", the coder may have chosen the wider of the two.
	for i := range s.Words {
		inner := s.placeAt(i)
		narrower := inner != nil && inner.ID != place.ID && g.Contains(place.ID, inner.ID)
		if narrower && s.Words[word].Head == i && !s.relationIn(word, "conj") {
			return inner
		}
	}
	return place
}

// adjunctOfPlace returns the head of the phrase that the annotator gave a happening as its location, or -1.
func (h *happening) adjunctOfPlace() int {
	p, _ := h.sentence.predicateAt(h.word)
	return headOf(argument(p, "ARGM-LOC"))
}

// impliedPlace returns the place that the rest of a report gives a happening, or nil. Lead is the report's first
// event that has a place, and may be nil.
func (h *happening) impliedPlace(g *gazetteer.Gazetteer, geo geography, lead *happening) *schemas.Place {
	if geo.chief == nil || geo.chief.Country == "" {
		return nil
	}
	country := geo.chief.Country
	if lead != nil && lead.Place.Country != country {
		return nil
	}
	// With no such event, the report must name the place as a scene, and not only as an actor.
	if lead == nil && (geo.dateline == nil || geo.dateline.Country != country) && geo.chief.ID == country {
		return nil
	}
	namesAny := false
	for _, place := range h.sentence.places {
		if place.Country != country {
			return nil
		}
		namesAny = true
	}
	if lead != nil && h.Kind == lead.Kind && h.isDefinite() && !namesAny {
		return lead.Place
	}
	return g.Place(country)
}

// isDefinite reports whether a happening is told as one that the reader knows of, as "the blast" is.
func (h *happening) isDefinite() bool {
	s := h.sentence
	return s.isNoun(h.word) && s.lemmaIn(s.Child(h.word, "det"), "the", "this")
}
