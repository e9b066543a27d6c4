package forecast

import (
	"math"
	"slices"

	"ensue/internal/model/rates"
	"ensue/internal/nn"
)

// A reading is a model's look at a world as of one day. It keeps what the forecasts of several scopes share, and is
// for one goroutine.
type reading struct {
	meta     *Meta
	world    *World
	asOf     Day
	calendar *calendar
	stream   *summary
	// modelKinds has the model's number for each of the world's kinds.
	modelKinds []int32
	// coverage is nil if the priors do not apply.
	coverage    *coverage
	frequencies [len(Levels)][]Curve
	summaries   map[*history]*summary
	// circles and busy have what is known of each actor that has been needed.
	circles map[string]*circle
	busy    map[string]float32
}

func newReading(m *Meta, w *World, asOf Day) *reading {
	r := &reading{meta: m, world: w, asOf: asOf, summaries: map[*history]*summary{}}
	r.circles = map[string]*circle{}
	r.busy = map[string]float32{}
	r.calendar = newCalendar(&w.Stream, asOf, keptDays)
	// The stream's marks are many, and only its shorter half-lives are read.
	const streamDays = 500
	recent := &history{News: w.Stream.News, Marks: w.Stream.marksIn(asOf-streamDays, asOf)}
	r.stream = summarize(recent, r.calendar, len(w.Kinds))
	for i, name := range w.Kinds {
		if i >= len(m.Kinds) || m.Kinds[i] != name {
			i = slices.Index(m.Kinds, name)
		}
		if i < 0 {
			i = len(m.Kinds)
		}
		r.modelKinds = append(r.modelKinds, int32(i))
	}
	r.coverage = r.cover(m.Priors)
	return r
}

// summaryOf returns the summary of a history, which it works out only once.
func (r *reading) summaryOf(h *history) *summary {
	s := r.summaries[h]
	if s == nil {
		s = summarize(h, r.calendar, len(r.world.Kinds))
		r.summaries[h] = s
	}
	return s
}

// frequency returns the frequency baseline of each kind at a level.
func (r *reading) frequency(level int) []Curve {
	if r.frequencies[level] == nil {
		for kind, modelKind := range r.modelKinds {
			prior := r.meta.frequency(level, modelKind)
			r.frequencies[level] = append(r.frequencies[level], r.world.Records[level].frequency(kind, prior))
		}
	}
	return r.frequencies[level]
}

// A view is a reading of one scope.
type view struct {
	*reading
	scope   Scope
	level   int
	history *history
	own     *summary
	// exposure is the fading sum of the days for which the scope has been watched.
	exposure *fading
	// countries has the countries of a story's latest documents, the commonest first.
	countries []string
	// prior is nil if the priors do not apply to the scope. That of a story is its first country's.
	prior *prior
	// evidence has the evidence of each of the model's sources.
	evidence []evidence
}

func (r *reading) view(s Scope) *view {
	v := &view{reading: r, scope: s, level: s.Level.index(), exposure: r.calendar.since(never)}
	if s.Level == Story {
		v.scope.About = r.world.Survivor(s.About)
	}
	v.history = r.world.find(v.scope)
	v.own = summarize(v.history, r.calendar, len(r.world.Kinds))
	v.countries = v.storyCountries()
	switch {
	case s.Level != Story:
		v.prior = r.priorOf(s, v.own)
	case len(v.countries) > 0:
		country := Scope{Country, v.countries[0]}
		v.prior = r.priorOf(country, r.summaryOf(r.world.find(country)))
	}
	if s.Level == Story {
		v.exposure = r.calendar.since(v.own.first)
	}
	for _, name := range r.meta.Sources {
		v.evidence = append(v.evidence, sourceNamed(name).read(v))
	}
	return v
}

// notes returns the story's notes up to the day of the reading, oldest first.
func (v *view) notes() []note {
	notes := v.history.Notes
	for len(notes) > 0 && notes[len(notes)-1].Day > v.asOf {
		notes = notes[:len(notes)-1]
	}
	return notes
}

func (v *view) storyCountries() (countries []string) {
	counts := map[string]int{}
	for _, n := range slices.Backward(v.notes()) {
		for _, country := range n.Countries {
			if counts[country] == 0 {
				countries = append(countries, country)
			}
			counts[country]++
		}
	}
	slices.SortStableFunc(countries, func(a, b string) int { return counts[b] - counts[a] })
	return countries
}

