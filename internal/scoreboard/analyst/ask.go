package analyst

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/entity/actors"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/question"
	"ensue/schemas"
)

// An Inquiry is a question as a user has put it.
type Inquiry struct {
	Question string
	// Days is the horizon. Zero leaves that to the question.
	Days int
	// AsOf is a day as YYYY-MM-DD. Empty is the day of the latest news.
	AsOf string
	// Story is the id of the story that the question is about. It may be empty.
	Story string
}

// An answering is an answer that is being made.
type answering struct {
	*sitting
	q   question.Question
	out schemas.Answer
}

// Ask answers a question. What cannot be answered gets a note, and only a mistake in the form of the inquiry is a
// search.Refusal.
func (a *Analyst) Ask(b Boards, in Inquiry) (*schemas.Answer, error) {
	switch {
	case strings.TrimSpace(in.Question) == "":
		return nil, refusef(`give a question, such as "Will there be protests in Kenya this week?"`)
	case len(in.Question) > longestText:
		return nil, refusef("the question is too long; keep it within %d bytes", longestText)
	case in.Days < 0 || in.Days > forecast.MostDays:
		return nil, refusef("a forecast looks from 1 to %d days ahead", forecast.MostDays)
	}
	s, err := a.sit(b, in.AsOf)
	if err != nil {
		return nil, err
	}
	w := &answering{sitting: s}
	w.out = schemas.Answer{AsOf: s.day.String(), Because: []schemas.Ground{}, Evidence: []schemas.Exhibit{}}
	w.out.Unread = !s.informed
	w.read(in)
	if w.out.Note == "" {
		w.answer()
	}
	if w.out.Note == "" {
		w.out.Caveats = s.caveats
	}
	return &w.out, s.err
}

// notef says why there are no odds, unless that has been said.
func (w *answering) notef(format string, args ...any) {
	w.out.Note = cmp.Or(w.out.Note, fmt.Sprintf(format, args...))
}

// read fills in how the question is understood, and the note if that is not enough for a forecast.
func (w *answering) read(in Inquiry) {
	words := w.takeStoryID(in)
	w.q = w.reader.Read(words, w.context())
	q := &w.q
	for _, caveat := range q.Caveats {
		w.caveatf("%s", caveat)
	}
	w.setHorizon(in.Days)
	w.findStory()
	w.out.Question.Kind = cmp.Or(q.Kinds...)
	w.out.Question.Negated = q.Negated
	w.showNames()
	unnamed := q.Subject == nil && q.Object == nil && q.Place == nil && w.out.Question.Story == nil
	switch {
	case q.Personal && (q.Grim || slices.ContainsFunc(q.Kinds, forecast.Grave)):
		w.refusePerson()
	case q.Refusal != "":
		w.notef("%s", q.Refusal)
	case len(q.Unknown) > 0 && (len(q.Kinds) > 0 || unnamed):
		w.refuseNames(q.Unknown)
	case len(q.Kinds) == 0:
		w.refuseKind(slices.Concat(q.Unknown, q.Ignored))
	case unnamed && len(q.Ignored) > 0:
		w.refuseNames(q.Ignored)
	case unnamed:
		w.notef(`Say where or who, as in "%s in Japan".`, strings.ReplaceAll(q.Kinds[0], "_", " "))
	}
}

// takeStoryID finds the story whose id the inquiry gives, and returns the question without that id.
func (w *answering) takeStoryID(in Inquiry) (rest string) {
	if in.Story != "" {
		w.out.Question.Story = w.storyWithID(in.Story)
		if w.out.Question.Story == nil {
			w.notef(`There is no story %.80q by %s. "ensue stories" lists them.`, in.Story, w.dayInWords(w.day))
		}
		return in.Question
	}
	fields := strings.Fields(in.Question)
	for i, field := range fields {
		id := strings.Trim(field, `?.,!"'()[]`)
		afterStory := i > 0 && strings.EqualFold(fields[i-1], "story")
		if !afterStory && !strings.ContainsAny(id, "0123456789-_:") {
			continue
		}
		if _, err := strconv.Atoi(id); err == nil && !afterStory {
			continue
		}
		if story := w.storyWithID(id); story != nil {
			w.out.Question.Story = story
			return strings.Join(slices.Delete(fields, i, i+1), " ")
		}
	}
	return in.Question
}

