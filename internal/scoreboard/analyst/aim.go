package analyst

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/question"
	"ensue/schemas"
)

var (
	// forcible has the kinds that are done to a place by being done in it.
	forcible = text.Set("airstrike shelling bombing attack offensive capture kidnapping deployment withdrawal visit")
	// outward has the other kinds that an actor does to others, and not at home.
	outward = text.Set("interception cyberattack sanction tariff aid threat condemnation")
)

// An aim says which of the model's forecasts answer a question about one kind, and how.
type aim struct {
	// scopes are joined, unless likeliest says that only the likeliest of them is meant.
	scopes    []forecast.Scope
	likeliest bool
	// place and actor narrow the scopes. Either may be empty.
	place *schemas.Place
	actor actors.Actor
	// group is the target of a pair, if what is done to its country may be meant for it.
	group actors.Actor
	// area is the place that the scopes make up, if they are its countries.
	area *schemas.Place
	// caveats are for the user if this aim is taken. Note says why there are no scopes.
	caveats []string
	note    string
}

func (a *aim) caveatf(format string, args ...any) {
	a.caveats = append(a.caveats, fmt.Sprintf(format, args...))
}

// partyOf returns the actor that a name stands for in a pair. A place stands for its country.
func partyOf(n *question.Name) actors.Actor {
	switch {
	case n == nil:
		return actors.Actor{}
	case n.Actor.ID != "" && (n.Actor.Country == "" || !strings.Contains(n.Actor.ID, ":")):
		return n.Actor
	case n.Actor.ID != "":
		return actors.Country(n.Actor.Country, false)
	case n.Place.Country != "":
		return actors.Country(n.Place.Country, false)
	}
	return actors.Actor{ID: n.Place.ID, Name: n.Place.Name}
}

func isState(a actors.Actor) bool { return a.ID != "" && a.ID == a.Country }

// aimAt returns the aim of a question that is not about a story.
func (s *sitting) aimAt(q *question.Question, kind string) aim {
	subject := partyOf(q.Subject)
	target := q.Object
	if target == nil && forcible[kind] && subject.ID != "" {
		target = q.Place
	}
	object := partyOf(target)
	hasTwo := subject.ID != "" && object.ID != "" && subject.ID != object.ID
	if hasTwo && !s.isArea(target) {
		return s.aimAtPair(q, kind, target)
	}
	where := q.Place
	if where == nil && target != nil && target.Place != nil {
		where = target
	}
	if where != nil {
		return s.aimAtPlace(q, where.Place)
	}
	return s.aimAtActor(q, kind)
}

func (s *sitting) isArea(n *question.Name) bool {
	return n.Place != nil && n.Place.Country == "" && s.Places.Level(n.Place.ID) == gazetteer.Feature
}

func (s *sitting) aimAtPair(q *question.Question, kind string, target *question.Name) (a aim) {
	subject := partyOf(q.Subject)
	object := partyOf(target)
	pair := forecast.PairOf(subject.ID, object.ID)
	known := s.pairsOf(subject.ID)
	homeland := forecast.PairOf(subject.ID, object.Country)
	if forcible[kind] && object.Sort == actors.Group && slices.Contains(known, homeland) {
		a.group = object
	}
	if !slices.Contains(known, pair) && !slices.Contains(known, pair.Swapped()) && a.group.ID == "" {
		a.note = fmt.Sprintf("There is too little to go on: no incident between %s and %s has been read, of any kind.",
			actorName(subject), actorName(object))
		return a
	}
	a.scopes = []forecast.Scope{pair}
	if question.Mutual(kind) && slices.Contains(known, pair.Swapped()) {
		a.scopes = append(a.scopes, pair.Swapped())
		// The odds of an order that the news has never had would only add the model's floor.
		a.scopes = slices.DeleteFunc(a.scopes, func(p forecast.Scope) bool { return !slices.Contains(known, p) })
	}
	where := cmp.Or(q.Place, target).Place
	switch {
	case where == nil || where.ID == object.ID:
	case where.Country == object.ID && (forcible[kind] || q.Place != nil):
		a.place = where
	case q.Place != nil:
		a.caveatf("The odds are for the two actors anywhere, and not in %s alone.", placeName(where))
	case target.Actor.Sort != actors.Seat:
		a.caveatf("%s stands for its country here.", where.Name)
	}
	return a
}

func (s *sitting) aimAtPlace(q *question.Question, place *schemas.Place) (a aim) {
	if place.Country == "" {
		a.area = place
		for _, code := range s.Places.CountriesIn(place.ID) {
			a.scopes = append(a.scopes, countryScope(code))
		}
		if len(a.scopes) == 0 {
			a.note = fmt.Sprintf("Odds are made for countries and what lies in them, and %s lies in none. "+
				"Ask about a country beside it, or about two actors.", placeName(place))
		}
		a.caveatf("The odds join those of the %d countries of %s, as if they were independent.",
			len(a.scopes), placeName(place))
	} else {
		a.scopes = []forecast.Scope{countryScope(place.Country)}
	}
	if place.Country != "" && !isCountry(place) {
		a.place = place
	}
	// Most made-up names are those of some village.
	if a.place != nil && !s.Places.IsFamous(place.ID) && s.count(s.lately(placeFocus(place), 0)) == 0 {
		return aim{note: fmt.Sprintf("There is too little to go on: %s is known only as a small place in %s, "+
			"of which no news has been read.", place.Name, scoreboard.Name(place.Country))}
	}
	for _, n := range []*question.Name{q.Subject, q.Object} {
		switch party := partyOf(n); {
		case n == nil || party.ID == place.Country || n.Place == place:
		case n == q.Subject && a.area == nil && s.isInNews(party):
			a.actor = party
		default:
			a.caveatf("The odds are for anyone there, and not for %s alone.", actorName(party))
		}
	}
	return a
}

