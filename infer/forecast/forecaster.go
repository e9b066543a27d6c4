package forecast

import (
	"slices"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/rates"
	"ensue/internal/nn"
	"ensue/internal/nn/device"
)

// Kind is the kind of the rate model's bundle.
const Kind = "forecast"

// A Forecaster is a rate model on a device. It is safe for concurrent use.
type Forecaster struct {
	// Name is the name of the model's bundle.
	Name    string
	Meta    *Meta
	Network *rates.Network
	// Tensors has the network's weights as they are stored, for training to start from.
	Tensors []nn.Tensor

	queue     *device.Queue[*rates.Row]
	baselines [len(Levels)]*baseline
}

// Open readies the model in a file on the device "cpu", "cuda" or "auto". An empty path is the bundled model.
func Open(path, where string) (*Forecaster, error) {
	return bundled.Open(Kind, path, func(b *bundle.Bundle) (*Forecaster, error) { return OpenBundle(b, where) })
}

// OpenBundle readies the model in a bundle on a device.
func OpenBundle(b *bundle.Bundle, where string) (*Forecaster, error) {
	f := &Forecaster{Name: b.Name, Meta: new(Meta), Tensors: b.Tensors}
	if err := b.Open(Kind, f.Meta); err != nil {
		return nil, err
	}
	if err := f.Meta.check(); err != nil {
		return nil, err
	}
	network, err := rates.New(f.Meta.Sizes)
	if err != nil {
		return nil, err
	}
	if err := network.Params.Import(b.Tensors); err != nil {
		return nil, err
	}
	f.Network = network
	for level, r := range f.Meta.Recurrence {
		f.baselines[level] = r.baseline()
	}
	f.queue, err = network.Start(where)
	return f, err
}

// NewWorld returns a world that has had no news, and that forecasts the model's kinds.
func (f *Forecaster) NewWorld() *World { return NewWorld(f.Meta.Kinds) }

// Close ends the days through one day, and learns from the forecasts that they settle. The world must have observed
// the news of those days, but for what is late. Closing a day again does nothing.
func (f *Forecaster) Close(w *World, through Day) {
	if w.Closed == never {
		w.Closed = through - 1
	}
	for day := w.Closed + 1; day <= through; day++ {
		w.endDay(day)
		for i, level := range Levels {
			c := &w.Records[i].Calibration
			if c.Model != f.Name {
				*c = calibration{Model: f.Name}
			}
			c.settle(w, level, day)
		}
		if w.Stream.hasNews(day-daysPerWeek, day) {
			f.addChecks(w, day)
		}
	}
}

// addChecks forecasts a sample of the scopes that are due on a day, for the calibration to learn from.
func (f *Forecaster) addChecks(w *World, day Day) {
	var scopes []Scope
	for i, level := range Levels {
		scopes = append(scopes, w.Records[i].toCheck(w, level, day)...)
	}
	f.rate(w, day, scopes, allKinds(w), func(_ int, v *view, curves []Curve) {
		k := check{Day: day, About: v.scope.About}
		for kind, c := range curves {
			k.Hazards = append(k.Hazards, c[weekSpan])
			k.FirstTimes = append(k.FirstTimes, v.firstTime(int32(kind)))
		}
		c := &w.Records[v.level].Calibration
		c.Checks = append(c.Checks, k)
	})
}

func allKinds(w *World) []int32 {
	kinds := make([]int32, len(w.Kinds))
	for i := range kinds {
		kinds[i] = int32(i)
	}
	return kinds
}

// rate runs the network on some kinds in some scopes, and visits each scope in order with its uncalibrated curves.
func (f *Forecaster) rate(w *World, asOf Day, scopes []Scope, kinds []int32, visit func(int, *view, []Curve)) {
	// So many scopes are in memory at once.
	const batch = 64
	if len(scopes) == 0 || len(kinds) == 0 {
		return
	}
	r := newReading(f.Meta, w, asOf)
	expected := r.calendar.expected()
	for start := 0; start < len(scopes); start += batch {
		var views []*view
		var rows []*rates.Row
		for _, s := range scopes[start:min(start+batch, len(scopes))] {
			v := r.view(s)
			views = append(views, v)
			rows = append(rows, v.row(kinds, nil))
		}
		f.queue.Do(rows...)
		for i, v := range views {
			visit(start+i, v, curvesOf(rows[i], &expected))
		}
	}
}

// curvesOf returns the curve of each cell of a row, given the days of news that are expected in each span.
func curvesOf(row *rates.Row, expected *[spans]float32) []Curve {
	curves := make([]Curve, len(row.Kinds))
	for cell := range curves {
		var sum float32
		for span, days := range expected {
			sum += days * row.Rates[cell*spans+span]
			curves[cell][span] = sum
		}
	}
	return curves
}

// Forecast returns an outlook for each scope as of a day. A scope that has had no news has one too. One call for
// many scopes is much cheaper than a call for each.
func (f *Forecaster) Forecast(w *World, asOf Day, scopes ...Scope) []*Outlook {
	return f.forecast(w, asOf, scopes, allKinds(w))
}

// ForecastKinds is like Forecast for only some kinds, and costs less.
func (f *Forecaster) ForecastKinds(w *World, asOf Day, kinds []string, scopes ...Scope) []*Outlook {
	wanted := slices.DeleteFunc(allKinds(w), func(kind int32) bool { return !slices.Contains(kinds, w.Kinds[kind]) })
	return f.forecast(w, asOf, scopes, wanted)
}

func (f *Forecaster) forecast(w *World, asOf Day, scopes []Scope, kinds []int32) []*Outlook {
	outlooks := make([]*Outlook, len(scopes))
	for i, s := range scopes {
		outlooks[i] = &Outlook{Scope: s, AsOf: asOf, Odds: make([]Odds, 0, len(kinds))}
	}
	f.rate(w, asOf, scopes, kinds, func(i int, v *view, curves []Curve) {
		personal := w.Personal(v.scope)
		for cell, kind := range kinds {
			if !personal || !Grave(w.Kinds[kind]) {
				outlooks[i].Odds = append(outlooks[i].Odds, f.odds(v, kind, curves[cell]))
			}
		}
	})
	return outlooks
}

// odds calibrates the network's curve for a kind, and sets the baselines beside it.
func (f *Forecaster) odds(v *view, kind int32, raw Curve) Odds {
	o := Odds{Kind: v.world.Kinds[kind], FirstTime: v.firstTime(kind), Frequency: v.frequency(v.level)[kind]}
	factor := float32(1)
	if c := &v.world.Records[v.level].Calibration; c.Model == f.Name {
		parts := partsOf(int(kind), raw[weekSpan], o.FirstTime)
		factor = c.factor(&parts)
	}
	for span := range spans {
		o.Model[span] = factor * raw[span]
		o.Recurrence[span] = f.baselines[v.level].hazard(span, &v.own.kinds[kind].days, v.exposure, &o.Frequency)
	}
	return o
}

func (v *view) firstTime(kind int32) bool {
	t := &v.own.kinds[kind]
	return !t.reported || v.scope.Level != Story && t.age >= firstTimeDays
}