func (w *answering) setHorizon(given int) {
	asked := max(w.q.Days, 0)
	w.out.Days = min(cmp.Or(given, asked, defaultDays), forecast.MostDays)
	w.out.Until = (w.day + forecast.Day(w.out.Days)).String()
	bound := "at least"
	if w.q.Negated {
		bound = "at most"
	}
	switch {
	case given != 0 && asked != 0 && asked != given:
		w.caveatf("The horizon that was set overrules the %d days of the question.", asked)
	case asked > w.out.Days:
		w.caveatf("No forecast looks past %d days. Over the %d days that were asked for, the odds are %s these.",
			forecast.MostDays, asked, bound)
	}
}

// findStory finds the story that the question names by its words. A question with no name at all may be about the
// story that has its other words.
func (w *answering) findStory() {
	q := &w.q
	unnamed := q.Subject == nil && q.Object == nil && q.Place == nil
	words := q.Story
	if words == "" && unnamed {
		words = strings.Join(slices.Concat(q.Unknown, q.Ignored), " ")
	}
	if w.out.Question.Story != nil || words == "" || len(q.Kinds) == 0 && q.Story == "" {
		return
	}
	story, personal := w.storyWithWords(words)
	w.out.Question.Story = story
	q.Personal = q.Personal || personal
	switch {
	case story == nil && q.Story != "":
		w.notef(`No story has the words %q. "ensue stories --search" finds one, and its id may stand in the question.`,
			words)
	case story != nil && q.Story == "":
		q.Unknown, q.Ignored = nil, nil
	}
}

func (w *answering) showNames() {
	party := func(n *question.Name) *schemas.Party {
		if n == nil {
			return nil
		}
		a := partyOf(n)
		return &schemas.Party{ID: a.ID, Name: strings.TrimPrefix(actorName(a), "the "), Country: a.Country}
	}
	shown := &w.out.Question
	shown.Subject = party(w.q.Subject)
	shown.Object = party(w.q.Object)
	if w.q.Place != nil {
		shown.Place = w.q.Place.Place
	}
}

func (w *answering) refusePerson() {
	w.notef("No forecast is made of a named person's crime, arrest or death. Ask about a country or a group.")
	q := &w.q
	subject := partyOf(q.Subject)
	object := partyOf(q.Object)
	// A leader's name often stands for the state.
	isLeader := subject.Sort == actors.Person && subject.Country != ""
	if isLeader && isState(object) && subject.Country != object.ID && forcible[cmp.Or(q.Kinds...)] {
		w.suggest(scoreboard.Phrase(forecast.PairOf(subject.Country, object.ID), q.Kinds[0]))
	}
}

func (w *answering) refuseNames(names []string) {
	w.notef(`No place or actor is known as "%s".`, strings.Join(names, `" or "`))
	var near []string
	for _, name := range names[:min(len(names), 2)] {
		near = append(near, w.reader.NearestNames(name)...)
	}
	w.suggest(near...)
	if len(w.out.Suggestions) == 0 {
		w.out.Note += " Check the spelling, or add the name to a glossary."
	}
}

// refuseKind suggests the kinds that are spelt like some words, or else those that are likeliest in the scope.
func (w *answering) refuseKind(words []string) {
	const most = 3
	if len(words) == 0 {
		w.notef(`The question names no kind of incident. "ensue kinds" lists them.`)
	}
	w.notef(`No kind of incident fits %q. "ensue kinds" lists them.`, strings.Join(words, " "))
	near := w.reader.NearestKinds(strings.Join(words, " "))
	named := cmp.Or(w.q.Place, w.q.Subject, w.q.Object)
	if len(near) > 0 || named == nil || partyOf(named).Country == "" {
		w.suggest(near...)
		return
	}
	var all []schemas.Forecast
	for _, k := range w.Kinds {
		if f := w.forecastOf(countryScope(partyOf(named).Country), k.Name, w.out.Days); f != nil && isTelling(f) {
			all = append(all, *f)
		}
	}
	slices.SortStableFunc(all, likelier)
	for _, f := range all[:min(len(all), most)] {
		near = append(near, f.Text)
	}
	w.suggest(near...)
}