func (s *sitting) isInNews(a actors.Actor) bool {
	return s.count(s.lately(actorFocus(a.ID), shareDays)) > 0
}

// aimAtActor returns the aim of a question that names one actor, and no place.
func (s *sitting) aimAtActor(q *question.Question, kind string) (a aim) {
	actor := partyOf(cmp.Or(q.Subject, q.Object))
	acts := q.Subject != nil
	if forcible[kind] || outward[kind] || question.Mutual(kind) && !isState(actor) {
		a.likeliest = true
		a.scopes = slices.DeleteFunc(s.pairsOf(actor.ID), func(p forecast.Scope) bool {
			subject, _ := p.Actors()
			return (subject == actor.ID) != acts && !question.Mutual(kind)
		})
	}
	switch {
	case len(a.scopes) > 0:
		a.caveatf("The question names one side, so the odds are for the likeliest other side alone.")
	case isState(actor) && !a.likeliest:
		a.scopes = []forecast.Scope{countryScope(actor.ID)}
	case actor.Country != "" && !isState(actor) && s.isInNews(actor):
		a = aim{scopes: []forecast.Scope{countryScope(actor.Country)}, actor: actor}
	default:
		a.note = fmt.Sprintf("There is too little to go on: the news that has been read has too little of %s. "+
			"Name a country, or a second actor.", actorName(actor))
	}
	return a
}

// forecastAt returns the forecast that an aim leads to, with its reasons, or nil. If only the likeliest scope is
// meant, the aim is left with that one.
func (s *sitting) forecastAt(a *aim, kind string, days int) *schemas.Forecast {
	all := s.forecastsOf(a.scopes, kind, days)
	if a.group.ID != "" {
		all = append(all, s.atHome(a, kind, days)...)
		slices.SortStableFunc(all, likelier)
	}
	if len(all) == 0 {
		return nil
	}
	if a.likeliest {
		all = all[:1]
		a.scopes = []forecast.Scope{scopeOf(&all[0])}
	}
	f := join(all)
	scope := scopeOf(&f)
	alone := scoreboard.Phrase(forecast.Scope{Level: forecast.Story}, kind)
	if scope.Level == forecast.Pair {
		f.Text = scoreboard.Phrase(a.scopes[0], kind)
	}
	switch {
	case a.area != nil:
		for i := range f.Because {
			f.Because[i].Text = "likeliest in " + scoreboard.Name(f.About) + ", where " + f.Because[i].Text
		}
		f.Because = f.Because[:min(len(f.Because), 1)]
		f.Text = alone + " in " + placeName(a.area)
	case scope.Level == forecast.Pair && a.place != nil:
		s.narrow(&f, s.portionOf(a.place.Country, a.place, ""), placeName(a.place))
		f.Text = narrowPair(f.Text, a.place, kind)
	case a.place != nil || a.actor.ID != "":
		where := placeName(cmp.Or(a.place, s.Places.Place(f.About), &schemas.Place{Name: f.About}))
		name, who := where, ""
		if a.actor.ID != "" {
			name = actorName(a.actor)
			who = " that involves " + name
		}
		s.narrow(&f, s.portionOf(f.About, a.place, a.actor.ID), name)
		f.Text = alone + " in " + where + who
	}
	return &f
}

// homeland returns the pair of an aim's subject and the country of its group.
func (a *aim) homeland() forecast.Scope {
	subject, _ := a.scopes[0].Actors()
	return forecast.PairOf(subject, a.group.Country)
}

// atHome returns the odds against the country of an aim's group, thinned to the reports that mention the group, or
// nothing. Reports more often say where a strike fell than whom it was meant for.
func (s *sitting) atHome(a *aim, kind string, days int) []schemas.Forecast {
	const guess = 0.3
	f := s.forecastOf(a.homeland(), kind, days)
	if f == nil {
		return nil
	}
	subject, country := a.homeland().Actors()
	p := portion{whole: actorFocus(subject), guess: guess}
	p.whole.Places = []string{country}
	p.part = p.whole
	p.part.Words = a.group.Name
	s.narrow(f, p, actorName(a.group))
	return []schemas.Forecast{*f}
}

// narrowPair returns the words for an incident between two actors, the second of which is a place's country.
func narrowPair(phrase string, place *schemas.Place, kind string) string {
	if rest, ends := strings.CutSuffix(phrase, scoreboard.Name(place.Country)); ends && forcible[kind] {
		return rest + placeName(place)
	}
	return phrase + ", in " + placeName(place)
}

// aimAtLikeliest leaves an aim with the one scope that has the likeliest forecast of any of some kinds.
func (s *sitting) aimAtLikeliest(a *aim, kinds []string, days int) {
	var all []schemas.Forecast
	for _, kind := range kinds {
		all = append(all, s.forecastsOf(a.scopes, kind, days)...)
	}
	if len(all) > 0 {
		best := slices.MinFunc(all, likelier)
		a.scopes = []forecast.Scope{scopeOf(&best)}
	}
}

// fits reports whether an incident would have settled a forecast of an aim's scopes, whatever its kind.
func (a *aim) fits(in *schemas.Incident) bool {
	mention := forecast.MentionOf(&schemas.Report{Facts: in.Facts})
	isAimedAt := func(scope forecast.Scope) bool {
		return slices.Contains(a.scopes, scope) || a.group.ID != "" && scope == a.homeland()
	}
	return a.scopes[0].Level == forecast.Story || slices.ContainsFunc(mention.Scopes(""), isAimedAt)
}
