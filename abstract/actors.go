package abstract

import (
	"ensue/internal/entity/actors"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

var (
	// undergone has the events whose subject is a city, and not the government that sits there.
	undergone = text.Set(`host suffer experience record see endure face brace swelter celebrate mark lose have lie sit
		become remain wake shake burn flood win beat surround lock`)
	// addressed has the events that are done to a government, and not to the city in which it sits.
	addressed = text.Set(`accuse blame condemn criticize criticise denounce warn urge ask tell press pressure persuade
		call threaten sanction punish support back thank praise assure inform notify negotiate negotiation talk agree
		agreement deal cooperate side ally recognize recognise oppose defy sue engage consult invite`)
)

// identify gives ids and countries to the slots of some happenings.
func (c *cast) identify(happenings []happening) {
	for _, h := range happenings {
		s := h.sentence
		event := s.lemma(h.word)
		c.fill(&h.Subject, s, h.subject, !undergone[event])
		c.fill(&h.Object, s, h.object, addressed[event])
		c.fill(&h.Modifier, s, h.modifier, addressed[event])
	}
}

// fill gives a slot the id and the country of the phrase that a word heads. If the slot is one that a government
// would fill, a capital in it stands for its government.
func (c *cast) fill(slot *schemas.Slot, s *sentence, word int, government bool) {
	if word < 0 || slot.Kind == "clause" {
		return
	}
	r := c.referentOf(s, word)
	if r == (referent{}) {
		r = c.possessor(s, word)
	}
	if r.name == nil && !s.indefinite(word) {
		r = r.completed(c.entity(slot.Entity), &s.tokens[word])
	}
	if seated := c.seatedAt(r.name); seated.ID != "" && government && c.mayGovern(s, word) {
		r.Actor = seated
	}
	slot.ID = r.ID
	slot.Country = r.Country
}

// seatedAt returns the government or the international body that a city's name may stand for, or the zero Actor.
func (c *cast) seatedAt(n *actorName) actors.Actor {
	if n == nil || n.place == nil || !n.listed {
		return actors.Actor{}
	}
	a := c.table.Identify(n.written, actors.Context{})
	if a.Sort != actors.Seat && a.Sort != actors.Body {
		return actors.Actor{}
	}
	return a
}

// mayGovern reports whether a mention of a capital may stand for a government. "In Moscow", "the city", "a Moscow
// attack" and "Moscow, Russia" do not.
func (c *cast) mayGovern(s *sentence, word int) bool {
	n := c.nameAt[s][word]
	if n == nil {
		return s.tokens[word].UPOS == "PRON"
	}
	preposition := s.preposition(word)
	located := locatives[preposition] || preposition == "at" || c.countryAfterComma(n) == n.country()
	return !located && !s.relationIn(n.head(), "compound")
}

// Actors returns the actor or the place that each of some names in an annotation stands for, so that the ids can be
// scored. A capital counts as a city, and the name of a people as its country. A span that is no name gets no id.
func (r *Reader) Actors(a *schemas.Annotation, names []schemas.Span) ([]actors.Actor, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	d := newDocument(a, r.english)
	c := r.newCast(d, d.locate(r.places).mentions)
	bySpan := map[schemas.Span]actors.Actor{}
	for _, n := range c.names {
		bySpan[n.sentence.bytes(n.Span)] = n.referent().Actor
	}
	found := make([]actors.Actor, len(names))
	for i, name := range names {
		found[i] = bySpan[name]
	}
	return found, nil
}
