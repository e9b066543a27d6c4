// Package analyst answers plain questions and writes briefs, from the board of stories and the board of forecasts.
//
// All that it gives is as of one day, and rests on no document that was filed after that day. The model forecasts
// stories, countries and ordered pairs. The analyst reaches other scopes in two ways, and tells the user when it
// does: it joins several forecasts as if they were independent, or it thins one by a share of its reports.
package analyst

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ensue/abstract"
	"ensue/infer/forecast"
	"ensue/internal/entity"
	"ensue/internal/entity/actors"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/prose"
	"ensue/internal/scoreboard/question"
	"ensue/internal/story/board"
	"ensue/internal/story/search"
	"ensue/schemas"
)

const (
	// defaultDays is the horizon of a question that gives none.
	defaultDays = 7
	// longestText is the most bytes of a question or of a name.
	longestText = 500
)

// An Analyst is safe for concurrent use.
type Analyst struct {
	names  func() (*abstract.Names, error)
	reader func() (*question.Reader, error)
	// bundled is the model whose priors answer when no news has been read.
	bundled func() (*forecast.Forecaster, error)
	now     func() time.Time
}

// New returns an analyst that knows the names that a reader of filters knows. The wall clock gives the day of a
// question only when no news has been read.
func New(filters *search.Reader, now func() time.Time) *Analyst {
	a := &Analyst{names: filters.Names, now: now}
	a.bundled = sync.OnceValues(func() (*forecast.Forecaster, error) { return forecast.Open("", "cpu") })
	a.reader = sync.OnceValues(func() (*question.Reader, error) {
		names, err := a.names()
		if err != nil {
			return nil, err
		}
		return question.NewReader(names.Kinds, names.Places, names.Actors)
	})
	return a
}

// Boards are what an analyst reads. Either is nil if the user has no such thing.
type Boards struct {
	Stories   *board.Board
	Forecasts *scoreboard.Board
}

func refusef(format string, args ...any) error { return search.Refusal(fmt.Sprintf(format, args...)) }

// A sitting is the work on one question or one brief. Its methods keep the first error, and give empty results
// after it, so that the caller need check only once.
type sitting struct {
	Boards
	*abstract.Names
	analyst *Analyst
	reader  *question.Reader
	// day is the last day that is read.
	day forecast.Day
	// informed says that the board of forecasts had had news by that day.
	informed bool
	caveats  []string
	err      error
}

// sit starts a sitting as of a day, which is as YYYY-MM-DD or is empty.
func (a *Analyst) sit(b Boards, asOf string) (s *sitting, err error) {
	asked, dated := forecast.ParseDay(asOf)
	if asOf == "" {
		asked = scoreboard.Today
	} else if !dated {
		return nil, refusef("%.40q is no day; write it as 2026-03-04", asOf)
	}
	s = &sitting{Boards: b, analyst: a, day: asked}
	s.reader, err = a.reader()
	if err != nil {
		return nil, err
	}
	s.Names, _ = a.names()
	s.findDay()
	if asOf != "" && s.day < asked {
		s.caveatf("The news ends on %s, so this is as of that day.", s.dayInWords(s.day))
	}
	if s.day == scoreboard.Today {
		s.day = forecast.DayOf(a.now())
	}
	return s, s.err
}

// findDay moves the sitting's day back to that of the latest news, if there is any and it is earlier.
func (s *sitting) findDay() {
	if s.Forecasts != nil && s.Forecasts.HasNews() {
		s.at(func(m scoreboard.Moment) {
			s.informed = m.HasNews()
			if s.informed {
				s.day = m.Day
			}
		})
		return
	}
	if s.Stories == nil {
		return
	}
	clock, err := s.Stories.Clock()
	s.check(err)
	if !clock.IsZero() {
		s.day = min(s.day, forecast.DayOf(clock))
	}
}

func (s *sitting) check(err error) { s.err = cmp.Or(s.err, err) }

func (s *sitting) caveatf(format string, args ...any) {
	if caveat := fmt.Sprintf(format, args...); !slices.Contains(s.caveats, caveat) {
		s.caveats = append(s.caveats, caveat)
	}
}

func (s *sitting) dayInWords(day forecast.Day) string { return prose.Day(day.String(), s.day.String()) }

// at lends use the moment of the sitting's day. Use must not call at.
func (s *sitting) at(use func(scoreboard.Moment)) {
	if s.err != nil {
		return
	}
	s.check(s.Forecasts.At(s.day, func(m scoreboard.Moment) error {
		use(m)
		return nil
	}))
}

