package analyst

import (
	"cmp"
	"slices"

	"ensue/infer/forecast"
	"ensue/internal/entity/actors"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/prose"
	"ensue/internal/scoreboard/question"
	"ensue/schemas"
)

const (
	// A forecast is newly likely if it reaches leastNew, and its odds are at least leastRise times the usual odds.
	leastNew, leastRise = 0.15, 2.0
	// Its odds must also be leastStep times those that it had before the period.
	leastStep = 1.5
	// What usually has highestUsual or more is never newly likely.
	highestUsual = 0.5
	// leastAlways is the probability from which any other forecast is always likely.
	leastAlways = 0.3
	// leastPossible is the lowest probability that a brief has.
	leastPossible = 0.01
	// mostOfStanding bounds the forecasts of each standing, and fewestProspects is what the possible ones make up.
	mostOfStanding, fewestProspects = 5, 3
	// mostStories is how many of a situation's stories are forecast.
	mostStories = 8
)

// isTelling reports whether a forecast tells a reader anything. "A condemnation in Peru" does not.
func isTelling(f *schemas.Forecast) bool {
	lacksOtherSide := outward[f.Kind] && f.Scope == string(forecast.Country)
	return !dull[f.Kind] && !lacksOtherSide
}

// prospectOf gives a forecast its standing. It is held against the usual odds from before the period, since a sudden
// run of incidents soon raises the usual odds too, and against the priors, since a young stream has not seen what
// is usual. It is newly likely only if something has changed.
func (w *briefing) prospectOf(f *schemas.Forecast) schemas.Prospect {
	p := schemas.Prospect{Standing: schemas.OnlyPossible}
	usual := f.BaseRate
	if !w.isScaled() {
		w.at(func(m scoreboard.Moment) {
			usual, _, _ = m.Model.Unread(m.Day, scopeOf(f), f.Kind, f.Days)
			eve := w.since - 1
			if m.World.NewsDays(eve-staleDays, eve) == 0 {
				usual = max(usual, f.BaseRate)
				return
			}
			for _, odds := range m.Model.ForecastKinds(m.World, eve, []string{f.Kind}, scopeOf(f))[0].Odds {
				usual = max(usual, odds.Recurrence.Within(f.Days))
				p.Before = new(rounded(odds.Model.Within(f.Days)))
			}
		})
	}
	odds := func(chance float64) float64 { return chance / (1 - chance) }
	raised := f.Probability >= leastNew && usual < highestUsual && odds(f.Probability) >= leastRise*odds(usual)
	if p.Before != nil && odds(f.Probability) < leastStep*odds(*p.Before) {
		raised = false
	}
	switch {
	case raised && w.hasFreshCause(f):
		p.Standing = schemas.NewlyLikely
	case f.Probability >= leastAlways:
		p.Standing = schemas.AlwaysLikely
	}
	p.Forecast = *f
	return p
}

// isScaled reports whether the topic is a part of a country, whose odds are scaled from the country's.
func (w *briefing) isScaled() bool {
	return w.place != nil && w.place.Country != "" && !isCountry(w.place)
}

// hasFreshCause reports whether the period has had a forecast's kind, or more than history raises the forecast.
func (w *briefing) hasFreshCause(f *schemas.Forecast) bool {
	const leastShare = 0.2
	w.explain(f)
	raises := func(g schemas.Ground) bool {
		return g.Term != string(forecast.HistoryTerm) && g.Change >= leastShare*f.Probability
	}
	a := aim{scopes: []forecast.Scope{scopeOf(f)}}
	isLike := func(in schemas.Incident) bool { return in.Kind == f.Kind && a.fits(&in) }
	return slices.ContainsFunc(f.Because, raises) || slices.ContainsFunc(w.out.Incidents, isLike)
}

func (w *briefing) explain(f *schemas.Forecast) {
	if len(f.Because) == 0 {
		w.at(func(m scoreboard.Moment) { m.Explain(f) })
	}
}

