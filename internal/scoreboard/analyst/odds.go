package analyst

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/prose"
	"ensue/internal/story/board"
	"ensue/schemas"
)

// forecastOf returns one forecast with its reasons, or nil if the model makes none.
func (s *sitting) forecastOf(scope forecast.Scope, kind string, days int) (f *schemas.Forecast) {
	if s.informed {
		s.at(func(m scoreboard.Moment) { f = m.Forecast(scope, kind, days) })
		return f
	}
	model, err := s.analyst.bundled()
	if err != nil {
		s.check(err)
		return nil
	}
	probability, daysAYear, known := model.Unread(s.day, scope, kind, days)
	if !known {
		return nil
	}
	often := fmt.Sprintf("on about %.0f days a year", daysAYear)
	switch {
	case daysAYear < 0.5:
		often = "less than once a year"
	case daysAYear < 1.5:
		often = "about once a year"
	}
	ground := schemas.Ground{
		Text:   fmt.Sprintf("the news that the model learnt from, up to %s, had it %s", s.priorsDay(model), often),
		Term:   string(forecast.HistoryTerm),
		Change: rounded(probability),
	}
	return &schemas.Forecast{
		Scope: string(scope.Level), About: scope.About, Kind: kind, Text: scoreboard.Phrase(scope, kind),
		AsOf: s.day.String(), Days: days, Until: (s.day + forecast.Day(days)).String(),
		Probability: rounded(probability), BaseRate: rounded(probability), Because: []schemas.Ground{ground},
	}
}

func (s *sitting) priorsDay(model *forecast.Forecaster) string {
	return prose.Day(model.Meta.Priors.Day.String(), "")
}

// rounded keeps a probability to the digits that a forecast has. Nothing is certain either way.
func rounded(probability float64) float64 {
	return min(max(math.Round(probability*schemas.Certain), 1), schemas.Certain-1) / schemas.Certain
}

func scopeOf(f *schemas.Forecast) forecast.Scope {
	return forecast.Scope{Level: forecast.Level(f.Scope), About: f.About}
}

func countryScope(code string) forecast.Scope {
	return forecast.Scope{Level: forecast.Country, About: code}
}

func likelier(a, b schemas.Forecast) int { return cmp.Compare(b.Probability, a.Probability) }

// forecastsOf returns the forecasts of a kind that the model makes in some scopes, the likeliest first. Only the
// first is sure to have reasons.
func (s *sitting) forecastsOf(scopes []forecast.Scope, kind string, days int) (all []schemas.Forecast) {
	if !s.informed {
		for _, scope := range scopes {
			if f := s.forecastOf(scope, kind, days); f != nil {
				all = append(all, *f)
			}
		}
		slices.SortStableFunc(all, likelier)
		return all
	}
	s.at(func(m scoreboard.Moment) {
		all = slices.Concat(m.Likeliest(scopes, days, 1, func(f *schemas.Forecast) bool { return f.Kind == kind })...)
		slices.SortStableFunc(all, likelier)
		if len(all) > 0 {
			m.Explain(&all[0])
		}
	})
	return all
}

// pairsOf returns the pairs with an actor on either side of which anything is known.
func (s *sitting) pairsOf(actor string) (pairs []forecast.Scope) {
	if s.informed {
		s.at(func(m scoreboard.Moment) { pairs = m.Model.PairsOf(m.World, m.Day, actor) })
		return pairs
	}
	model, err := s.analyst.bundled()
	if err != nil {
		s.check(err)
		return nil
	}
	return model.PairsOf(nil, s.day, actor)
}

// join returns the first of some forecasts, with the odds that any of them comes true if they are independent.
func join(all []schemas.Forecast) schemas.Forecast {
	joint := all[0]
	for _, f := range all[1:] {
		joint.Probability = rounded(1 - (1-joint.Probability)*(1-f.Probability))
		joint.BaseRate = rounded(1 - (1-joint.BaseRate)*(1-f.BaseRate))
	}
	return joint
}

// thin keeps a share of the incidents that a forecast expects. The rate falls by that share, and so the odds fall
// by less when they are high.
func thin(f *schemas.Forecast, share float64) {
	f.Probability = rounded(1 - math.Pow(1-f.Probability, share))
	f.BaseRate = rounded(1 - math.Pow(1-f.BaseRate, share))
}

const (
	// shareDays is how far back the reports are counted for a share.
	shareDays = 180
	// guessWeight is how many reports the guess at a share counts for.
	guessWeight = 3
)

// A portion is the part of a country's news that a smaller place or an actor has.
type portion struct {
	// whole and part choose the documents.
	whole, part board.Focus
	// guess is the share that is expected of a kind that has had no reports.
	guess float64
}

// portionOf returns the portion of a place or an actor, or of both, in a country. The guess is its share of all the
// country's news, which is itself drawn towards a place's share of the people.
func (s *sitting) portionOf(country string, place *schemas.Place, actor string) portion {
	const unknownShare, greatestShare = 0.02, 0.9
	p := portion{whole: board.Focus{Query: board.Query{Places: []string{country}}}, guess: unknownShare}
	p.part = p.whole
	if place != nil {
		p.part.Places = []string{place.ID}
		if people := s.Places.People(place.ID); people > 1 && s.Places.People(country) > 1 {
			p.guess = min(people/s.Places.People(country), greatestShare)
		}
	}
	if actor != "" {
		p.part.Actors = actorFocus(actor).Actors
		p.guess = min(p.guess, unknownShare)
	}
	p.guess, _, _ = s.shareOf(p, "")
	return p
}

// shareOf returns a portion's share of the reports of a kind, or of all reports, and the counts behind it.
func (s *sitting) shareOf(p portion, kind string) (share float64, part, whole int) {
	if kind != "" {
		p.whole.Kinds = []string{kind}
		p.part.Kinds = []string{kind}
	}
	part = s.count(s.lately(p.part, shareDays))
	whole = max(part, s.count(s.lately(p.whole, shareDays)))
	return (float64(part) + guessWeight*p.guess) / float64(whole+guessWeight), part, whole
}

// narrow thins a forecast to a portion with a name, and puts the share first among its reasons.
func (s *sitting) narrow(f *schemas.Forecast, p portion, name string) {
	share, part, whole := s.shareOf(p, f.Kind)
	wide := f.Probability
	basis := fmt.Sprintf("it had %d of the %s in %d days",
		part, prose.Count(whole, "such report", "such reports"), shareDays)
	if whole == 0 {
		basis = "there are no such reports to go by, so that is a guess from its size and its share of the news"
	}
	text := fmt.Sprintf("%s has odds of %s, and %s of that rate is put down to %s: %s",
		f.Text, prose.Odds(wide), prose.Odds(share), name, basis)
	thin(f, share)
	for i := range f.Because {
		f.Because[i].Text = f.Text + ": " + f.Because[i].Text
	}
	change := math.Round((f.Probability-wide)*schemas.Certain) / schemas.Certain
	f.Because = slices.Insert(f.Because, 0, schemas.Ground{Text: text, Term: "share", Change: change})
}
