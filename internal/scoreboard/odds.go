package scoreboard

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard/desk"
	"ensue/schemas"
)

const (
	// perScope is how many forecasts of one scope a list of many scopes has, so that one war does not fill it.
	perScope = 3
	// mostCandidates is about how many scopes of a level a list chooses from.
	mostCandidates = 2000
	// scopesAtOnce bounds the outlooks that are in memory together.
	scopesAtOnce = 512
)

// A Moment is what the stream had told by the end of one day.
type Moment struct{ desk.Moment }

// At lends use the moment of a day, which has read nothing of any later day. A day after the latest news, such as
// Today, stands for the day of that news. The board waits until use returns, so use must be quick, and must call no
// method of the board.
func (b *Board) At(day forecast.Day, use func(Moment) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	m, err := b.desk.At(day)
	if errors.Is(err, desk.ErrExpired) {
		return Mistake{err}
	}
	if err != nil {
		return err
	}
	return use(Moment{m})
}

// HasNews reports whether the stream had had any news. If not, the moment has no day and gives no forecasts.
func (m Moment) HasNews() bool { return m.Day != desk.Never && m.World.NewsDays(desk.Never, m.Day) > 0 }

// Forecast returns one forecast with its reasons. It returns nil if there has been no news, if the kind is unknown,
// or if the kind is not forecast of a named person.
func (m Moment) Forecast(scope forecast.Scope, kind string, days int) *schemas.Forecast {
	if !m.HasNews() {
		return nil
	}
	odds := m.Model.Forecast(m.World, m.Day, scope)[0].Of(kind)
	if odds == nil {
		return nil
	}
	f := m.forecast(scope, odds, days)
	m.Explain(&f)
	return &f
}

// forecast returns a forecast with no words and no reasons.
func (m Moment) forecast(scope forecast.Scope, odds *forecast.Odds, days int) schemas.Forecast {
	probability := func(c *forecast.Curve) float64 { return share(desk.Parts(c.Within(days)), schemas.Certain) }
	return schemas.Forecast{
		Scope:       string(scope.Level),
		About:       scope.About,
		Kind:        odds.Kind,
		Days:        days,
		Probability: probability(&odds.Model),
		BaseRate:    probability(&odds.Recurrence),
		FirstTime:   odds.FirstTime,
	}
}

func scopeOf(f *schemas.Forecast) forecast.Scope {
	return forecast.Scope{Level: forecast.Level(f.Scope), About: f.About}
}

// word gives a forecast its text and its days.
func word(f *schemas.Forecast, asOf forecast.Day) {
	f.Text = Phrase(scopeOf(f), f.Kind)
	f.AsOf = asOf.String()
	f.Until = (asOf + forecast.Day(f.Days)).String()
	f.Because = []schemas.Ground{}
}

// Explain gives a forecast of the moment its reasons.
func (m Moment) Explain(f *schemas.Forecast) {
	word(f, m.Day)
	e := m.Model.Explain(m.World, m.Day, scopeOf(f), f.Kind, f.Days)
	if e == nil {
		return
	}
	for _, reason := range e.Reasons {
		ground := schemas.Ground{Text: reason.Text, Term: string(reason.Term), Change: rounded(reason.Change)}
		for _, source := range reason.Documents {
			ground.Documents = append(ground.Documents, source.ID)
		}
		f.Because = append(f.Because, ground)
	}
}

// Likeliest returns the likeliest forecasts of each scope, up to a number for each, likeliest first. They have no
// reasons until Explain gives them. Keep, if it is not nil, chooses among the forecasts.
func (m Moment) Likeliest(
	scopes []forecast.Scope, days, each int, keep func(*schemas.Forecast) bool,
) [][]schemas.Forecast {
	lists := m.unworded(scopes, days, each, keep)
	for _, list := range lists {
		for i := range list {
			word(&list[i], m.Day)
		}
	}
	return lists
}

func (m Moment) unworded(
	scopes []forecast.Scope, days, each int, keep func(*schemas.Forecast) bool,
) [][]schemas.Forecast {
	if !m.HasNews() {
		return make([][]schemas.Forecast, len(scopes))
	}
	var lists [][]schemas.Forecast
	var list []schemas.Forecast
	for some := range slices.Chunk(scopes, scopesAtOnce) {
		for i, o := range m.Model.Forecast(m.World, m.Day, some...) {
			list = list[:0]
			for j := range o.Odds {
				list = append(list, m.forecast(some[i], &o.Odds[j], days))
				if keep != nil && !keep(&list[len(list)-1]) {
					list = list[:len(list)-1]
				}
			}
			slices.SortStableFunc(list, likelier)
			lists = append(lists, slices.Clone(list[:min(len(list), each)]))
		}
	}
	return lists
}

func likelier(a, b schemas.Forecast) int { return cmp.Compare(b.Probability, a.Probability) }

// Unfold returns the forecasts of a record of the topic, likeliest first and with no reasons. It returns none if the
// record is not valid.
func Unfold(o *schemas.Outlook) (forecasts []schemas.Forecast) {
	day, dated := forecast.ParseDay(o.AsOf)
	if !dated || o.Validate() != nil {
		return nil
	}
	for i, kind := range o.Kinds {
		f := schemas.Forecast{
			Scope:       o.Scope,
			About:       o.About,
			Kind:        kind,
			Days:        o.Days,
			Probability: share(o.Probability[i], schemas.Certain),
			BaseRate:    share(o.Recurrence[i], schemas.Certain),
			FirstTime:   !slices.Contains(o.Repeats, i),
		}
		word(&f, day)
		forecasts = append(forecasts, f)
	}
	slices.SortStableFunc(forecasts, likelier)
	return forecasts
}

