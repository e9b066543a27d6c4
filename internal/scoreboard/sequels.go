package scoreboard

import (
	"slices"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/story/board"
	"ensue/internal/story/search"
	"ensue/mine/timed"
	"ensue/schemas"
)

// A SequelQuery asks what has followed a kind of incident.
type SequelQuery struct {
	Kind string
	// In is one of the links of timed rules. Empty is all of them.
	In  string
	Top int
}

// Sequels are the kinds that have followed one kind more often than is usual.
type Sequels struct {
	// After is the kind that they followed.
	After string `json:"after"`
	// Cases counts the cases of that kind, by the link that has the most.
	Cases int `json:"cases"`
	// Sequels has the most telling first.
	Sequels []Sequel `json:"sequels"`
}

// A Sequel is a timed rule.
type Sequel struct {
	// Kind is the kind of incident that followed.
	Kind string `json:"kind"`
	// In says where it followed: country, story, pair for the same actors, or swapped for the actors in reverse.
	In string `json:"in"`
	// Days is how soon it had to follow.
	Days int `json:"days"`
	// Share is the share of the cases that it followed.
	Share float64 `json:"share"`
	// UsualShare is the share that it would have followed at its usual rate.
	UsualShare float64 `json:"usual_share"`
	// MedianDays is its median delay.
	MedianDays int `json:"median_days"`
	// Cases counts the incidents of the earlier kind.
	Cases int `json:"cases"`
	// Followed counts the cases that it followed.
	Followed int `json:"followed"`
	// Tentative says that the cases are so few, or the rise so small, that it may be chance.
	Tentative bool `json:"tentative,omitempty"`
	// OwnCases counts those of the cases that are from the pipeline's own news.
	OwnCases int `json:"own_cases"`
	// Examples has the latest cases that it followed: those of the pipeline's own news, and then the model's.
	Examples []Example `json:"examples"`
}

// An Example is a case that a sequel followed.
type Example struct {
	// Where names the country or the actors. It may be absent for a story.
	Where string `json:"where,omitempty"`
	// Country is the country's code.
	Country string `json:"country,omitempty"`
	// About is the id of the story, or the ids of the actors with > between them.
	About string `json:"about,omitempty"`
	// Date is the day on which the case was reported, as YYYY-MM-DD.
	Date string `json:"date"`
	// FollowedOn is the day on which the sequel was reported.
	FollowedOn string `json:"followed_on"`
	// Own says that the case is from the pipeline's own news.
	Own bool `json:"own,omitempty"`
	// Incidents has the case and then its sequel, if the pipeline still has both.
	Incidents []schemas.Incident `json:"incidents,omitempty"`
}

// Sequels returns what has followed a kind, in the news that the model learnt from and in the board's own.
func (b *Board) Sequels(q SequelQuery) (s Sequels, err error) {
	err = b.At(Today, func(m Moment) (err error) {
		s, err = SequelsOf(m.Model, m.World, q)
		return err
	})
	return s, err
}

// SequelsOf returns what has followed a kind, in the news that a model learnt from and in that of a world.
func SequelsOf(model *forecast.Forecaster, w *forecast.World, q SequelQuery) (Sequels, error) {
	kind, advice := search.KindAmong(w.Kinds, q.Kind)
	switch {
	case kind == "":
		return Sequels{}, mistakef(`there is no kind %.40q; %s"ensue kinds" lists them`, q.Kind, advice)
	case q.In != "" && !slices.Contains(timed.Links[:], timed.Link(q.In)):
		return Sequels{}, mistakef("nothing follows in %.40q; choose country, story, pair or swapped", q.In)
	}
	var base *timed.Table
	if priors := model.Meta.Priors; priors != nil {
		base = priors.Rules
	}
	s := Sequels{After: kind, Sequels: []Sequel{}}
	var rules []timed.Rule
	for _, link := range timed.Links {
		if q.In == "" || q.In == string(link) {
			rules = append(rules, rulesAfter(link, kind, model.Meta.Kinds, base, &w.Rules)...)
		}
	}
	for _, r := range rules {
		s.Cases = max(s.Cases, r.Cases)
	}
	rules = timed.MostTelling(rules)
	for _, r := range rules[:min(len(rules), q.Top)] {
		s.Sequels = append(s.Sequels, sequelOf(&r, base, &w.Rules))
	}
	return s, nil
}

