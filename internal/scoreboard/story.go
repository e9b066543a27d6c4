package scoreboard

import (
	"cmp"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard/desk"
	"ensue/schemas"
)

const (
	// storyForecasts is how many forecasts a story lists. An incident came true only if its kind was among so many.
	storyForecasts = 5
	// leastExpected is the lowest probability at which an incident can be said to have been expected.
	leastExpected = 0.005
	// mostHits is how many of a story's latest documents with new incidents are looked at for hits.
	mostHits = 50
	// mostAbsorbed is how many of the stories that a story has absorbed are looked at.
	mostAbsorbed = 16
)

// FillList gives each of some stories its forecasts, with no reasons, and what has come true.
func (b *Board) FillList(list []schemas.Story) error {
	stories := make([]*schemas.Story, len(list))
	for i := range list {
		stories[i] = &list[i]
	}
	return b.At(Today, func(m Moment) error { return b.fill(m, stories...) })
}

// Fill gives a story its forecasts with their reasons, and what has come true.
func (b *Board) Fill(s *schemas.Story) error {
	return b.At(Today, func(m Moment) error {
		err := b.fill(m, s)
		for i := range s.Next {
			m.Explain(&s.Next[i])
		}
		return err
	})
}

// fill gives some stories their forecasts and their hits. The caller holds b.mu.
func (b *Board) fill(m Moment, stories ...*schemas.Story) error {
	if !m.HasNews() {
		return nil
	}
	m.fillNext(stories, b.Days())
	return b.fillHits(stories)
}

// Entitle gives each forecast of a story that story's title. Find returns nil for a story that it lacks.
func Entitle(forecasts []schemas.Forecast, find func(id string) (*schemas.Story, error)) error {
	for i := range forecasts {
		f := &forecasts[i]
		if f.Scope != string(forecast.Story) {
			continue
		}
		s, err := find(f.About)
		if err != nil {
			return err
		}
		if s != nil {
			f.Title = s.Title
		}
	}
	return nil
}

func (m Moment) fillNext(stories []*schemas.Story, days int) {
	all := m.World.Live(forecast.Story, m.Day)
	var live []*schemas.Story
	var scopes []forecast.Scope
	for _, s := range stories {
		if _, isLive := slices.BinarySearchFunc(all, storyScope(s.ID), forecast.Scope.Compare); isLive {
			live = append(live, s)
			scopes = append(scopes, storyScope(s.ID))
		}
	}
	for i, next := range m.Likeliest(scopes, days, storyForecasts, nil) {
		s := live[i]
		s.Next = append(s.Next, next...)
		s.Model = m.Model.Name
		s.Expires = (m.Day + forecast.Day(days) + 1).Time().Format(time.RFC3339)
	}
}

type cardName struct {
	day   forecast.Day
	story string
}

// A hitFinder finds what has come true in stories.
type hitFinder struct {
	*judge
	days      int
	firstOpen forecast.Day
	// drafts has the outlooks of stories for the days that have not closed.
	drafts map[cardName]*schemas.Outlook
}

// fillHits gives some stories what has come true. The caller holds b.mu.
func (b *Board) fillHits(stories []*schemas.Story) error {
	drafts, err := b.desk.PassedDrafts()
	if err != nil {
		return err
	}
	f := hitFinder{days: b.Days(), firstOpen: b.desk.FirstOpen(), drafts: map[cardName]*schemas.Outlook{}}
	for _, o := range drafts {
		if o.Scope == string(forecast.Story) {
			f.drafts[cardName{day: forecast.Day(o.Revision), story: o.About}] = o
		}
	}
	return withJudge(b.db, b.legends, func(j *judge) {
		f.judge = j
		for _, s := range stories {
			s.CameTrue = append(s.CameTrue, f.hits(s.ID)...)
		}
	})
}

// A datedHit is a hit with the day of its report.
type datedHit struct {
	schemas.Hit
	day forecast.Day
}

