package analyst

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/entity"
	"ensue/internal/entity/actors"
	"ensue/internal/scoreboard/question"
	"ensue/internal/story/board"
	"ensue/internal/story/search"
	"ensue/schemas"
)

const (
	// defaultPeriod and longestPeriod are in days.
	defaultPeriod, longestPeriod = 7, 366
	// staleDays is how long before a period an incident may have ended, and still be news in it.
	staleDays = 30
)

// An Order asks for a brief.
type Order struct {
	// About is the name or the id of a place, an actor, a story or a situation, or words of a story.
	About string
	// Since is the first day, or a span such as 7d that ends on the last. Empty is a week.
	Since string
	// AsOf is the last day, as YYYY-MM-DD. Empty is the day of the latest news.
	AsOf string
	// Days is the horizon of the forecasts. Zero is a week.
	Days int
	// Top is the most incidents to list. Zero is no limit.
	Top int
}

// A briefing is a brief that is being written.
type briefing struct {
	*sitting
	out   schemas.Brief
	focus board.Focus
	// place and actor are what the brief is about. A country is both, and a story is neither.
	place *schemas.Place
	actor actors.Actor
	since forecast.Day
}

// Brief writes a brief. A mistake in the order, such as an unknown name, is a search.Refusal.
func (a *Analyst) Brief(b Boards, o Order) (*schemas.Brief, error) {
	switch {
	case strings.TrimSpace(o.About) == "" || len(o.About) > longestText:
		return nil, refusef("name a place, an actor, a story or a situation, in at most %d bytes", longestText)
	case o.Days < 0 || o.Days > forecast.MostDays:
		return nil, refusef("a forecast looks from 1 to %d days ahead", forecast.MostDays)
	}
	s, err := a.sit(b, o.AsOf)
	if err != nil {
		return nil, err
	}
	w := &briefing{sitting: s}
	w.setPeriod(o.Since)
	w.findTopic(strings.TrimSpace(o.About))
	if s.err != nil {
		return nil, s.err
	}
	w.addIncidents()
	w.addAnnounced()
	w.addMentions()
	w.addForecasts(cmp.Or(o.Days, defaultDays))
	if o.Top > 0 {
		w.out.Incidents = w.out.Incidents[:min(len(w.out.Incidents), o.Top)]
	}
	w.out.Caveats = s.caveats
	return &w.out, s.err
}

func (w *briefing) setPeriod(since string) {
	if _, err := strconv.Atoi(since); err == nil && len(since) < len("2026") {
		since += "d"
	}
	// A span is counted back from the midnight that ends the last day.
	days, err := search.Days(cmp.Or(since, strconv.Itoa(defaultPeriod)+"d"), (w.day + 1).Time())
	w.check(err)
	w.since, _ = forecast.ParseDay(days.From)
	switch {
	case w.since > w.day:
		w.check(refusef("the period would start after %s, the last day that is read; start it earlier", w.day))
	case w.length() > longestPeriod:
		w.check(refusef("a brief covers at most %d days; start it later", longestPeriod))
	}
	w.out.Since = w.since.String()
	w.out.AsOf = w.day.String()
}

// length returns the days of the period.
func (w *briefing) length() int { return int(w.day-w.since) + 1 }

// findTopic tries the user's words as an id, then as a name, and then as the words of a story.
func (w *briefing) findTopic(about string) {
	situation := board.Focus{Query: board.Query{Situation: about}}
	if story := w.storyWithID(about); story != nil {
		w.setStory(story)
		return
	}
	if title := w.title(situation); title != "" {
		w.out.About = schemas.Topic{Type: "situation", ID: about, Name: title}
		w.focus = situation
		return
	}
	if name, caveats := w.reader.Name(about, w.context()); name != nil {
		w.caveats = append(w.caveats, caveats...)
		w.setName(name)
		return
	}
	if story, _ := w.storyWithWords(about); story != nil {
		w.setStory(story)
		return
	}
	cure := `check its spelling, or add it to a glossary; "ensue stories" lists the stories`
	if near := w.reader.NearestNames(about); len(near) > 0 {
		cure = "try " + strings.Join(near, " or ")
	}
	w.check(refusef("there is no place, actor, story or situation %.80q; %s", about, cure))
}

func (w *briefing) setStory(story *schemas.Topic) {
	w.out.About = *story
	w.focus = storyFocus(story.ID)
}

func (w *briefing) setName(n *question.Name) {
	if n.Place == nil {
		w.actor = n.Actor
		w.out.About = schemas.Topic{Type: "actor", ID: n.Actor.ID, Name: actorName(n.Actor)}
		w.focus = actorFocus(n.Actor.ID)
		if !isState(n.Actor) {
			w.focus.Actors[0].Name = n.Actor.Name
		}
		return
	}
	w.place = n.Place
	// Among namesakes, the user means the one that the news has.
	hasNews := func(p schemas.Place) bool { return w.count(w.lately(placeFocus(&p), shareDays)) > 0 }
	if i := slices.IndexFunc(n.Namesakes, hasNews); i >= 0 && !w.Places.IsFamous(n.Place.ID) && !hasNews(*n.Place) {
		w.place = &n.Namesakes[i]
	}
	w.out.About = schemas.Topic{Type: "place", ID: w.place.ID, Name: placeName(w.place)}
	if country := w.Places.Place(w.place.Country); country != nil && !isCountry(w.place) {
		w.out.About.Name += ", " + country.Name
	}
	if isCountry(w.place) {
		w.actor = actors.Country(w.place.ID, false)
	}
	w.focus = placeFocus(w.place)
}

