package abstract

import (
	"slices"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

var (
	// domestic has the kinds of event that an actor mostly does in its own country.
	domestic = text.Set(`coup protest riot strike election appointment resignation dismissal legislation ban emergency
		arrest charge trial conviction acquittal sentence execution release investigation ruling seizure`)
	// international has the kinds of event that pass between countries, and so need not be where their story is.
	international = text.Set("sanction tariff talks visit agreement threat aid ceasefire acquisition")
)

// setScenes gives each happening the place where it happened. It needs the countries of the actors.
//
// A report names its place once, and later speaks only of "the blast" and "police". So an event that has a kind and
// no place of its own is put where the story is: at the place of the first event if it tells of that event again,
// and otherwise only in a country.
func setScenes(g *gazetteer.Gazetteer, geo geography, happenings []happening) {
	home := geo.home()
	var lead *happening
	for i := range happenings {
		h := &happenings[i]
		h.Place = h.namedPlace(g)
		switch {
		case h.Kind == "" || international[h.Kind]:
		case h.Place != nil && lead == nil && h.Modality == schemas.Asserted:
			lead = h
		case h.Place != nil:
		case lead != nil && h.Kind == lead.Kind && h.isDefinite() && len(h.sentence.places) == 0:
			h.Place = lead.Place
		default:
			h.Place = g.Place(h.impliedCountry(home))
		}
	}
}

// home returns the country that a text is about, or "" if none clearly leads.
func (geo geography) home() string {
	if geo.chief != nil {
		return geo.chief.Country
	}
	// A text that names no place may still tell of "Kenyan police" and of no other people.
	if slices.ContainsFunc(geo.mentions, func(m schemas.PlaceMention) bool { return !m.Demonym }) {
		return ""
	}
	var countries []string
	for _, m := range geo.mentions {
		countries = append(countries, m.Country)
	}
	return sole(countries)
}

// sole returns the one value that a list has, however often, or "" if it has none or several.
func sole(values []string) string {
	if len(slices.Compact(values)) != 1 {
		return ""
	}
	return values[0]
}

// namedPlace returns the place that a happening's own sentence gives it, or nil.
func (h *happening) namedPlace(g *gazetteer.Gazetteer) *schemas.Place {
	s := h.sentence
	word := h.scene
	switch {
	case h.Kind == "":
		word = h.adjunctOfPlace()
	case s.placeAt(word) == nil && harmful[h.Kind] && h.Object.Type == "LOC":
		// A town that is struck or flooded is the scene too.
		word = h.object
	}
	place := s.placeAt(word)
	if place == nil {
		return nil
	}
	// In "Kalda, Tessaly" and "Tessaly's port of Kalda", the coder may have chosen the wider of the two.
	inner := s.placeAt(s.Words[word].Head)
	narrower := inner != nil && inner.ID != place.ID && g.Contains(place.ID, inner.ID)
	if narrower && !s.relationIn(word, "conj") {
		return inner
	}
	return place
}

// adjunctOfPlace returns the head of the phrase that the annotator gave a happening as its location, or -1.
func (h *happening) adjunctOfPlace() int {
	p, _ := h.sentence.predicateAt(h.word)
	return headOf(argument(p, "ARGM-LOC"))
}

// impliedCountry returns the country that a happening's actor, its sentence or its report puts it in, or "".
func (h *happening) impliedCountry(home string) string {
	s := h.sentence
	var named []string
	for word := range s.Words {
		if place := s.placeAt(word); place != nil {
			named = append(named, place.Country)
		}
	}
	ofState := h.Subject.Country != "" && h.Subject.ID == h.Subject.Country
	switch {
	case domestic[h.Kind] && ofState:
		return h.Subject.Country
	case len(named) == 0 || sole(named) == home:
		return home
	}
	return ""
}

// isDefinite reports whether a happening is told as one that the reader knows of, as "the blast" is.
func (h *happening) isDefinite() bool {
	s := h.sentence
	return s.isNoun(h.word) && s.lemmaIn(s.Child(h.word, "det"), "the", "this")
}