// hits returns the hits of a story and of the stories that it has absorbed, newest first.
func (f *hitFinder) hits(story string) (hits []schemas.Hit) {
	family := []string{story}
	var all []datedHit
	for i := 0; i < min(len(family), mostAbsorbed); i++ {
		all = append(all, f.ownHits(family[i])...)
		prefix := scopeKey(absorbedKind, storyScope(family[i]))
		// No id starts with this byte, which is not in UTF-8.
		bounds := &pebble.IterOptions{LowerBound: prefix, UpperBound: append(slices.Clone(prefix), 0xff)}
		f.Each(bounds, func(key, _ []byte) bool {
			family = append(family, string(key[len(prefix):]))
			return len(family) < mostAbsorbed
		})
	}
	slices.SortStableFunc(all, func(a, b datedHit) int { return cmp.Compare(b.day, a.day) })
	for _, hit := range all[:min(len(all), mostHits)] {
		hits = append(hits, hit.Hit)
	}
	return hits
}

// ownHits returns the incidents that were filed under a story's id and that one of its forecasts had listed. An
// incident is credited to the earliest such forecast that was still waiting for one.
func (f *hitFinder) ownHits(story string) (hits []datedHit) {
	scope := storyScope(story)
	cards := map[forecast.Day]*card{}
	lastSeen := map[string]forecast.Day{}
	f.eachSighting(scope, f.recentDay(scope), Today, func(day forecast.Day, document string, s sighting) {
		from := day - forecast.Day(f.days)
		if last, seen := lastSeen[s.Kind]; seen {
			from = max(from, last)
		}
		lastSeen[s.Kind] = day
		for asOf := from; asOf < day; asOf++ {
			if _, read := cards[asOf]; !read {
				cards[asOf] = f.card(asOf, story)
			}
			c := cards[asOf]
			if c == nil || c.until() < day || !c.lists(s.Kind) {
				continue
			}
			hits = append(hits, datedHit{day: day, Hit: schemas.Hit{
				Text:        Phrase(scope, s.Kind),
				Kind:        s.Kind,
				Probability: c.odds[c.legend.index[s.Kind]].probability(model),
				Model:       c.legend.Model,
				AsOf:        asOf.String(),
				Document:    document,
				Sentence:    s.Sentence,
				Quote:       s.Quote,
				LeadSeconds: int64(day-asOf) * secondsPerDay,
			}})
			return
		}
	})
	return hits
}

// recentDay returns the day of the earliest of a scope's last mostHits documents with sightings.
func (f *hitFinder) recentDay(scope forecast.Scope) forecast.Day {
	prefix := scopeKey(sightingKind, scope)
	it := f.sightings
	day := Today
	ok := it.SeekLT(days(prefix, desk.Never, Today).UpperBound)
	for n := 0; ok && n < mostHits && string(it.Key()[:len(prefix)]) == string(prefix); n++ {
		day, _ = cutDay(it.Key()[len(prefix):])
		ok = it.Prev()
	}
	return day
}

// card returns a story's card of a day, or nil.
func (f *hitFinder) card(day forecast.Day, story string) *card {
	if day >= f.firstOpen {
		o := f.drafts[cardName{day: day, story: story}]
		if o == nil {
			return nil
		}
		// The board's own legends must be only those that it has stored.
		l, _ := legends{}.enrol(o.Model, o.Kinds)
		return cardOf(o, l)
	}
	key := cardKey(day, storyScope(story))
	value := f.Bytes(key)
	if value == nil {
		return nil
	}
	c := new(card)
	f.Check(c.unpack(key, value, f.legends))
	if f.Err() != nil {
		return nil
	}
	return c
}

// lists reports whether a story would have listed a kind by this card, and with odds worth the name.
func (c *card) lists(kind string) bool {
	i, ok := c.legend.index[kind]
	if !ok || c.odds[i].probability(model) < leastExpected {
		return false
	}
	own := c.odds[i].parts[model]
	ahead := 0
	for j, o := range c.odds {
		if o.parts[model] > own || o.parts[model] == own && j < i {
			ahead++
		}
	}
	return ahead < storyForecasts
}
