package forecast

import (
	"maps"
	"math"
	"slices"
)

// PairsOf returns, in order, the pairs with an actor on either side of which anything is known as of a day: those
// that have had a report, and those of the priors. The world may be nil.
func (f *Forecaster) PairsOf(w *World, asOf Day, actor string) []Scope {
	known := map[Scope]bool{}
	has := func(s Scope) bool {
		subject, object := s.Actors()
		return subject == actor || object == actor
	}
	if w != nil {
		for about, h := range w.Histories[Pair] {
			if s := (Scope{Pair, about}); has(s) && h.hasReport(never, asOf) {
				known[s] = true
			}
		}
	}
	if p := f.Meta.Priors; p != nil && asOf >= p.Day {
		for _, pair := range p.Pairs {
			if s := (Scope{Pair, pair.About}); has(s) {
				known[s] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(known), Scope.Compare)
}

// Unread returns the odds of a kind in a country or a pair for whoever has read no news, and the days in a year on
// which the news of the priors had it. They are the odds that the recurrence baseline would give after a year of
// that news. It reports false if the priors lack the scope or the kind, or are of a later day.
func (f *Forecaster) Unread(asOf Day, s Scope, kind string, days int) (probability, daysAYear float64, ok bool) {
	const year = 365
	p := f.Meta.Priors
	index := int32(slices.Index(f.Meta.Kinds, kind))
	if p == nil || asOf < p.Day || index < 0 || s.Level == Story {
		return 0, 0, false
	}
	rates := p.of(s)
	for _, r := range rates {
		if r.Kind == index {
			daysAYear = year * float64(r.Rate)
		}
	}
	level := s.Level.index()
	r := f.Meta.Recurrence[level]
	shared := r.Shared * r.PriorDays * float64(f.Meta.Frequency[level][index][weekSpan])
	weekly := (r.Own*daysPerWeek*daysAYear + shared) / (year + r.PriorDays)
	hazard := weekly * math.Pow(float64(days)/daysPerWeek, r.Power)
	return -math.Expm1(-hazard), daysAYear, len(rates) > 0
}
