package forecast

import (
	"fmt"
	"math"
	"slices"

	"ensue/internal/lang/kinds"
)

// Kind is the kind of the rate model's bundle.
const Kind = "forecast"

// A Forecaster is a rate model on a device. It is safe for concurrent use.
type Forecaster struct {
	// Name is the name of the model's bundle.
	Name string
}

// Open readies the model in a file on the device "cpu", "cuda" or "auto". An empty path is the bundled model.
func Open(_, _ string) (*Forecaster, error) { return &Forecaster{Name: "recurrence"}, nil }

// NewWorld returns a world that has had no news, and that forecasts the model's kinds.
func (f *Forecaster) NewWorld() *World {
	var names []string
	for _, k := range kinds.Bundled() {
		names = append(names, k.Name)
	}
	return NewWorld(names)
}

// Close ends the days through one day, and learns from the forecasts that they settle. The world must have observed
// the news of those days, but for what is late. Closing a day again does nothing.
func (f *Forecaster) Close(w *World, through Day) {
	if w.Closed == never {
		w.Closed = through - 1
	}
	for day := w.Closed + 1; day <= through; day++ {
		w.endDay(day)
	}
}

// Forecast returns an outlook for each scope as of a day. A scope that has had no news has one too. One call for
// many scopes is much cheaper than a call for each.
func (f *Forecaster) Forecast(w *World, asOf Day, scopes ...Scope) []*Outlook {
	const halfLife, priorDays = 180.0, 60
	var prior Curve
	for span, days := range Horizons {
		prior[span] = 0.002 * float32(days)
	}
	outlooks := make([]*Outlook, len(scopes))
	for i, s := range scopes {
		h := w.find(s)
		start := never
		if s.Level == Story {
			h = w.find(Scope{Story, w.Survivor(s.About)})
			start = asOf - 1
			if len(h.News) > 0 {
				start = h.News[0].Day - 1
			}
		}
		var exposure float64
		for _, n := range w.Stream.newsIn(start, asOf) {
			exposure += math.Exp2(float64(n.Day-asOf) / halfLife)
		}
		days := make([]float64, len(w.Kinds))
		repeats := make([]bool, len(w.Kinds))
		for _, m := range h.marksIn(never, asOf) {
			if m.Counts[Reported] > 0 {
				days[m.Kind] += math.Exp2(float64(m.Day-asOf) / halfLife)
				repeats[m.Kind] = s.Level == Story || m.Day > asOf-firstTimeDays
			}
		}
		o := &Outlook{Scope: s, AsOf: asOf}
		personal := w.Personal(s)
		for kind, name := range w.Kinds {
			if personal && Grave(name) {
				continue
			}
			odds := Odds{Kind: name, FirstTime: !repeats[kind]}
			odds.Frequency = w.Records[slices.Index(Levels[:], s.Level)].frequency(kind, prior)
			for span, horizon := range Horizons {
				own := days[kind] * float64(horizon)
				usual := priorDays * float64(odds.Frequency[span])
				odds.Recurrence[span] = float32((own + usual) / (exposure + priorDays))
			}
			odds.Model = odds.Recurrence
			o.Odds = append(o.Odds, odds)
		}
		outlooks[i] = o
	}
	return outlooks
}

// Explain returns the reasons for one forecast, or nil if the kind is unknown or is not forecast in the scope.
func (f *Forecaster) Explain(w *World, asOf Day, s Scope, kind string, days int) *Explanation {
	odds := f.Forecast(w, asOf, s)[0].Of(kind)
	if odds == nil {
		return nil
	}
	const weeks = 6
	reported := 0
	for week := range Day(weeks) {
		if _, ok := w.FirstReports(s, asOf-(week+1)*daysPerWeek, asOf-week*daysPerWeek)[kind]; ok {
			reported++
		}
	}
	e := &Explanation{Probability: odds.Model.Within(days), Usual: odds.Recurrence.Within(days)}
	text := fmt.Sprintf("it was reported in %d of the last %d weeks", reported, weeks)
	e.Reasons = []Reason{{Term: HistoryTerm, Change: e.Probability, Text: text}}
	return e
}
