package forecast

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ensue/internal/lang/kinds"
	"ensue/schemas"
)

// An Observation is all that forecasting needs of one version of a document.
type Observation struct {
	ID       string `json:"id"`
	Sequence int64  `json:"sequence,omitempty"`
	// Day is the day at which the document is filed.
	Day Day `json:"day"`
	// Gone says that the document has been retracted.
	Gone bool `json:"gone,omitempty"`
	// Copy says that the document repeats another. It shows that the stream is alive, and nothing else.
	Copy      bool     `json:"copy,omitempty"`
	Story     string   `json:"story,omitempty"`
	Situation string   `json:"situation,omitempty"`
	Merged    []string `json:"merged,omitempty"`
	// Mentions has the incidents that the document reports, and the events that it expects.
	Mentions []Mention `json:"mentions,omitempty"`
	Text     Text      `json:"text"`
}

// A Stance is how a document speaks of an event.
type Stance uint8

const (
	// Reported marks the first report of an incident that is given as news. Only such a report settles a forecast.
	Reported Stance = iota
	// Retold marks an incident that has been reported before, or that the document only looks back at.
	Retold
	// Expected marks an event that is planned, feared or demanded.
	Expected
	stances
)

// A Mention is what a document says of one event that has a kind.
type Mention struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Kind     string   `json:"kind"`
	Stance   Stance   `json:"stance,omitempty"`
	// Country is the country that the event counts for. It may be empty, and so may the actors.
	Country string `json:"country,omitempty"`
	Subject Actor  `json:"subject"`
	Object  Actor  `json:"object"`
	// From and To are the days for which an expected event is announced. Both are zero if it has no date to come.
	From Day `json:"from,omitempty"`
	To   Day `json:"to,omitempty"`
	// Sentence is the index of the sentence that announces the event.
	Sentence int `json:"sentence,omitempty"`
}

// An Actor is one side of a pair.
type Actor struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	ID       string   `json:"id"`
	// Type is PER, LOC, ORG or MISC if the text calls the actor by a proper name.
	Type string `json:"type"`
}

// Scopes returns the scopes that a mention in a story counts for. This is the one definition of them.
func (m *Mention) Scopes(story string) []Scope {
	scopes := make([]Scope, 0, len(Levels))
	if story != "" {
		scopes = append(scopes, Scope{Story, story})
	}
	if m.Country != "" {
		scopes = append(scopes, Scope{Country, m.Country})
	}
	if m.Subject.ID != "" && m.Object.ID != "" && m.Subject.ID != m.Object.ID {
		scopes = append(scopes, PairOf(m.Subject.ID, m.Object.ID))
	}
	return scopes
}

// MentionOf returns the mention that a report makes.
//
// Its country is that of its place, or else of its subject, or else of its object. An actor that is a place stands
// for its country. A target with no id is its country, and an assault on an unknown target is on the country in
// which it happened.
func MentionOf(r *schemas.Report) Mention {
	var subject, object schemas.Party
	var place schemas.Place
	if r.Subject != nil {
		subject = *r.Subject
	}
	if r.Object != nil {
		object = *r.Object
	}
	if r.Place != nil {
		place = *r.Place
	}
	m := Mention{
		Kind:    r.Kind,
		Country: cmp.Or(place.Country, subject.Country, object.Country),
		Subject: actorOf(subject),
		Object:  actorOf(object),
	}
	if !r.New || r.Recalled {
		m.Stance = Retold
	}
	if m.Object.ID == "" {
		m.Object.ID = object.Country
	}
	if m.Object.ID == "" && assaults()[r.Kind] {
		m.Object.ID = place.Country
	}
	return m
}

func actorOf(p schemas.Party) Actor {
	switch {
	case p.ID == "":
		return Actor{}
	case p.Country != "" && strings.Contains(p.ID, ":"):
		// Only the id of a place has a prefix, such as that of geonames:706483.
		return Actor{ID: p.Country}
	case p.Type == "ARG" || isCountry(p.ID):
		return Actor{ID: p.ID}
	}
	return Actor{ID: p.ID, Type: p.Type}
}

// isCountry reports whether an actor's id is the code of a country.
func isCountry(id string) bool {
	isCapital := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	return len(id) == 2 && isCapital(id[0]) && isCapital(id[1])
}

var assaults = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, k := range kinds.Bundled() {
		set[k.Name] = k.Plover == "ASSAULT"
	}
	return set
})

// mostMentions bounds the reports of one document, and also its expected events.
const mostMentions = 256

// Observe cuts an observation from a record of the topic threads. It returns nil if the record has no thread, as a
// superseded version has none.
func Observe(d *schemas.Events) *Observation {
	if d.Thread == nil {
		return nil
	}
	o := &Observation{
		ID:        d.ID,
		Sequence:  d.Thread.Sequence,
		Story:     d.Story,
		Situation: d.Situation,
		Merged:    d.Thread.Merged,
		Copy:      d.DuplicateOf != "",
	}
	day, dated := ParseDay(d.Thread.Time)
	o.Day = day
	o.Gone = d.Deleted || d.Skipped != "" || !dated
	if o.Gone || o.Copy {
		return o
	}
	for i := range min(len(d.Thread.Reports), mostMentions) {
		o.Mentions = append(o.Mentions, MentionOf(&d.Thread.Reports[i]))
	}
	o.Mentions = append(o.Mentions, expectedIn(d, day)...)
	o.Text = textOf(d)
	return o
}

// expectedIn returns the events that a document of some day gives as possible, and not as past.
func expectedIn(d *schemas.Events, day Day) (expected []Mention) {
	for i := range d.Events {
		e := &d.Events[i]
		if e.Kind == "" || e.Modality != schemas.Possible || e.Negated || len(expected) == mostMentions {
			continue
		}
		facts := schemas.Facts{Kind: e.Kind, Subject: partyOf(e.Subject), Object: partyOf(e.Object), Place: e.Place}
		m := MentionOf(&schemas.Report{Facts: facts})
		m.Stance = Expected
		if e.Time != nil {
			from, _ := ParseDay(e.Time.From)
			to, _ := ParseDay(e.Time.To)
			if to < day {
				continue
			}
			if to > day && from <= to {
				m.From = max(from, day+1)
				m.To = to
				m.Sentence = e.Sentence
			}
		}
		if !slices.Contains(expected, m) {
			expected = append(expected, m)
		}
	}
	return expected
}

func partyOf(s schemas.Slot) *schemas.Party {
	return &schemas.Party{Type: s.Type, ID: s.ID, Country: s.Country}
}
