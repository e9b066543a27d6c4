package forecast

import (
	"maps"
	"slices"

	"ensue/mine/timed"
)

// mineRules counts the cases whose windows have passed by a day. It waits until it has a week of them, since it
// looks at every history. A report that comes after its day has been mined is no case.
func (w *World) mineRules(day Day) {
	if day < w.Mined+daysPerWeek {
		return
	}
	after, through := w.Mined-timed.Window, day-timed.Window
	w.Mined = day
	if !w.Stream.hasReport(after, through) {
		return
	}
	var newsDays []int32
	for _, n := range w.Stream.newsIn(after-timed.Past, day) {
		newsDays = append(newsDays, int32(n.Day))
	}
	c := timed.NewCalendar(newsDays)
	for _, level := range Levels {
		due := map[string]bool{}
		for about, h := range w.Histories[level] {
			// The survivor has the counts of a story that it has absorbed.
			if h.Into == "" && h.hasReport(after, through) {
				due[about] = true
			}
		}
		for _, about := range slices.Sorted(maps.Keys(due)) {
			for _, s := range w.minedAs(Scope{level, about}, after, day) {
				w.Rules.Mine(&s, c, int32(after), int32(through))
			}
		}
	}
}

// minedAs returns a scope as the miner reads it for each of its links, for the cases after a day.
func (w *World) minedAs(s Scope, after, now Day) []timed.Scope {
	h := w.find(s)
	if s.Level == Country {
		all := w.incidentsOf(h, after-timed.Past, now)
		return []timed.Scope{{Link: timed.SameCountry, Country: s.About, Causes: all, Effects: all}}
	}
	recent := w.incidentsOf(h, after-timed.Window, now)
	own := timed.Scope{Link: timed.SameStory, About: s.About, Causes: recent, Effects: recent}
	if s.Level == Story {
		story := &view{reading: &reading{asOf: now}, history: h}
		if countries := story.storyCountries(); len(countries) > 0 {
			own.Country = countries[0]
		}
		return []timed.Scope{own}
	}
	own.Link = timed.SameActors
	// No named person is remembered as an example of what follows what.
	if w.Personal(s) {
		own.About = ""
	}
	swapped := own
	swapped.Link = timed.SwappedActors
	swapped.Effects = w.incidentsOf(w.find(s.Swapped()), after, now)
	return []timed.Scope{own, swapped}
}

// incidentsOf returns a history's new incidents after one day and through another.
func (w *World) incidentsOf(h *history, after, through Day) (incidents []timed.Incident) {
	for _, m := range h.marksIn(after, through) {
		if m.Counts[Reported] > 0 {
			incidents = append(incidents, timed.Incident{Day: int32(m.Day), Kind: w.Kinds[m.Kind]})
		}
	}
	return incidents
}

// Swapped returns a pair with its actors the other way round.
func (s Scope) Swapped() Scope {
	subject, object := s.Actors()
	return PairOf(object, subject)
}