// suggest adds the nearest things that can be asked to the note.
func (w *answering) suggest(near ...string) {
	if len(near) > 0 {
		w.out.Suggestions = near
		w.out.Note += " Try: " + strings.Join(near, "; ") + "."
	}
}

func (w *answering) aimFor(kind string) (a aim) {
	story := w.out.Question.Story
	if story == nil {
		return w.aimAt(&w.q, kind)
	}
	a.scopes = w.liveStory(story.ID)
	if len(a.scopes) == 0 {
		a.note = "That story has been quiet for too long to be forecast. Ask about its country."
	}
	if n := cmp.Or(w.q.Subject, w.q.Object, w.q.Place); n != nil {
		a.caveatf("The odds are for the whole story, and not for %q alone.", n.Typed)
	}
	return a
}

// answer gives the odds of a question that has been understood. Of kinds that fit it equally, it takes the likeliest.
func (w *answering) answer() {
	var best *schemas.Forecast
	var taken aim
	for i, kind := range w.q.Kinds {
		a := w.aimFor(kind)
		if len(w.q.Covered) > 0 && a.likeliest {
			w.aimAtLikeliest(&a, append([]string{kind}, w.q.Covered...), w.out.Days)
		}
		f := w.forecastAt(&a, kind, w.out.Days)
		if i == 0 || f != nil && (best == nil || f.Probability > best.Probability) {
			best, taken = f, a
		}
	}
	if best == nil {
		w.refuseOdds(taken)
		return
	}
	likeliest := w.cover(best, w.addRelated(&taken, best))
	w.addEvidence(&taken, &likeliest)
	w.out.Question.Kind = best.Kind
	w.out.Question.Place = cmp.Or(taken.place, w.out.Question.Place)
	w.out.Text = best.Text
	w.out.Because = best.Because
	w.out.Probability, w.out.BaseRate = &best.Probability, &best.BaseRate
	if w.q.Negated {
		w.out.Probability = new(rounded(1 - best.Probability))
		w.out.BaseRate = new(rounded(1 - best.BaseRate))
	}
	w.addCaveats(&taken)
	w.addRecord(best)
}

// cover joins to a forecast those of the other kinds that its kind stands for, and returns the likeliest of them all.
func (w *answering) cover(f *schemas.Forecast, others []schemas.Forecast) (likeliest schemas.Forecast) {
	if len(others) == 0 {
		return *f
	}
	all := append([]schemas.Forecast{*f}, others...)
	slices.SortStableFunc(all, likelier)
	joint := join(all)
	f.Probability, f.BaseRate = joint.Probability, joint.BaseRate
	f.Text = strings.Replace(f.Text, "an attack", "an attack of any sort", 1)
	f.Because = slices.Clone(all[0].Because)
	for i := range f.Because {
		f.Because[i].Text = "the likeliest is " + all[0].Text + ": " + f.Because[i].Text
	}
	for _, other := range others {
		w.out.Question.Covers = append(w.out.Question.Covers, other.Kind)
	}
	w.out.Related = append(w.out.Related, all...)
	w.caveatf("The odds join those of each sort of attack, as if they were independent.")
	return all[0]
}