// rulesAfter adds the stream's counts to the base's. The base is no evidence against a kind that it did not know.
func rulesAfter(link timed.Link, cause string, known []string, base, own *timed.Table) []timed.Rule {
	inBase := func(r timed.Rule) bool { return slices.Contains(known, r.Effect) }
	joint := slices.DeleteFunc(timed.After(link, cause, base, own), func(r timed.Rule) bool { return !inBase(r) })
	return append(joint, slices.DeleteFunc(timed.After(link, cause, own), inBase)...)
}

func sequelOf(r *timed.Rule, base, own *timed.Table) Sequel {
	s := Sequel{
		Kind:       r.Effect,
		In:         string(r.Link),
		Days:       timed.Window,
		Share:      rounded(r.Share()),
		UsualShare: rounded(r.Usual),
		MedianDays: r.MedianDays(),
		Cases:      r.Cases,
		Followed:   r.Followed,
		Tentative:  !r.Firm(),
		Examples:   []Example{},
	}
	var ownCases []timed.Case
	s.OwnCases, ownCases = own.Evidence(r)
	_, baseCases := base.Evidence(r)
	for i, c := range slices.Concat(ownCases, baseCases) {
		e := exampleOf(r.Link, c)
		e.Own = i < len(ownCases)
		// The pipeline may have read the news that the model learnt from.
		told := func(other Example) bool { return other.Own && other.Where == e.Where && other.Date == e.Date }
		if e.Own || !slices.ContainsFunc(s.Examples, told) {
			s.Examples = append(s.Examples, e)
		}
	}
	return s
}

func exampleOf(link timed.Link, c timed.Case) Example {
	e := Example{
		Country:    c.Country,
		About:      c.About,
		Date:       forecast.Day(c.Day).String(),
		FollowedOn: forecast.Day(c.Day + c.Delay).String(),
	}
	switch {
	case link == timed.SameActors || link == timed.SwappedActors:
		subject, object := forecast.Scope{About: c.About}.Actors()
		e.Where = bareName(subject) + " > " + bareName(object)
	case c.Country != "":
		e.Where = bareName(c.Country)
	}
	return e
}

// Cite gives the examples from the pipeline's own news their incidents.
func (s *Sequels) Cite(stories *board.Board) error {
	for _, sequel := range s.Sequels {
		for i := range sequel.Examples {
			e := &sequel.Examples[i]
			if !e.Own {
				continue
			}
			link := timed.Link(sequel.In)
			first, err := e.find(stories, link, s.After, e.Date)
			if err != nil {
				return err
			}
			then, err := e.find(stories, link, sequel.Kind, e.FollowedOn)
			if err != nil {
				return err
			}
			if first != nil && then != nil {
				e.Incidents = []schemas.Incident{*first, *then}
			}
		}
	}
	return nil
}

// find returns the most important incident of a kind that was first reported on a day in the example's scope, or nil.
func (e *Example) find(stories *board.Board, link timed.Link, kind, date string) (*schemas.Incident, error) {
	// An incident is listed under the day on which it happened, which may be well before its report.
	const lateDays = 31
	day, _ := forecast.ParseDay(date)
	q := board.Query{Kinds: []string{kind}, Since: (day - lateDays).String(), Until: (day + 1).String()}
	q.Order = board.ByImportance
	scope := forecast.Scope{Level: forecast.Country, About: e.Country}
	switch link {
	case timed.SameStory:
		q.Story = e.About
	case timed.SameActors, timed.SwappedActors:
		scope = forecast.Scope{Level: forecast.Pair, About: e.About}
	}
	if link == timed.SwappedActors && date == e.FollowedOn {
		scope = scope.Swapped()
	}
	page, err := stories.Incidents(q)
	for i, incident := range page.Items {
		m := forecast.MentionOf(&schemas.Report{Facts: incident.Facts})
		inScope := link == timed.SameStory || slices.Contains(m.Scopes(""), scope)
		if inScope && strings.HasPrefix(incident.FirstReported, date) {
			return &page.Items[i], err
		}
	}
	return nil, err
}
