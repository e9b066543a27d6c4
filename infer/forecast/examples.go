package forecast

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"ensue/internal/model/rates"
)

// Replay gives a world some observations, which are in the order of their days, and calls end at the end of each day
// from the first to the last.
func Replay(w *World, observations []*Observation, end func(day Day)) {
	if len(observations) == 0 {
		return
	}
	day := observations[0].Day
	for _, o := range observations {
		for ; day < o.Day; day++ {
			end(day)
		}
		w.Observe(o)
	}
	end(day)
}

// Survey reads a stream in the order of its days. It sets the model's frequencies and priors from the whole, and
// returns the priors as they stood on each of some days.
func (m *Meta) Survey(observations []*Observation, days []Day) map[Day]*Priors {
	w := NewWorld(m.Kinds)
	priors := map[Day]*Priors{}
	Replay(w, observations, func(day Day) {
		w.endDay(day)
		if slices.Contains(days, day) {
			priors[day] = m.PriorsOf(w, day)
		}
	})
	r := newReading(m, w, w.Closed)
	for level := range Levels {
		m.Frequency[level] = r.frequency(level)[:len(m.Kinds)]
	}
	m.Priors = m.PriorsOf(w, w.Closed)
	return priors
}

// A Course is a stream to draw examples from.
type Course struct {
	// Observations is in the order of the days.
	Observations []*Observation
	// Priors take the place of the model's. They may be nil.
	Priors *Priors
	// Rows says how many scopes of a level to draw on a day, on average.
	Rows func(level Level, day Day) float64
	// Precedents asks for what the recurrence baseline is tuned on.
	Precedents bool
}

// Lessons are what courses have taught.
type Lessons struct {
	Examples   []*rates.Example
	Precedents [len(Levels)][]Precedent
}

// A student draws scopes from a stream, and waits to see what follows.
type student struct {
	Course
	meta    *Meta
	world   *World
	random  *rand.Rand
	lessons *Lessons
	waiting []draw
	// live has each level's live scopes, and pairs all the pairs, as of the day on which they were last listed.
	live  [len(Levels)][]Scope
	pairs []string
}

// A draw is a scope that waits for its outcomes.
type draw struct {
	scope Scope
	day   Day
	row   *rates.Row
	// precedents has one for each kind. It is nil unless a backtest could have made the forecast.
	precedents []Precedent
}

// Study adds the examples of a course to some lessons.
func (m *Meta) Study(c Course, random *rand.Rand, lessons *Lessons) {
	meta := *m
	meta.Priors = c.Priors
	s := &student{Course: c, meta: &meta, world: NewWorld(m.Kinds), random: random, lessons: lessons}
	Replay(s.world, c.Observations, func(day Day) {
		s.drawOn(day)
		s.world.endDay(day)
		s.settle(day - MostDays)
	})
	s.settle(s.world.Closed)
}

// drawOn draws the scopes of one day.
func (s *student) drawOn(day Day) {
	// Listing the scopes is slow, so countries and pairs are drawn on only some days, which move round the week.
	const listEvery = 4
	if day%listEvery == 0 {
		s.listScopes(day)
	}
	var r *reading
	for _, level := range Levels {
		rows := s.Rows(level, day)
		if level != Story {
			rows *= listEvery * float64(flag(day%listEvery == 0))
		}
		count := int(rows + s.random.Float64())
		if count == 0 || !s.world.Stream.hasNews(day-daysPerWeek, day) {
			continue
		}
		if r == nil {
			r = newReading(s.meta, s.world, day)
		}
		due, others := s.choose(level, day, count)
		for i, scope := range slices.Concat(due, others) {
			s.wait(r.view(scope), s.Precedents && i < len(due))
		}
	}
}

// choose returns about count scopes. Most are of the sort that a backtest forecasts. The others are of the sorts
// that a user may ask about: quiet stories, and pairs that have long been quiet or have never met.
func (s *student) choose(level Level, day Day, count int) (due, others []Scope) {
	const otherShare = 0.2
	live := s.live[level.index()]
	candidates := live
	if level == Story {
		candidates = s.world.storiesOf(day)
	}
	for _, i := range s.random.Perm(len(candidates))[:min(count, len(candidates))] {
		due = append(due, candidates[i])
	}
	for range int(otherShare*float64(min(count, len(candidates))) + s.random.Float64()) {
		switch {
		case level == Story && len(live) > 0:
			others = append(others, live[s.random.IntN(len(live))])
		case level == Pair && s.random.IntN(2) == 0:
			others = append(others, Scope{Pair, s.pairs[s.random.IntN(len(s.pairs))]})
		case level == Pair:
			subject, _ := live[s.random.IntN(len(live))].Actors()
			_, object := live[s.random.IntN(len(live))].Actors()
			others = append(others, PairOf(subject, object))
		}
	}
	return due, others
}

