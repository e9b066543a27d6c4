package forecast

import (
	"fmt"
	"math"

	"ensue/internal/model/rates"
)

// ownEvidence is the scope's own history, beside that of the stream.
type ownEvidence struct{ *view }

func readOwn(v *view) evidence { return ownEvidence{v} }

func (e ownEvidence) describe(row *rates.Row) {
	for _, level := range Levels {
		row.Context = append(row.Context, flag(level == e.scope.Level))
	}
	e.describeStream(row)
	own := e.own
	for _, lane := range []int{daysLane, weekLane, fortnight, monthLane, seasonLane, yearLane} {
		row.Context = append(row.Context,
			squash(own.newsDays[lane]), squash(own.documents[lane]), squash(own.days[lane]), squash(e.exposure[lane]))
	}
	known := own.latest > 0
	quiet := e.calendar.passed(own.last, min(e.asOf, own.last+MostDays))
	row.Context = append(row.Context,
		flag(known), flag(known && own.last == e.asOf), squash(quiet), squash(float32(own.latest)),
		squash(float32(e.calendar.age(own.last)))/2, squash(float32(own.last-own.first))/2)
	row.Context = e.prior.describe(row.Context)

	e.addKinds(row, todaySlot, func(kind int) float32 {
		t := &own.kinds[kind]
		return flag(t.reported && e.asOf-Day(t.age) == own.last)
	})
	e.addKinds(row, recentSlot, func(kind int) float32 { return own.kinds[kind].days[weekLane] })
	e.addKinds(row, usualSlot, func(kind int) float32 {
		return own.kinds[kind].days[seasonLane] + own.kinds[kind].retold[1]/2
	})
}

// describeStream adds how dense and how old the stream is, how much follows in it, and the time of week and year.
func (e ownEvidence) describeStream(row *rates.Row) {
	exposure := e.calendar.since(never)
	for _, lane := range []int{weekLane, seasonLane} {
		const digest = 15
		documents := (e.stream.documents[lane] + 1) / (exposure[lane] + 0.1)
		reports := (e.stream.reports[lane] + 1) / (exposure[lane] + 0.1)
		row.Context = append(row.Context, logOf(documents/digest)/2, logOf(reports/digest)/2)
	}
	var followed Curve
	for _, c := range e.frequency(e.level) {
		for span := range spans {
			followed[span] += c[span]
		}
	}
	const daysPerYear = 365.2425
	sin, cos := math.Sincos(2 * math.Pi * float64(e.asOf) / daysPerYear)
	busy := func(ahead Day) float32 {
		weekday := (e.asOf + ahead).Weekday()
		return min(e.calendar.busy[weekday]/e.calendar.ahead[weekday], 2) - 1
	}
	row.Context = append(row.Context,
		squash(exposure[yearLane])-2, squash(e.world.Records[e.level].Followed[weekSpan])/2-1,
		logOf(followed[0])/2+1, logOf(followed[weekSpan])/2, logOf(followed[weekSpan+3])/2,
		busy(1), (busy(2)+busy(3))/2, float32(sin)/2, float32(cos)/2)
}

func (e ownEvidence) features(to []float32, kind int32) []float32 {
	t := &e.own.kinds[kind]
	for lane := range lanes {
		to = append(to, squash(2*t.days[lane]))
	}
	var fresh, stale, share float32
	if t.reported {
		age := float32(e.calendar.age(e.asOf - Day(t.age)))
		fresh = 1 / rootOf(1+age)
		stale = squash(age) / 2
		share = rootOf(t.days[monthLane] / (e.own.days[monthLane] + 1))
	}
	to = append(to, flag(t.reported), fresh, stale, share,
		squash(t.reports[weekLane]-t.days[weekLane]), squash(t.reports[seasonLane]-t.days[seasonLane]),
		squash(2*t.retold[0]), squash(2*t.retold[1]))

	daily := e.dailyFrequency(kind)
	for _, lane := range []int{fortnight, yearLane} {
		const priorDays = 10
		to = append(to, scaleRate((t.days[lane]+priorDays*daily)/(e.exposure[lane]+priorDays)))
	}
	all := &e.stream.kinds[kind].reports
	usualShare := (all[seasonLane] + 0.2) / (e.stream.reports[seasonLane] + 10)
	surge := (all[weekLane] + 1) / (usualShare*e.stream.reports[weekLane] + 1)
	to = append(to, scaleRate(e.plainRate(kind)), scaleRate(daily), scaleRate(usualShare), logOf(surge))
	return e.prior.features(to, kind)
}

// dailyFrequency returns the daily rate of a kind in an average scope of the level.
func (v *view) dailyFrequency(kind int32) float32 {
	return v.frequency(v.level)[kind][weekSpan] / daysPerWeek
}

// plainRate is the daily rate that the network corrects: the scope's own, shrunk to its prior or to the frequency.
func (v *view) plainRate(kind int32) float32 {
	expected := v.dailyFrequency(kind)
	lane, priorDays := seasonLane, float32(20)
	if v.prior != nil && v.scope.Level != Story {
		expected = expected/10 + v.prior.rate(kind)
		lane, priorDays = yearLane, 150
	}
	return (v.own.kinds[kind].days[lane] + priorDays*expected) / (v.exposure[lane] + priorDays)
}

func (e ownEvidence) reason(kind int32, _ int) Reason {
	const mostWeeks = 6
	t := &e.own.kinds[kind]
	first := e.stream.first
	if e.scope.Level == Story {
		first = e.own.first
	}
	var weeks, reportedWeeks int
	for end := e.asOf; end >= first && end > e.asOf-mostWeeks*daysPerWeek; end -= daysPerWeek {
		if e.world.NewsDays(end-daysPerWeek, end) > 0 {
			weeks++
		}
		if e.history.reportedIn(kind, end-daysPerWeek, end) {
			reportedWeeks++
		}
	}
	last := e.asOf - Day(t.age)
	switch {
	case reportedWeeks > 1:
		return Reason{Text: fmt.Sprintf("it was reported in %d of the last %d weeks of news, most recently on %s",
			reportedWeeks, weeks, last.inWords(e.asOf))}
	case t.reported:
		return Reason{Text: "it was last reported on " + last.inWords(e.asOf)}
	case e.scope.Level == Story:
		return Reason{Text: "it has not been reported in this story"}
	}
	return Reason{Text: "these sources have not reported it since they began, on " + first.inWords(e.asOf) +
		e.prior.inWords(kind)}
}
