package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"ensue/mine/timed"
)

// Priors have the rates of countries and pairs in the news that a model learnt from. They stand in for the history
// that a young stream lacks.
type Priors struct {
	// Day is the last day of that news. No forecast as of an earlier day reads the priors.
	Day Day `msgpack:"day"`
	// Stream has the daily reports of each of the model's kinds in all that news.
	Stream []float32 `msgpack:"stream"`
	// Countries and Pairs have the daily rates of the kinds that each scope had, in the order of the scopes.
	Countries []ScopeRates `msgpack:"countries"`
	Pairs     []ScopeRates `msgpack:"pairs"`
	// Rules has the timed rules of all that news.
	Rules *timed.Table `msgpack:"rules"`
}

// ScopeRates are the rates of one country or pair.
type ScopeRates struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	About    string
	Rates    []KindRate
}

// A KindRate is the daily rate of one of a model's kinds.
type KindRate struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Kind     int32
	Rate     float32
}

// PriorsOf returns the priors that a world gives as of a day. The world must have begun with the model's kinds. A
// pair that may have a named person in it keeps no rate of a grave kind.
func (m *Meta) PriorsOf(w *World, asOf Day) *Priors {
	c := newCalendar(&w.Stream, asOf, keptDays)
	exposure := c.since(never)[yearLane] + 1
	p := &Priors{Day: asOf}
	p.Rules = w.Rules.Export()
	for _, t := range summarize(&w.Stream, c, len(w.Kinds)).kinds[:len(m.Kinds)] {
		p.Stream = append(p.Stream, (t.reports[yearLane]+1)/exposure)
	}
	p.Countries = m.ratesOf(w, Country, c, exposure)
	p.Pairs = m.ratesOf(w, Pair, c, exposure)
	return p
}

func (m *Meta) ratesOf(w *World, level Level, c *calendar, exposure float32) (table []ScopeRates) {
	// A pair with less than this fading count of reports tells too little to be worth its bytes.
	const leastPairDays = 0.4
	for _, about := range slices.Sorted(maps.Keys(w.Histories[level])) {
		scope := Scope{level, about}
		s := summarize(w.find(scope), c, len(w.Kinds))
		if level == Pair && s.days[yearLane] < leastPairDays {
			continue
		}
		entry := ScopeRates{About: about}
		for kind, t := range s.kinds[:len(m.Kinds)] {
			if t.reported && (!Grave(m.Kinds[kind]) || !w.Personal(scope)) {
				entry.Rates = append(entry.Rates, KindRate{Kind: int32(kind), Rate: t.days[yearLane] / exposure})
			}
		}
		if len(entry.Rates) > 0 {
			table = append(table, entry)
		}
	}
	return table
}

// of returns the rates of a country or a pair.
func (p *Priors) of(s Scope) []KindRate {
	table := p.Countries
	if s.Level == Pair {
		table = p.Pairs
	}
	i, found := slices.BinarySearchFunc(table, s.About, func(r ScopeRates, about string) int {
		return cmp.Compare(r.About, about)
	})
	if !found {
		return nil
	}
	return table[i].Rates
}

// valid reports whether the priors, which may be nil, fit a model with so many kinds.
func (p *Priors) valid(kinds int) bool {
	if p == nil {
		return true
	}
	for _, scope := range slices.Concat(p.Countries, p.Pairs) {
		if slices.ContainsFunc(scope.Rates, func(r KindRate) bool { return r.Kind < 0 || int(r.Kind) >= kinds }) {
			return false
		}
	}
	return len(p.Stream) == kinds
}

// A coverage says how much a stream reports of each of the model's kinds, as a multiple of what the priors had.
type coverage struct {
	priors *Priors
	kinds  []float32
}

// priorReports is how many reports it takes for a stream's own coverage to outweigh the guess at it.
const priorReports = 2

// cover returns the stream's coverage, or nil if the priors are from a later day, or if the stream has enough
// history of its own: two years of news, or one year of the priors' own time.
func (r *reading) cover(p *Priors) *coverage {
	const year = 365
	if p == nil || r.asOf < p.Day {
		return nil
	}
	if r.world.NewsDays(never, r.asOf) >= 2*year || r.world.NewsDays(never, p.Day) >= year {
		return nil
	}
	exposure := r.calendar.since(never)[seasonLane]
	reports := make([]float32, len(p.Stream)+1)
	for kind, modelKind := range r.modelKinds {
		reports[modelKind] += r.stream.kinds[kind].reports[seasonLane]
	}
	var expected float32
	for _, rate := range p.Stream {
		expected += exposure * rate
	}
	overall := (r.stream.reports[seasonLane] + priorReports) / (expected + priorReports)
	c := &coverage{priors: p}
	for kind, rate := range p.Stream {
		c.kinds = append(c.kinds, (reports[kind]+priorReports)/(exposure*rate+priorReports/overall))
	}
	return c
}

// A prior is what the priors expect of one scope in this stream. Its methods take nil for no prior.
type prior struct {
	// bundled has the daily rate of each of the world's kinds in the priors, and rates the same at the stream's
	// coverage of the kind.
	bundled, rates []float32
	total          float32
	// attention is the stream's coverage of the scope, as a multiple of what those rates expect.
	attention float32
	years     float32
}

func (r *reading) priorOf(s Scope, own *summary) *prior {
	if r.coverage == nil {
		return nil
	}
	priors := r.coverage.priors
	byModelKind := make([]float32, len(priors.Stream)+1)
	for _, k := range priors.of(s) {
		byModelKind[k.Kind] = k.Rate
	}
	p := &prior{bundled: make([]float32, len(r.modelKinds)), rates: make([]float32, len(r.modelKinds))}
	for kind, modelKind := range r.modelKinds {
		if rate := byModelKind[modelKind]; rate > 0 {
			p.bundled[kind] = rate
			p.rates[kind] = rate * r.coverage.kinds[modelKind]
			p.total += p.rates[kind]
		}
	}
	expected := p.total * r.calendar.since(never)[seasonLane]
	p.attention = (own.days[seasonLane] + priorReports) / (expected + priorReports)
	p.years = min(float32(r.asOf-priors.Day)/365, 4)
	return p
}

// rate returns the daily rate that the prior expects of a kind.
func (p *prior) rate(kind int32) float32 { return p.rates[kind] * p.attention }

func (p *prior) describe(context []float32) []float32 {
	if p == nil {
		return append(context, 0, 0, 0, 0)
	}
	return append(context, 1, squash(100*p.total)/2, logOf(p.attention)/2, p.years/2)
}

func (p *prior) features(to []float32, kind int32) []float32 {
	if p == nil {
		return append(to, 0, 0, 0)
	}
	share := rootOf(p.rates[kind] / (p.total + 0.002))
	return append(to, squash(500*p.rates[kind]), squash(500*p.rate(kind)), share)
}

// inWords returns a clause on the bundled rate of a kind, or "" if that is less than once a year.
func (p *prior) inWords(kind int32) string {
	if p == nil || 365*p.bundled[kind] < 1 {
		return ""
	}
	days := math.Round(365 * float64(p.bundled[kind]))
	if days == 1 {
		return "; the news that the model learnt from had it about once a year"
	}
	return fmt.Sprintf("; the news that the model learnt from had it on about %.0f days a year", days)
}