// concerns reports whether the facts of an incident or of an event are about the brief's topic.
func (w *briefing) concerns(f *schemas.Facts) bool {
	if w.place == nil && w.actor.ID == "" {
		return true
	}
	isParty := func(p *schemas.Party) bool {
		switch {
		case p == nil:
			return false
		case w.place == nil:
			return p.ID == w.actor.ID || !isState(w.actor) && entity.Occurs(cmp.Or(w.actor.Name, w.actor.ID), p.Name)
		}
		return p.ID == w.place.ID || f.Place == nil && p.Country == w.place.ID
	}
	return w.place != nil && w.liesIn(f.Place, w.place.ID) || isParty(f.Subject) || isParty(f.Object)
}

// covers reports whether an incident belongs in the brief. A group or a person is often named beside the parties,
// as in "a spokesman of the group is killed".
func (w *briefing) covers(in *schemas.Incident) bool {
	named := w.place == nil && w.actor.Name != "" && !isState(w.actor) && entity.Occurs(w.actor.Name, in.Text)
	return named || w.concerns(&in.Facts)
}

// incidentsOf returns the topic's incidents that were news from one day through another, the most important first.
func (w *briefing) incidentsOf(from, through forecast.Day) []schemas.Incident {
	f := w.focus
	f.Since = from.String()
	f.Until = through.String()
	stale := (from - staleDays).String()
	found := w.incidents(f, math.MaxInt, func(in *schemas.Incident) bool {
		return w.covers(in) && (in.Time == nil || in.Time.To >= stale)
	})
	slices.SortStableFunc(found, func(a, b schemas.Incident) int { return cmp.Compare(b.Importance, a.Importance) })
	return found
}

func (w *briefing) addIncidents() {
	earlier := w.since - forecast.Day(w.length())
	w.out.Incidents = append([]schemas.Incident{}, w.incidentsOf(w.since, w.day)...)
	w.compare(w.incidentsOf(earlier, w.since-1), earlier)
	if len(w.out.Incidents) == 0 {
		if last := w.incidents(w.lately(w.focus, 0), 1, w.covers); len(last) > 0 {
			w.out.Last = &last[0]
		}
	}
	w.summarize()
}

// addAnnounced adds the events that the topic's latest documents expect on days to come.
func (w *briefing) addAnnounced() {
	const (
		mostDocuments, mostAnnounced, leadSentences = 150, 6, 3
		// An event is no diary date if it may fall on more days than vaguest, or is more than farthest ahead.
		vaguest, farthest = 31, 180
	)
	all := []schemas.Announcement{}
	for _, d := range w.documents(w.lately(w.focus, farthest), mostDocuments) {
		for _, e := range d.Events {
			if e.Time == nil || e.Negated || dull[e.Kind] {
				continue
			}
			from, _ := forecast.ParseDay(e.Time.From)
			to, _ := forecast.ParseDay(e.Time.To)
			filed, _ := forecast.ParseDay(d.Thread.Time)
			facts := schemas.Facts{Subject: slotParty(e.Subject), Object: slotParty(e.Object), Place: e.Place}
			ahead := to > w.day && from > filed && from <= w.day+farthest && to-from <= vaguest
			// An event with no place of its own is where the opening of its document is.
			fits := w.concerns(&facts) || e.Place == nil && e.Sentence < leadSentences
			if !ahead || !fits || e.Sentence >= len(d.Sentences) || e.Kind == "" && from != to {
				continue
			}
			next := schemas.Announcement{Kind: e.Kind, Time: *e.Time, Report: citation(d, e.Sentence)}
			told := func(a schemas.Announcement) bool {
				alike := a.Kind != "" && a.Kind == next.Kind && a.Time == next.Time
				return alike || a.Report.Sentence == next.Report.Sentence
			}
			if !slices.ContainsFunc(all, told) {
				all = append(all, next)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b schemas.Announcement) int { return cmp.Compare(a.Time.To, b.Time.To) })
	w.out.Announced = all[:min(len(all), mostAnnounced)]
}

// addMentions fills out a thin brief with the period's other documents. A plan, a vow or a warning is no incident,
// and may still be the news of the week.
func (w *briefing) addMentions() {
	const mostDocuments, mostMentions, enoughIncidents = 40, 3, 8
	if len(w.out.Incidents) >= enoughIncidents {
		return
	}
	cited := map[string]bool{}
	for _, in := range w.out.Incidents {
		for _, c := range in.Reports {
			cited[c.ID] = true
		}
	}
	for _, a := range w.out.Announced {
		cited[a.Report.ID] = true
	}
	for _, d := range w.documents(w.lately(w.focus, w.length()), mostDocuments) {
		if !cited[d.ID] && d.DuplicateOf == "" && len(d.Sentences) > 0 && len(w.out.Mentions) < mostMentions {
			w.out.Mentions = append(w.out.Mentions, citation(d, 0))
		}
	}
}

func slotParty(s schemas.Slot) *schemas.Party {
	return &schemas.Party{Name: s.Name, ID: s.ID, Country: s.Country}
}