func (w *answering) refuseOdds(a aim) {
	kind := w.q.Kinds[0]
	switch {
	case a.note != "":
		w.notef("%s", a.note)
	case !w.informed:
		w.notef("The bundled priors have nothing on this, or are of a later day.")
	case a.scopes[0].Level == forecast.Pair && forecast.Grave(kind):
		w.notef("The news does not show that neither side is a person, and no forecast is made of a named " +
			"person's crime, arrest or death.")
	default:
		w.notef("There is too little to go on: no incident of the kind %s has been read.", kind)
	}
	if !w.informed {
		w.out.Note += ` No news has been read; "ensue run" reads some.`
	}
	country := partyOf(cmp.Or(w.q.Place, w.q.Object, w.q.Subject)).Country
	if country == "" || w.q.Personal {
		return
	}
	if f := w.forecastOf(countryScope(country), kind, w.out.Days); f != nil && isTelling(f) {
		w.suggest(f.Text)
	}
}

func (w *answering) addCaveats(a *aim) {
	if !w.informed {
		w.caveatf(`No news has been read, so these are only the long-run odds of the bundled priors. ` +
			`"ensue run" reads news.`)
	}
	for _, caveat := range a.caveats {
		w.caveatf("%s", caveat)
	}
	if a.group.ID != "" {
		w.caveatf("Many reports name only the place of a strike, so the odds include a share of those against %s.",
			scoreboard.Name(a.group.Country))
	}
	if a.place != nil || a.actor.ID != "" {
		w.caveatf("Odds are learnt for whole countries and pairs, so these are scaled from those and are rougher.")
	}
	if len(w.q.Kinds) > 1 {
		w.caveatf("The words may mean %s. The odds are for the likeliest.", strings.Join(w.q.Kinds, " or "))
	}
	if len(w.q.Ignored) > 0 {
		w.caveatf(`The odds take no account of "%s".`, strings.Join(w.q.Ignored, `" or "`))
	}
	for _, n := range []*question.Name{w.q.Place, w.q.Object} {
		if n != nil && n.Place != nil && n.Place.Country != "" && !isCountry(n.Place) && w.hasRival(n) {
			w.caveatf(`%s is the one in %s. For another, add its country, as in "Paris, France".`,
				n.Place.Name, scoreboard.Name(n.Place.Country))
		}
	}
}

// hasRival reports whether a place of another country has as good a claim to a name.
func (w *answering) hasRival(n *question.Name) bool {
	return n.Actor.Sort != actors.Seat && slices.ContainsFunc(n.Namesakes, func(p schemas.Place) bool {
		return p.Country != n.Place.Country && (w.Places.IsFamous(p.ID) || !w.Places.IsFamous(n.Place.ID))
	})
}

// addRelated adds the odds of the other kinds that the user may have meant, where they are worth knowing. It
// returns those of the kinds that the question covers.
func (w *answering) addRelated(taken *aim, main *schemas.Forecast) (covered []schemas.Forecast) {
	const leastShare = 0.5
	for _, kind := range slices.Concat(w.q.Kinds, w.q.Related, w.q.Covered) {
		if kind == main.Kind || w.q.Personal && forecast.Grave(kind) {
			continue
		}
		isCovered := slices.Contains(w.q.Covered, kind)
		a := *taken
		if !isCovered {
			a = w.aimFor(kind)
		}
		switch f := w.forecastAt(&a, kind, main.Days); {
		case f == nil:
		case isCovered:
			covered = append(covered, *f)
		case len(w.q.Related) == 1 || f.Probability >= leastShare*main.Probability:
			w.out.Related = append(w.out.Related, *f)
		}
	}
	if main.Kind == "attack" && len(w.out.Related) > 0 {
		w.caveatf("An attack is here one such as a shooting. Strikes from the air and bombings have their own odds.")
	}
	slices.SortStableFunc(w.out.Related, likelier)
	return covered
}

func (w *answering) addRecord(f *schemas.Forecast) {
	if !w.informed {
		return
	}
	band, err := w.Forecasts.Record(forecast.Level(f.Scope), f.Probability, w.day)
	w.check(err)
	if band.Forecasts > 0 {
		w.out.Record = &schemas.TrackRecord{
			Scope: f.Scope, Days: w.Forecasts.Days(),
			From: band.From, To: min(band.To, 1), Forecasts: band.Forecasts, Observed: band.Observed,
		}
	}
}
