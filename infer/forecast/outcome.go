package forecast

import (
	"slices"
	"time"
)

const (
	// liveStoryDays is how long a story is forecast after its last news.
	liveStoryDays = 30
	// livePairDays is how long a pair is forecast after its last incident. Most pairs meet only once, so a pair that
	// has had no news on another day is forecast only for brushDays.
	livePairDays = 90
	brushDays    = 14
	// dueWeekday is the day as of which countries and pairs are due.
	dueWeekday = time.Sunday
)

// Live returns the scopes of a level that are worth a forecast as of a day, in order. They are every country seen,
// the stories with news in the last 30 days, and the pairs with an incident in the last 90, or in the last 14 if
// it is their only news.
func (w *World) Live(level Level, day Day) (scopes []Scope) {
	for about, h := range w.Histories[level] {
		var live bool
		switch {
		case level != Country && h.latest() <= day-livePairDays:
		case level == Story:
			live = h.Into == "" && h.hasNews(day-liveStoryDays, day)
		case level == Pair:
			live = h.livePair(day)
		default:
			live = h.hasNews(never, day)
		}
		if live {
			scopes = append(scopes, Scope{level, about})
		}
	}
	slices.SortFunc(scopes, Scope.Compare)
	return scopes
}

func (h *history) livePair(day Day) bool {
	if len(h.newsIn(never, day)) < 2 {
		return h.hasReport(day-brushDays, day)
	}
	return h.hasReport(day-livePairDays, day)
}

// Due returns the scopes that a backtest forecasts as of a day: the stories that had news on that day, and on a
// Sunday the live countries and pairs too.
func (w *World) Due(day Day) []Scope {
	scopes := w.storiesOf(day)
	if day.Weekday() == dueWeekday {
		scopes = slices.Concat(scopes, w.Live(Country, day), w.Live(Pair, day))
	}
	return scopes
}

// storiesOf returns the stories that had news on a recent day, in order.
func (w *World) storiesOf(day Day) (scopes []Scope) {
	for _, id := range w.Told[day] {
		if s := (Scope{Story, w.Survivor(id)}); w.find(s).hasNews(day-1, day) {
			scopes = append(scopes, s)
		}
	}
	slices.SortFunc(scopes, Scope.Compare)
	return slices.Compact(scopes)
}

// NewsDays counts the days after one day and through another on which the stream was not silent.
func (w *World) NewsDays(after, through Day) int { return len(w.Stream.newsIn(after, through)) }

// Void reports whether a forecast's window, which has passed, fell in an outage: it had no day of news, or less than
// half the share that the four weeks before it had. Nothing is learnt from such a forecast, whatever was reported.
// NewsDays counts the days with news after one day and through another.
func Void(asOf Day, days int, newsDays func(after, through Day) int) bool {
	// A stream that has news on few days is not in an outage all the time.
	const usualDays = 4 * daysPerWeek
	awake := newsDays(asOf, asOf+Day(days))
	return awake == 0 || 2*awake*usualDays < days*newsDays(asOf-usualDays, asOf)
}

// Void reports whether a forecast's window fell in an outage of the world's own stream.
func (w *World) Void(asOf Day, days int) bool { return Void(asOf, days, w.NewsDays) }

// FirstReports returns, for each kind, the first day after one day and through another on which a new incident was
// reported in a scope. Once a story has been absorbed, the reports of the survivor count for it.
func (w *World) FirstReports(s Scope, after, through Day) map[string]Day {
	first := map[string]Day{}
	w.eachReport(s, after, through, func(kind int32, day Day) {
		if earliest, ok := first[w.Kinds[kind]]; !ok || day < earliest {
			first[w.Kinds[kind]] = day
		}
	})
	return first
}

// eachReport visits the days and kinds of the reports that settle a scope's forecasts. It may visit one twice.
func (w *World) eachReport(s Scope, after, through Day, visit func(kind int32, day Day)) {
	for s.About != "" {
		h := w.find(s)
		for _, m := range h.marksIn(after, through) {
			if m.Counts[Reported] > 0 {
				visit(m.Kind, m.Day)
			}
		}
		after = max(after, h.Absorbed-1)
		s.About = h.Into
	}
}
