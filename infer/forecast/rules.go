package forecast

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"ensue/internal/model/rates"
	"ensue/mine/timed"
)

// A rulebook has the timed rules in the form that the features read. It works out the rules of a cause when they are
// first needed, and is shared by the readings of a world until that world is next mined.
type rulebook struct {
	edition
	// strengths has a []strength for each heading, with one for each of the world's kinds.
	strengths sync.Map
}

// An edition is all that a rulebook depends on. Either table may be nil.
type edition struct {
	base, own *timed.Table
	mined     Day
	kinds     int
}

type heading struct {
	link  timed.Link
	cause int32
}

// A strength is what one cause says of one effect.
type strength struct {
	// soon is the chance of the effect within two days, and chance that within the window.
	soon, chance float32
	logLift      float32
}

// rulebook returns the rules that have no evidence from after the day of the reading.
func (r *reading) rulebook() *rulebook {
	w := r.world
	e := edition{mined: w.Mined, kinds: len(w.Kinds)}
	if r.coverage != nil {
		e.base = r.coverage.priors.Rules
	}
	if w.Mined <= r.asOf {
		e.own = &w.Rules
	}
	book := w.rulebook.Load()
	if book == nil || book.edition != e {
		book = &rulebook{edition: e}
		w.rulebook.Store(book)
	}
	return book
}

func (b *rulebook) rules(w *World, h heading) []timed.Rule {
	return timed.After(h.link, w.Kinds[h.cause], b.base, b.own)
}

// strengthsOf returns nil if the cause has no case.
func (b *rulebook) strengthsOf(w *World, h heading) []strength {
	if known, ok := b.strengths.Load(h); ok {
		return known.([]strength)
	}
	var strengths []strength
	rules := b.rules(w, h)
	if len(rules) > 0 {
		strengths = make([]strength, b.kinds)
	}
	for i := range rules {
		r := &rules[i]
		if effect, ok := w.kindIndex[r.Effect]; ok {
			strengths[effect] = strength{
				soon:    float32(r.Chance(2)),
				chance:  float32(r.Chance(timed.Window)),
				logLift: float32(math.Log(r.Lift())),
			}
		}
	}
	b.strengths.Store(h, strengths)
	return strengths
}

// ruleEvidence is what has followed incidents like those of a scope.
type ruleEvidence struct {
	*view
	book *rulebook
	// triggers has the causes in the scope itself, and then those in a story's country or in the swapped pair.
	triggers [2][]trigger
}

// A trigger is a kind that a scope has had, with its rules.
type trigger struct {
	heading
	age int32
	// latest, recent and lasting weigh the kind at half-lives of days, of weeks and of months.
	latest, recent, lasting float32
	strengths               []strength
}

func readRules(v *view) evidence {
	e := &ruleEvidence{view: v, book: v.rulebook()}
	switch v.scope.Level {
	case Country:
		e.triggers[0] = e.triggersOf(timed.SameCountry, v.own)
	case Pair:
		e.triggers[0] = e.triggersOf(timed.SameActors, v.own)
		e.triggers[1] = e.triggersOf(timed.SwappedActors, v.summaryOf(v.world.find(v.scope.Swapped())))
	case Story:
		e.triggers[0] = e.triggersOf(timed.SameStory, v.own)
		if len(v.countries) > 0 {
			e.triggers[1] = e.triggersOf(timed.SameCountry, v.summaryOf(v.world.find(Scope{Country, v.countries[0]})))
		}
	}
	return e
}

func (e *ruleEvidence) triggersOf(link timed.Link, s *summary) (triggers []trigger) {
	// An incident in a country says nothing once its window has passed, and a country has too many to read them all.
	oldest := int32(timed.Past)
	if link == timed.SameCountry {
		oldest = timed.Window
	}
	for kind := range s.kinds {
		t := &s.kinds[kind]
		if !t.reported || t.age >= oldest {
			continue
		}
		h := heading{link: link, cause: int32(kind)}
		if strengths := e.book.strengthsOf(e.world, h); strengths != nil {
			triggers = append(triggers, trigger{
				heading:   h,
				age:       t.age,
				latest:    t.days[daysLane],
				recent:    min(1, t.days[fortnight]),
				lasting:   t.days[seasonLane],
				strengths: strengths,
			})
		}
	}
	return triggers
}

func (e *ruleEvidence) describe(*rates.Row) {}

func (e *ruleEvidence) features(to []float32, kind int32) []float32 {
	for _, triggers := range e.triggers {
		var soon, likeliest, lift, highest, affinity, recent, lasting float32
		for i := range triggers {
			t := &triggers[i]
			s := t.strengths[kind]
			soon += t.latest * s.soon
			likeliest = max(likeliest, t.recent*s.chance)
			lift += t.recent * s.logLift
			highest = max(highest, t.recent*s.logLift)
			affinity += t.lasting * s.chance
			recent += t.recent
			lasting += t.lasting
		}
		// The chances are small, and are scaled up to where squash tells them apart.
		to = append(to, squash(100*soon), squash(50*likeliest), squash(100*affinity/(lasting+1)),
			2*lift/(recent+1), highest)
	}
	return to
}

// reason tells of the most telling rule that a recent incident has set off.
func (e *ruleEvidence) reason(kind int32, _ int) Reason {
	var rules []timed.Rule
	ages := map[heading]int32{}
	for _, triggers := range e.triggers {
		for _, t := range triggers {
			// The history already tells of the kind's own reports.
			repeat := t.cause == kind && t.link != timed.SwappedActors
			if repeat || t.age >= timed.Window/2 {
				continue
			}
			ages[t.heading] = t.age
			for _, r := range e.book.rules(e.world, t.heading) {
				if r.Effect == e.world.Kinds[kind] {
					rules = append(rules, r)
				}
			}
		}
	}
	rules = timed.MostTelling(rules)
	if len(rules) == 0 || !rules[0].Firm() {
		return Reason{}
	}
	r := rules[0]
	day := e.asOf - Day(ages[heading{link: r.Link, cause: e.world.kindIndex[r.Cause]}])
	where := ""
	switch {
	case r.Link == timed.SwappedActors:
		where = " in reverse"
	case r.Link == timed.SameCountry && e.scope.Level == Story:
		where = " in the story's country"
	}
	return Reason{Text: fmt.Sprintf(
		"it followed within %d days in %d of %d cases like the %s reported%s on %s, against %.0f at its usual rate",
		timed.Window, r.Followed, r.Cases, strings.ReplaceAll(r.Cause, "_", " "), where, day.inWords(e.asOf),
		r.Usual*float64(r.Cases))}
}
