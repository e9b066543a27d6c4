package desk

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"

	"ensue/infer/forecast"
	"ensue/schemas"
)

const week = 7

// outlooks returns the outlooks as of a stream's open day, for the scopes that are wanted.
func (d *Desk) outlooks(s *stream, wanted func(scope forecast.Scope, scored bool) bool) []*schemas.Outlook {
	day := s.Open
	// A long outage would otherwise give the same outlooks for each of its weeks.
	if day < d.From || day == Never || s.World.NewsDays(day-week, day) == 0 {
		return nil
	}
	scored := map[forecast.Scope]bool{}
	if !d.OnlyScored {
		for _, scope := range s.renewed() {
			scored[scope] = false
		}
	}
	for _, scope := range s.World.Due(day) {
		scored[scope] = true
	}
	maps.DeleteFunc(scored, func(scope forecast.Scope, scored bool) bool { return !wanted(scope, scored) })
	if len(scored) == 0 {
		return nil
	}
	var records []*schemas.Outlook
	for _, o := range d.model.Forecast(s.World, day, slices.SortedFunc(maps.Keys(scored), forecast.Scope.Compare)...) {
		record := d.record(o)
		record.Arrived = s.Arrived
		record.Scored = scored[o.Scope]
		record.Country = s.countryOf(o.Scope)
		records = append(records, record)
	}
	return records
}

// renewed returns the scopes that get an outlook as of the open day only to keep them current: the countries and the
// pairs that have had a new incident, and the stories that have been quiet for another week. Most stories have news
// on one day alone, and their odds are next to nothing after a week, so such a story is renewed only once.
func (s *stream) renewed() (scopes []forecast.Scope) {
	for level, fresh := range s.Fresh {
		for about := range fresh {
			scopes = append(scopes, forecast.Scope{Level: level, About: about})
		}
	}
	for story, l := range s.Lulls {
		quiet := s.Open - l.Since
		due := quiet == week || l.Running && quiet%week == 0 && 0 < quiet && quiet <= longestLull
		if due && s.World.Survivor(story) == story {
			scopes = append(scopes, forecast.Scope{Level: forecast.Story, About: story})
		}
	}
	return scopes
}

// countryOf returns the country that a scope has most to do with, or "". That of a pair is its target if it can be.
func (s *stream) countryOf(scope forecast.Scope) string {
	switch scope.Level {
	case forecast.Story:
		return s.Countries[scope.About]
	case forecast.Pair:
		subject, object := scope.Actors()
		return cmp.Or(CountryCode(object), CountryCode(subject))
	}
	return scope.About
}

// CountryCode returns an actor's id if that is the code of a country, and otherwise "".
func CountryCode(id string) string {
	if len(id) == 2 && 'A' <= id[0] && id[0] <= 'Z' {
		return id
	}
	return ""
}

// record returns an outlook as it goes on the topic.
func (d *Desk) record(o *forecast.Outlook) *schemas.Outlook {
	r := &schemas.Outlook{
		Header:      schemas.Header{ID: idOf(o.Scope), Revision: int64(o.AsOf)},
		Scope:       string(o.Scope.Level),
		About:       o.Scope.About,
		AsOf:        o.AsOf.String(),
		Days:        d.Days,
		Model:       d.model.Name,
		Kinds:       make([]string, len(o.Odds)),
		Probability: make([]int, len(o.Odds)),
		Frequency:   make([]int, len(o.Odds)),
		Recurrence:  make([]int, len(o.Odds)),
	}
	for i := range o.Odds {
		odds := &o.Odds[i]
		r.Kinds[i] = odds.Kind
		r.Probability[i] = Parts(odds.Model.Within(d.Days))
		r.Frequency[i] = Parts(odds.Frequency.Within(d.Days))
		r.Recurrence[i] = Parts(odds.Recurrence.Within(d.Days))
		if !odds.FirstTime {
			r.Repeats = append(r.Repeats, i)
		}
	}
	return r
}

// Parts returns a probability as an outlook holds it. Nothing is given as impossible.
func Parts(probability float64) int { return max(1, int(math.Round(probability*schemas.Certain))) }

// idOf returns the id of a scope's outlooks. It is a hash if the scope's own name would be too long for an id.
func idOf(s forecast.Scope) string {
	id := string(s.Level) + "/" + s.About
	if len(id) > schemas.MaxField {
		return fmt.Sprintf("%s/%x", s.Level, sha256.Sum256([]byte(id)))
	}
	return id
}
