package board

import (
	"hash/fnv"
	"maps"
	"math"
	"slices"

	"ensue/internal/store"
	"ensue/internal/story/incident"
)

// A listing says where the index has an incident.
type listing struct {
	Number number
	Day    day
	Terms  []term
}

// A touchedIncident is an incident that a change must sum up again.
type touchedIncident struct {
	listing
	// tellings has the incident's tellings, by their documents.
	tellings map[number]incident.Telling
}

// touchIncident returns the incident with an id, which may be new, and notes that it is changing.
func (c *change) touchIncident(id string) *touchedIncident {
	if in := c.incidents[id]; in != nil {
		return in
	}
	in := &touchedIncident{tellings: map[number]incident.Telling{}}
	if c.Get([]byte(incidentIDKind+id), &in.listing) {
		in.tellings = c.tellings(in.Number)
	} else {
		in.Number = c.issue()
	}
	c.incidents[id] = in
	return in
}

// tellings returns the tellings of an incident, by their documents.
func (r reader) tellings(in number) map[number]incident.Telling {
	tellings := map[number]incident.Telling{}
	r.Each(in.within(tellingKind), func(key, value []byte) bool {
		var t incident.Telling
		r.Check(store.Decode(value, &t))
		tellings[lastNumber(key)] = t
		return true
	})
	return tellings
}

// addTelling stores a document's telling, and returns the number of its incident.
func (c *change) addTelling(document number, t incident.Telling) number {
	in := c.touchIncident(t.Incident)
	if _, told := in.tellings[document]; !told {
		in.tellings[document] = t
		c.batch.Put(document.appendTo(in.Number.key(tellingKind)), t)
	}
	return in.Number
}

func (c *change) removeTelling(document number, id string) {
	in := c.touchIncident(id)
	delete(in.tellings, document)
	c.batch.Delete(document.appendTo(in.Number.key(tellingKind)))
}

// saveIncident lists an incident by the facts that its tellings now give, or deletes it if it has none left.
func (c *change) saveIncident(id string, in *touchedIncident) {
	if in.Terms != nil {
		c.state.Incidents--
	}
	if len(in.tellings) == 0 {
		c.relist(in.listing, listing{})
		c.batch.Delete([]byte(incidentIDKind+id), in.Number.key(incidentKind))
		return
	}
	c.state.Incidents++
	summed := incident.Sum(slices.Collect(maps.Values(in.tellings)))
	next := listing{Number: in.Number, Day: dayOf(summed.Date), Terms: c.factTerms(&summed.Facts)}
	if next.Day != in.Day || !slices.Equal(next.Terms, in.Terms) {
		c.relist(in.listing, next)
		c.batch.Put([]byte(incidentIDKind+id), next)
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(id))
	row := incidentRow{
		day:        int64(next.Day),
		importance: hundredths(summed.Importance),
		sources:    int64(summed.Sources),
		joined:     math.MaxInt64,
		hash:       int64(hash.Sum32()),
	}
	for _, t := range in.tellings {
		row.joined = min(row.joined, t.Joined)
	}
	c.batch.Set(in.Number.key(incidentKind), row.encode())
}

// relist replaces the postings of one listing with those of another.
func (c *change) relist(old, next listing) {
	for _, t := range old.Terms {
		c.batch.Delete(incidentIndex.key(t, old.Day, old.Number))
	}
	for _, t := range next.Terms {
		c.batch.Set(incidentIndex.key(t, next.Day, next.Number), nil)
	}
}