// lately returns a focus that ends on the sitting's day, and has so many days. Zero days is all that came before.
func (s *sitting) lately(f board.Focus, days int) board.Focus {
	f.Until = s.day.String()
	if days > 0 {
		f.Since = (s.day - forecast.Day(days-1)).String()
	}
	return f
}

func (s *sitting) count(f board.Focus) int {
	if s.Stories == nil {
		return 0
	}
	n, err := s.Stories.CountDocuments(f)
	s.check(err)
	return n
}

func (s *sitting) documents(f board.Focus, most int) []*schemas.Events {
	if s.Stories == nil {
		return nil
	}
	documents, err := s.Stories.LatestDocuments(f, most)
	s.check(err)
	return documents
}

// incidents returns the latest incidents of a focus that fit, the latest day first. It stops at the end of the day
// by which it has enough, or has looked at very many. A focus with no kinds stands for all.
func (s *sitting) incidents(f board.Focus, enough int, fits func(*schemas.Incident) bool) (found []schemas.Incident) {
	const lookedAtPerIncident = 200
	if s.Stories == nil {
		return nil
	}
	if len(f.Kinds) == 0 {
		f.Kinds = s.allKinds()
	}
	looked := 0
	s.check(s.Stories.EachDayOfNews(f, func(incidents []schemas.Incident) bool {
		for i := range incidents {
			if fits(&incidents[i]) {
				found = append(found, incidents[i])
			}
		}
		looked += len(incidents)
		return len(found) < enough && looked/lookedAtPerIncident < enough
	}))
	return found
}

// allKinds returns the kinds that are declared, and those of the events that the user has supplied.
func (s *sitting) allKinds() (all []string) {
	for _, k := range s.Kinds {
		all = append(all, k.Name)
	}
	if s.informed {
		s.at(func(m scoreboard.Moment) { all = append(all, m.World.Kinds...) })
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// context returns what the user's words are read against.
func (s *sitting) context() question.Context {
	return question.Context{Today: s.day.Time(), InNews: s.actorInNews}
}

// actorInNews returns the actor that the latest documents call by a proper name, or one with no ID.
func (s *sitting) actorInNews(name string) actors.Actor {
	const mostDocuments = 5
	f := board.Focus{Query: board.Query{Actors: []board.Actor{{IDs: []string{name}, Name: name}}}}
	for _, d := range s.documents(s.lately(f, 0), mostDocuments) {
		for _, e := range d.Events {
			for _, slot := range []schemas.Slot{e.Subject, e.Object} {
				whole := actors.Slug(name) == slot.ID || actors.Key(name) == actors.Key(slot.Name)
				surname := slot.Type == "PER" && entity.Occurs(name, slot.Name)
				if slot.ID != "" && (whole && slot.Type != "ARG" || surname) {
					sort := map[string]actors.Sort{"PER": actors.Person, "ORG": actors.Group}[slot.Type]
					return actors.Actor{ID: slot.ID, Name: slot.Name, Country: slot.Country, Sort: sort}
				}
			}
		}
	}
	return actors.Actor{}
}

// actorFocus returns the focus on the documents in which an actor takes part.
func actorFocus(ids ...string) board.Focus {
	var f board.Focus
	for _, id := range ids {
		f.Actors = append(f.Actors, board.Actor{IDs: []string{id}})
	}
	return f
}

// placeFocus returns the focus on the documents whose news happens in a place, or has the place as a party.
func placeFocus(p *schemas.Place) board.Focus {
	f := actorFocus(p.ID)
	f.Places = []string{p.ID}
	f.Either = true
	return f
}

// liesIn reports whether a place, which may be nil, is or lies in the place with an id.
func (s *sitting) liesIn(p *schemas.Place, id string) bool {
	return p != nil && (p.ID == id || p.Country == id || s.Places.Contains(id, p.ID))
}

func isCountry(p *schemas.Place) bool { return p != nil && p.ID == p.Country }

// placeName returns the name of a place as a sentence would have it.
func placeName(p *schemas.Place) string {
	last := p.Name[strings.LastIndexByte(p.Name, ' ')+1:]
	switch {
	case isCountry(p):
		return scoreboard.Name(p.ID)
	case slices.Contains([]string{"Strip", "Bank", "Sea", "Ocean", "Gulf", "East", "Sahel", "Balkans"}, last):
		return "the " + p.Name
	}
	return p.Name
}

// actorName returns the name of an actor as a sentence would have it.
func actorName(a actors.Actor) string {
	if name := scoreboard.Name(a.ID); a.ID == a.Country || a.Name == "" || strings.HasSuffix(name, " "+a.Name) {
		return name
	}
	return a.Name
}