// A Query chooses current forecasts.
type Query struct {
	// About is a story's id, a country's code or name, or two actors with ">" between them. Empty is every live scope.
	About string
	// Scope, Kind and Times are as in a Filter.
	Scope, Kind, Times string
	// Days is the horizon. Zero is that of the pipeline.
	Days int
	// AsOf is a day as YYYY-MM-DD. Empty is the day of the latest news.
	AsOf string
	// Top is the most forecasts for each of story, country and pair.
	Top int
}

// Forecasts returns the likeliest forecasts with their reasons: those of stories, then of countries, then of pairs.
func (b *Board) Forecasts(q Query) (forecasts []schemas.Forecast, err error) {
	filter := Filter{Scope: q.Scope, Kind: q.Kind, Times: q.Times}
	q.Days = cmp.Or(q.Days, b.Days())
	day, dated := forecast.ParseDay(q.AsOf)
	switch {
	case q.Days < 1 || q.Days > forecast.MostDays:
		return nil, mistakef("a forecast looks from 1 to %d days ahead", forecast.MostDays)
	case q.AsOf == "":
		day = Today
	case !dated:
		return nil, mistakef("%.40q is no day; write it as 2026-03-04", q.AsOf)
	}
	if err := cmp.Or(filter.Check(), b.checkKind(q.Kind)); err != nil {
		return nil, err
	}
	keep := func(f *schemas.Forecast) bool { return filter.fitsOdds(f.Kind, &odds{firstTime: f.FirstTime}) }
	forecasts = []schemas.Forecast{}
	err = b.At(day, func(m Moment) error {
		levels, each, err := m.scopesOf(q)
		for _, scopes := range levels {
			list := slices.Concat(m.unworded(scopes, q.Days, each, keep)...)
			slices.SortStableFunc(list, likelier)
			forecasts = append(forecasts, list[:min(len(list), q.Top)]...)
		}
		for i := range forecasts {
			m.Explain(&forecasts[i])
		}
		return err
	})
	return forecasts, err
}

// scopesOf returns the scopes that a query asks about, level by level, and how many forecasts each may have.
func (m Moment) scopesOf(q Query) (levels [][]forecast.Scope, each int, err error) {
	if !m.HasNews() {
		return nil, 0, nil
	}
	if q.About != "" {
		scope, err := m.Find(q.About, forecast.Level(q.Scope))
		if err != nil {
			return nil, 0, err
		}
		return [][]forecast.Scope{{scope}}, q.Top, nil
	}
	for _, level := range forecast.Levels {
		if q.Scope == "" || q.Scope == string(level) {
			levels = append(levels, m.busiest(level))
		}
	}
	return levels, perScope, nil
}

// busiest returns the live scopes of a level. A wire has too many to forecast for one list, so it then returns those
// that have had a new incident most lately.
func (m Moment) busiest(level forecast.Level) []forecast.Scope {
	scopes := m.World.Live(level, m.Day)
	for days := forecast.Day(16); len(scopes) > mostCandidates && days > 1; days /= 2 {
		scopes = slices.DeleteFunc(scopes, func(s forecast.Scope) bool {
			return len(m.World.FirstReports(s, m.Day-days, m.Day)) == 0
		})
	}
	return scopes
}

// Find returns the scope that some words name: a live story by its id, a country, or two actors with ">" between
// them. The level may be empty.
func (m Moment) Find(words string, level forecast.Level) (forecast.Scope, error) {
	allows := func(l forecast.Level) bool { return level == "" || level == l }
	story := storyScope(m.World.Survivor(words))
	if allows(forecast.Story) && slices.Contains(m.World.Live(forecast.Story, m.Day), story) {
		return story, nil
	}
	if subject, object, isPair := strings.Cut(words, ">"); isPair && allows(forecast.Pair) {
		pair := forecast.PairOf(actorID(subject), actorID(object))
		a, b := pair.Actors()
		countries := desk.CountryCode(a) != "" && desk.CountryCode(b) != "" && a != b
		if countries || slices.Contains(m.World.Live(forecast.Pair, m.Day), pair) {
			return pair, nil
		}
		return pair, mistakef(`the news has had no incident of the pair %.100q lately; `+
			`"ensue forecasts --scope pair" lists those that it has`, words)
	}
	if code := countryCode(words); code != "" && allows(forecast.Country) {
		return forecast.Scope{Level: forecast.Country, About: code}, nil
	}
	return story, mistakef(`%.100q is no country, no story with recent news, and no pair such as "Norway>Chile"; `+
		`"ensue forecasts" lists what is forecast`, words)
}

// checkKind reports a kind that is not forecast. It allows no kind at all.
func (b *Board) checkKind(kind string) error {
	if kind == "" {
		return nil
	}
	return b.At(Today, func(m Moment) error {
		if !slices.Contains(m.World.Kinds, kind) {
			return mistakef(`there is no kind %.40q; "ensue kinds" lists them`, kind)
		}
		return nil
	})
}