// A source gives the network one sort of evidence. To add one, list it in sources and train a model. A model that
// was trained without it goes on working.
type source struct {
	name string
	term Term
	read func(v *view) evidence
}

// sources is in the order of the terms.
var sources = []source{
	{"own", HistoryTerm, readOwn},
	{"neighbours", HistoryTerm, readNeighbours},
	{"partners", HistoryTerm, readPartners},
	{"rules", RulesTerm, readRules},
	{"text", TextTerm, readText},
	{"plans", AnnouncedTerm, readPlans},
}

func sourceNamed(name string) *source {
	return &sources[slices.IndexFunc(sources, func(s source) bool { return s.name == name })]
}

// Evidence is what one source knows of one scope. The numbers that it gives are always equally many, and are about
// one in size. Outside the history they are all zero when it has nothing to go on.
type evidence interface {
	// describe adds what bears on every kind to the context, the vector and the tokens of a row.
	describe(row *rates.Row)
	// features appends the features of one of the world's kinds.
	features(to []float32, kind int32) []float32
	// reason gives the facts on a kind in words, for a horizon. Its Text is empty if there is nothing to tell.
	reason(kind int32, days int) Reason
}

// row returns the network's input for some of the world's kinds. The evidence of the hidden terms is left at zero.
func (v *view) row(kinds []int32, hidden []Term) *rates.Row {
	row := &rates.Row{
		Context:  make([]float32, 0, v.meta.Sizes.Context),
		Features: make([]float32, 0, len(kinds)*v.meta.Sizes.Features),
	}
	hides := make([]bool, len(v.evidence))
	for i, e := range v.evidence {
		hides[i] = slices.Contains(hidden, sourceNamed(v.meta.Sources[i]).term)
		before := *row
		e.describe(row)
		if hides[i] {
			clear(row.Context[len(before.Context):])
			row.Tokens = before.Tokens
			row.Vector = before.Vector
		}
	}
	for _, kind := range kinds {
		row.Kinds = append(row.Kinds, v.modelKinds[kind])
		row.Plain = append(row.Plain, logOf(v.plainRate(kind)))
		for i, e := range v.evidence {
			start := len(row.Features)
			row.Features = e.features(row.Features, kind)
			if hides[i] {
				clear(row.Features[start:])
			}
		}
	}
	return row
}

// A tokenSlot is one way in which a kind can bear on the other kinds. Each has a token for every kind.
type tokenSlot int

const (
	todaySlot tokenSlot = iota
	recentSlot
	usualSlot
	neighbourSlot
	expectedSlot
	plannedSlot
	tokenSlots
)

// wordTokens is the number of tokens that the hashes of events share. The tokens of the slots come after them.
const wordTokens = 4096

// addKinds adds a slot's token for each kind that has an amount. The weights have a length of less than one.
func (v *view) addKinds(row *rates.Row, slot tokenSlot, amount func(kind int) float32) {
	const leastShare = 0.005
	total := float32(0.5)
	for kind := range v.modelKinds {
		total += amount(kind)
	}
	known := int32(len(v.meta.Kinds))
	for kind, modelKind := range v.modelKinds {
		if share := amount(kind) / total; share > leastShare && modelKind < known {
			token := wordTokens + int32(slot)*known + modelKind
			row.Tokens = append(row.Tokens, nn.Term{Row: token, Weight: rootOf(share)})
		}
	}
}

// logOf returns the logarithm of a positive number to about 0.001. A forecast takes thousands, and needs no better.
func logOf(x float32) float32 {
	const fractionBits, bias = 23, 127
	bits := math.Float32bits(x)
	exponent := float32(int32(bits>>fractionBits) - bias)
	f := float32(bits&(1<<fractionBits-1)) / (1 << fractionBits)
	return exponent*math.Ln2 + f*(0.986152+f*(-0.407565+f*0.11456))
}

func rootOf(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// squash turns a count into a feature. Most counts are zero, and cost next to nothing.
func squash(count float32) float32 {
	if count < 1e-3 {
		return 0
	}
	return logOf(1+count) / 2
}

// scaleRate turns a daily rate into a feature that is zero at about one in a hundred days.
func scaleRate(rate float32) float32 { return logOf(100*rate+1e-4) / 3 }

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
