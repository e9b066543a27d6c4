package board

import (
	"maps"
	"slices"

	"ensue/internal/story/incident"
	"ensue/schemas"
)

// Incidents returns the incidents that fit a query.
func (b *Board) Incidents(q Query) (Page[schemas.Incident], error) {
	return read(b, func(r reader) Page[schemas.Incident] { return r.incidents(&q, r.matchIncidents(&q)) })
}

// incidents returns the page that a query asks for among the incidents of a set.
func (r reader) incidents(q *Query, chosen set) Page[schemas.Incident] {
	ranks := make([]rank, 0, chosen.sizeAmong(r.state().Incidents))
	r.eachRow(incidentKind, chosen, func(n number, value []byte) {
		if in := decodeIncidentRow(value); in.sources >= int64(q.Least) {
			ranks = append(ranks, in.rank(q.Order, n))
		}
	})
	return pageOf(r, q, ranks, reader.incident)
}

// Incident returns the incident with an id, or nil.
func (b *Board) Incident(id string) (*schemas.Incident, error) {
	return read(b, func(r reader) *schemas.Incident {
		var l listing
		if !r.Get([]byte(incidentIDKind+id), &l) {
			return nil
		}
		return new(r.incident(l.Number))
	})
}

func (r reader) incident(n number) schemas.Incident {
	in := incident.Sum(slices.Collect(maps.Values(r.tellings(n))))
	// The story of the first report may since have been absorbed, or have moved.
	s := r.findStory(in.Story)
	in.Story = s.id
	in.Situation = s.situation
	return in
}
