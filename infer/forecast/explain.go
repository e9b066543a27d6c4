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
	// Reasons has the history first, and then each other term that has made a difference worth telling.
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
		if i > 0 {
			r.Text = wording(r, v.scope.Level, e.Probability)
		}
		if i > 0 && r.Text == "" {
			e.Reasons[0].Change += r.Change
			continue
		}
		e.Reasons = append(e.Reasons, r)
	}
	return e
}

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

// wording returns the text of a reason other than the history, or "" if its change is to be put down to the history.
// The facts of those terms all speak for a report, so they are told only if the term has raised the odds.
func wording(r Reason, level Level, probability float64) string {
	// These are the least changes, as shares of the probability, that are worth a line with facts and without.
	const withFacts, withoutFacts = 0.03, 0.2
	share := r.Change / probability
	switch {
	case r.Text != "" && share >= withFacts:
		return r.Text
	case r.Term != TextTerm || level != Story || math.Abs(share) < withoutFacts:
		return ""
	case share > 0:
		return "it follows more often after reports that read like this story's latest"
	}
	return "it follows less often after reports that read like this story's latest"
}