func (s *student) listScopes(day Day) {
	for i, level := range Levels {
		s.live[i] = s.world.Live(level, day)
	}
	s.pairs = slices.Sorted(maps.Keys(s.world.Histories[Pair]))
}

// wait reads a scope now, and puts it by until its outcomes are known.
func (s *student) wait(v *view, precedents bool) {
	// Terms are hidden now and then, as Explain hides them, so that the odds without them mean something.
	const hiddenShare = 0.07
	var hidden []Term
	switch lot := s.random.Float64(); {
	case lot < hiddenShare:
		hidden = []Term{TextTerm}
	case lot < 2*hiddenShare:
		hidden = []Term{RulesTerm, TextTerm}
	}
	kinds := allKinds(s.world)
	d := draw{scope: v.scope, day: v.asOf, row: v.row(kinds, hidden)}
	if precedents {
		for _, kind := range kinds {
			p := Precedent{days: v.own.kinds[kind].days, exposure: *v.exposure, frequency: v.frequency(v.level)[kind]}
			d.precedents = append(d.precedents, p)
		}
	}
	s.waiting = append(s.waiting, d)
}

// settle makes examples of the draws through a day, with the outcomes that the world has so far.
func (s *student) settle(through Day) {
	if len(s.waiting) == 0 || s.waiting[0].day > through {
		return
	}
	c := newCalendar(&s.world.Stream, s.world.Closed, 2*MostDays)
	for len(s.waiting) > 0 && s.waiting[0].day <= through {
		s.makeExample(&s.waiting[0], c)
		s.waiting[0] = draw{}
		s.waiting = s.waiting[1:]
	}
}

func (s *student) makeExample(d *draw, c *calendar) {
	firstSpans := slices.Repeat([]int{spans}, len(s.world.Kinds))
	s.world.eachReport(d.scope, d.day, min(d.day+MostDays, c.asOf), func(kind int32, day Day) {
		span, _ := slices.BinarySearch(Horizons[:], int(day-d.day))
		firstSpans[kind] = min(firstSpans[kind], span)
	})
	e := &rates.Example{Row: rates.Row{Context: d.row.Context, Vector: d.row.Vector, Tokens: d.row.Tokens}}
	for span, horizon := range Horizons {
		e.Exposure = append(e.Exposure, c.passed(d.day+Day(spanStart(span)), d.day+Day(horizon)))
	}
	// A precedent must have had a month to come true in.
	complete := d.precedents != nil && d.day+firstTimeDays <= c.asOf && !s.world.Void(d.day, daysPerWeek)
	width := s.meta.Sizes.Features
	for cell, kind := range d.row.Kinds {
		chance := keepingChance(d.row.Plain[cell], firstSpans[cell])
		if s.random.Float32() >= chance {
			continue
		}
		e.Kinds = append(e.Kinds, kind)
		e.Plain = append(e.Plain, d.row.Plain[cell])
		e.Features = append(e.Features, d.row.Features[cell*width:][:width]...)
		e.Outcomes = append(e.Outcomes, rates.Outcome{Span: firstSpans[cell], Weight: 1 / chance})
		if complete {
			p := d.precedents[cell]
			p.span = firstSpans[cell]
			p.weight = 1 / chance
			level := d.scope.Level.index()
			s.lessons.Precedents[level] = append(s.lessons.Precedents[level], p)
		}
	}
	if len(e.Kinds) > 0 {
		e.Features = slices.Clone(e.Features)
		s.lessons.Examples = append(s.lessons.Examples, e)
	}
}

// keepingChance returns the chance that a cell is kept. Most cells are unlikely and come to nothing, so a sample of
// those stands for them all.
func keepingChance(logRate float32, firstSpan int) float32 {
	const leastChance, laterChance, chancePerRate = 0.06, 0.4, 25
	chance := leastChance + chancePerRate*float32(math.Exp(float64(logRate)))
	switch {
	case firstSpan <= weekSpan+1:
		return 1
	case firstSpan < spans:
		chance += laterChance
	}
	return min(chance, 1)
}
