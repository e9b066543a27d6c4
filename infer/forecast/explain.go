package forecast

import (
	"math"
	"strings"

	"ensue/internal/model/rates"
)

// A Term is one source of the model's knowledge.
type Term string

// These are the terms, in the order in which they are added up.
const (
	HistoryTerm   Term = "history"
	RulesTerm     Term = "rules"
	TextTerm      Term = "text"
	AnnouncedTerm Term = "announced"
)

var terms = []Term{HistoryTerm, RulesTerm, TextTerm, AnnouncedTerm}

// An Explanation says why a forecast has its odds.
type Explanation struct {
	Probability float64
	// Usual is the probability by the recurrence baseline.
	Usual float64
	// Reasons has the history first, and then each other term that has anything to go on.
	Reasons []Reason
}

// A Reason is one term's part in a forecast.
type Reason struct {
	Term Term
	// Change is what the term adds to the probability that the terms before it give. The change of the history is
	// from zero, so the changes sum to the forecast.
	Change float64
	// Text gives the facts in words, such as "it was reported in 5 of the last 6 weeks".
	Text string
	// Documents has the documents that the reason rests on, where the world remembers them.
	Documents []Source
}

// A Source is a sentence of a document.
type Source struct {
	ID       string
	Day      Day
	Sentence int
}

// Explain returns the reasons for one forecast, or nil if the kind is unknown or is not forecast in the scope.
//
// It runs the network on the history alone, and then with each further term in turn.
func (f *Forecaster) Explain(w *World, asOf Day, s Scope, kind string, days int) *Explanation {
	index, known := w.kindIndex[kind]
	if !known || Grave(kind) && w.Personal(s) {
		return nil
	}
	v := newReading(f.Meta, w, asOf).view(s)
	rows := make([]*rates.Row, len(terms))
	for i := range terms {
		rows[i] = v.row([]int32{index}, terms[i+1:])
	}
	f.queue.Do(rows...)
	expected := v.calendar.expected()
	e := new(Explanation)
	for i, term := range terms {
		odds := f.odds(v, index, curvesOf(rows[i], &expected)[0])
		r := v.reason(term, index, days)
		r.Change = odds.Model.Within(days) - e.Probability
		e.Probability = odds.Model.Within(days)
		e.Usual = odds.Recurrence.Within(days)
		if r.Text == "" && math.Abs(r.Change) >= noticeable*e.Probability {
			r.Text = inGeneral(term, v.scope.Level, r.Change)
		}
		if r.Text == "" && i > 0 {
			e.Reasons[0].Change += r.Change
			continue
		}
		e.Reasons = append(e.Reasons, r)
	}
	return e
}

// noticeable is the share of a probability that a term must change it by to be told of with no facts of its own.
// A smaller change is put down to the history.
const noticeable = 0.15

// reason joins the facts of a term's sources.
func (v *view) reason(term Term, kind int32, days int) Reason {
	joint := Reason{Term: term}
	var facts []string
	for i, e := range v.evidence {
		if sourceNamed(v.meta.Sources[i]).term != term {
			continue
		}
		r := e.reason(kind, days)
		joint.Documents = append(joint.Documents, r.Documents...)
		if r.Text != "" {
			facts = append(facts, r.Text)
		}
	}
	joint.Text = strings.Join(facts, "; ")
	return joint
}

// inGeneral words a term's change when the term has no fact about the kind itself.
func inGeneral(term Term, level Level, change float64) string {
	how := "more"
	if change < 0 {
		how = "less"
	}
	switch {
	case term == TextTerm && level == Story:
		return "it follows " + how + " often after reports that read like this story's latest"
	case term == TextTerm:
		return "it follows " + how + " often after talk of the events that are now feared or planned"
	case term == AnnouncedTerm:
		return "it follows " + how + " often around the other events that have been announced"
	}
	return "it follows " + how + " often after incidents like the latest"
}
