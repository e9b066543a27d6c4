package forecast

import (
	"slices"

	"ensue/internal/model/rates"
)

// planEvidence is what has been announced for the days to come.
type planEvidence struct {
	*view
	// due has, for each kind with a plan, the greatest chance that any of its plans gives to each span.
	due map[int32]*Curve
	// nearby is the same for a story's first country.
	nearby map[int32]*Curve
	// overdue has the kinds whose announced days have just passed with no report.
	overdue map[int32]bool
}

func readPlans(v *view) evidence {
	e := &planEvidence{view: v, due: duePlans(v.history, v.asOf), overdue: map[int32]bool{}}
	if len(v.countries) > 0 {
		e.nearby = duePlans(v.world.find(Scope{Country, v.countries[0]}), v.asOf)
	}
	for _, p := range v.history.Plans {
		lately := p.To <= v.asOf && p.To > v.asOf-daysPerWeek
		if lately && !v.history.reportedIn(p.Kind, p.From-1, v.asOf) {
			e.overdue[p.Kind] = true
		}
	}
	return e
}

// chance returns the share of a plan's remaining days that are after one day and through another.
func (p *plan) chance(asOf, after, through Day) float32 {
	from := max(p.From, asOf+1)
	inside := min(p.To, through) - max(from, after+1) + 1
	if p.Day > asOf || inside <= 0 {
		return 0
	}
	return float32(inside) / float32(p.To-from+1)
}

func duePlans(h *history, asOf Day) map[int32]*Curve {
	due := map[int32]*Curve{}
	for _, p := range h.Plans {
		if p.chance(asOf, asOf, asOf+MostDays) == 0 {
			continue
		}
		if due[p.Kind] == nil {
			due[p.Kind] = new(Curve)
		}
		for span, horizon := range Horizons {
			chance := p.chance(asOf, asOf+Day(spanStart(span)), asOf+Day(horizon))
			due[p.Kind][span] = max(due[p.Kind][span], chance)
		}
	}
	return due
}

// soon returns the chance that some plans give to the next week. The plans may be nil.
func soon(chances *Curve) float32 {
	if chances == nil {
		return 0
	}
	return min(1, chances[0]+chances[1]+chances[weekSpan])
}

func (e *planEvidence) describe(row *rates.Row) {
	var soonest float32
	for _, chances := range e.due {
		soonest = max(soonest, soon(chances))
	}
	row.Context = append(row.Context, flag(len(e.due) > 0), soonest)
	if soonest > 0 {
		e.addKinds(row, plannedSlot, func(kind int) float32 { return soon(e.due[int32(kind)]) })
	}
}

func (e *planEvidence) features(to []float32, kind int32) []float32 {
	// Plans are rare, so their features are large, that the network may learn from them as fast as from the rest.
	const emphasis = 3
	var chances Curve
	if due := e.due[kind]; due != nil {
		chances = *due
	}
	for _, chance := range chances {
		to = append(to, emphasis*chance)
	}
	return append(to, emphasis*soon(&chances), emphasis*soon(e.nearby[kind]), flag(e.overdue[kind]))
}

// reason tells of the latest plan that falls within the horizon.
func (e *planEvidence) reason(kind int32, days int) Reason {
	for _, p := range slices.Backward(e.history.Plans) {
		if p.Kind != kind || p.chance(e.asOf, e.asOf, e.asOf+Day(days)) == 0 {
			continue
		}
		when := "on " + p.To.inWords(e.asOf)
		if p.From < p.To {
			when = "by " + p.To.inWords(e.asOf)
		}
		return Reason{
			Text:      "a report of " + p.Day.inWords(e.asOf) + " expects it " + when,
			Documents: []Source{{ID: p.Document, Day: p.Day, Sentence: p.Sentence}},
		}
	}
	return Reason{}
}