// addForecasts adds the forecasts that are worth a line.
func (w *briefing) addForecasts(days int) {
	w.out.Forecasts = []schemas.Prospect{}
	if !w.informed {
		w.caveatf("There are no forecasts, since none had been made by this day.")
		return
	}
	byStanding := map[string][]schemas.Prospect{}
	var told []schemas.Forecast
	for _, f := range w.candidates(days) {
		if slices.ContainsFunc(told, func(other schemas.Forecast) bool { return repeats(&f, &other) }) {
			continue
		}
		// The candidates are in order, so none of the rest would be shown.
		if f.Probability < leastNew && len(told) >= fewestProspects {
			break
		}
		if p := w.prospectOf(&f); len(byStanding[p.Standing]) < mostOfStanding {
			byStanding[p.Standing] = append(byStanding[p.Standing], p)
			told = append(told, f)
		}
	}
	likely := slices.Concat(byStanding[schemas.NewlyLikely], byStanding[schemas.AlwaysLikely])
	possible := byStanding[schemas.OnlyPossible]
	possible = possible[:min(len(possible), max(0, fewestProspects-len(likely)))]
	w.out.Forecasts = append(append(w.out.Forecasts, likely...), possible...)
	for i := range w.out.Forecasts {
		f := &w.out.Forecasts[i].Forecast
		w.explain(f)
		if w.out.About.Type == "situation" {
			f.Title = w.title(storyFocus(f.About))
		}
	}
	if len(w.out.Forecasts) == 0 {
		w.caveatf("No forecast on this reaches %s.", prose.Odds(leastPossible))
	}
}

// repeats reports whether a forecast would tell a reader little beside another: if it is of the same kind in
// another story, or if one is of a country and the other of what is done to that country.
func repeats(f, told *schemas.Forecast) bool {
	pair := scopeOf(f)
	other := scopeOf(told)
	if pair.Level != forecast.Pair {
		pair, other = other, pair
	}
	_, object := pair.Actors()
	switch {
	case f.Kind != told.Kind:
		return false
	case pair.Level != forecast.Pair:
		return pair.Level == forecast.Story
	case other.Level == forecast.Pair:
		return question.Mutual(f.Kind) && pair == other.Swapped()
	}
	return object == other.About
}

// candidates returns the forecasts that bear on the topic, the likeliest first. They may lack their reasons.
func (w *briefing) candidates(days int) (all []schemas.Forecast) {
	const each = 12
	keep := func(f *schemas.Forecast) bool {
		barred := w.actor.Sort == actors.Person && forecast.Grave(f.Kind)
		return f.Probability >= leastPossible && isTelling(f) && !barred
	}
	scopes := w.scopes()
	w.at(func(m scoreboard.Moment) { all = slices.Concat(m.Likeliest(scopes, days, each, keep)...) })
	if w.isScaled() {
		w.caveatf("The odds are scaled from those of the whole country, by its share of the reports.")
		a := aim{scopes: scopes, place: w.place}
		for i := range all {
			all[i] = *cmp.Or(w.forecastAt(&a, all[i].Kind, days), &all[i])
		}
		all = slices.DeleteFunc(all, func(f schemas.Forecast) bool { return !keep(&f) })
	}
	slices.SortStableFunc(all, likelier)
	return all
}

// scopes returns the scopes whose forecasts bear on the topic.
func (w *briefing) scopes() (scopes []forecast.Scope) {
	switch {
	case w.out.About.Type == "story":
		return w.liveStory(w.out.About.ID)
	case w.out.About.Type == "situation":
		var ids []string
		for _, in := range w.out.Incidents {
			ids = append(ids, in.Story)
		}
		for _, d := range w.documents(w.lately(w.focus, staleDays), mostStories) {
			ids = append(ids, d.Story)
		}
		return w.liveStories(ids, mostStories)
	case w.place != nil && w.place.Country == "":
		for _, code := range w.Places.CountriesIn(w.place.ID) {
			scopes = append(scopes, countryScope(code))
		}
	case w.place != nil:
		scopes = []forecast.Scope{countryScope(w.place.Country)}
	}
	if w.actor.ID == "" {
		return scopes
	}
	w.at(func(m scoreboard.Moment) {
		for _, pair := range m.World.Live(forecast.Pair, m.Day) {
			if subject, object := pair.Actors(); subject == w.actor.ID || object == w.actor.ID {
				scopes = append(scopes, pair)
			}
		}
	})
	return scopes
}
