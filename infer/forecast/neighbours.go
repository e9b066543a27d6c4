package forecast

import "ensue/internal/model/rates"

// neighbourEvidence is the history of the scopes around a scope. Those of a story are its situation and its two main
// countries. Those of a pair are all that its subject does, all that is done to its object, and the pair reversed.
type neighbourEvidence struct {
	*view
	scopes    [3]Scope
	summaries [3]*summary
}

func readNeighbours(v *view) evidence {
	e := &neighbourEvidence{view: v}
	switch v.scope.Level {
	case Story:
		e.scopes[0] = Scope{situationLevel, v.history.Situation}
		for i, country := range v.countries[:min(len(v.countries), 2)] {
			e.scopes[i+1] = Scope{Country, country}
		}
	case Pair:
		subject, object := v.scope.Actors()
		e.scopes = [...]Scope{{subjectLevel, subject}, {objectLevel, object}, PairOf(object, subject)}
	}
	for i, s := range e.scopes {
		e.summaries[i] = v.summaryOf(v.world.find(s))
	}
	return e
}

func (e *neighbourEvidence) describe(row *rates.Row) {
	for _, s := range e.summaries {
		for _, lane := range []int{daysLane, fortnight, seasonLane} {
			row.Context = append(row.Context, squash(s.documents[lane])/2)
		}
	}
	e.addKinds(row, neighbourSlot, func(kind int) (amount float32) {
		for _, s := range e.summaries[:2] {
			amount += s.kinds[kind].days[fortnight] / (s.days[fortnight] + 1)
		}
		return amount
	})
}

func (e *neighbourEvidence) features(to []float32, kind int32) []float32 {
	for _, s := range e.summaries {
		t := &s.kinds[kind]
		share := rootOf(t.days[seasonLane] / (s.days[seasonLane] + 1))
		to = append(to, squash(2*t.days[weekLane]), squash(2*t.days[monthLane]), squash(t.days[yearLane]), share)
	}
	return to
}

// reason tells of the first neighbour that has lately had a kind which the scope itself has not.
func (e *neighbourEvidence) reason(kind int32, _ int) Reason {
	recent := func(t *tally) bool { return t.reported && t.age < firstTimeDays }
	if recent(&e.own.kinds[kind]) {
		return Reason{}
	}
	clauses := [...]string{
		"another story of its situation had it", "the story's country had it", "a country of the story had it",
	}
	if e.scope.Level == Pair {
		clauses = [...]string{
			"the same actor did it to others", "others did it to the same target", "it happened the other way round",
		}
	}
	for i, s := range e.summaries {
		if t := &s.kinds[kind]; recent(t) {
			last := e.asOf - Day(t.age)
			return Reason{Text: clauses[i] + " on " + last.inWords(e.asOf)}
		}
	}
	return Reason{}
}
