package when

import (
	"strings"
	"time"
)

// A calendar gives days to the phrases of one text, in their order.
type calendar struct {
	today Period
	// clock is the time of day in UTC at which the text was published, or zero.
	clock     time.Duration
	narrative bool
	// told is the last date that the text has told, and age is the number of sentences since.
	told Period
	age  int
	// years has the years that the text writes out, in order, and passed counts those that have been read.
	years  []int
	passed int
}

// setDateline makes a dateline's day the document's date, and writes its year into the phrase.
func (c *calendar) setDateline(p *phrase) {
	own := date(p.year, p.month, p.day)
	if p.year == 0 {
		own = closest(c.today, p.inYearsAround(c.today), evenly)
	}
	if own.Known() {
		c.today = own
		c.clock = 0
		p.year = own.From.Year()
	}
}

// read returns the mentions of a sentence's phrases.
func (c *calendar) read(s *scanner, phrases []phrase) []Mention {
	c.age++
	var mentions []Mention
	for i, p := range phrases {
		m := Mention{Span: p.Span, Period: c.resolve(p, s.Tense(p.End-1)), Joined: p.joined}
		// The end of a range is the first such day after its start.
		if p.joined && p.isOpen() && phrases[i-1].form == p.form {
			m.Period = p.near(mentions[i-1].Period, forwards)
		}
		if s.namesEvent(p) && c.today.From.Year() > famous[[2]int{p.month, p.day}] {
			m.Period = Period{}
		}
		mentions = append(mentions, m)
		if s.writesYear(p) {
			c.passed++
		}
		c.tell(s, p, m.Period)
	}
	return mentions
}

// writesYear reports whether a phrase says in figures which year the text is in.
func (s *scanner) writesYear(p phrase) bool { return p.year > 0 && !s.isAside(p) }

// isAside reports whether a phrase tells of another time without moving the text on to it.
func (s *scanner) isAside(p phrase) bool {
	return s.modifies(p) || s.is(p.Start-1, "since") || p.unit == decade || p.form == stretch ||
		p.base == now || p.count < 0 && p.base == told
}

// onwards returns the leaning of a narrative. It steps back less readily than it goes on,
// and it mostly stays between the last year that it has written out and the next.
func (c *calendar) onwards() leaning {
	how := leaning{earlier: 4, later: 3}
	if 0 < c.passed && c.passed < len(c.years) {
		how.firstYear = min(c.years[c.passed-1], c.years[c.passed])
		how.lastYear = max(c.years[c.passed-1], c.years[c.passed])
	}
	return how
}

// famous has the year of each month and day that has become the name of an event.
var famous = map[[2]int]int{{9, 11}: 2001, {1, 6}: 2021, {10, 7}: 2023}

// namesEvent reports whether a date with no year is a name, as in "the September 11 attacks".
func (s *scanner) namesEvent(p phrase) bool {
	return p.isOpen() && famous[[2]int{p.month, p.day}] > 0 && !s.is(p.Start-1, "on") && s.modifies(p)
}

// modifies reports whether a phrase stands before a noun that it describes, as in "the 1954 treaty".
func (s *scanner) modifies(p phrase) bool {
	for _, t := range s.Tokens[p.Start:p.End] {
		if t.Head > p.End && strings.HasPrefix(s.tag(t.Head-1), "NN") && t.Deprel != "obl" {
			return true
		}
	}
	return false
}

// tell moves the text on to a date, unless the date is only an aside.
func (c *calendar) tell(s *scanner, p phrase, days Period) {
	if !days.Known() {
		// What follows a date that is not known cannot be reckoned from the date before it.
		if !c.narrative {
			c.told = Period{}
		}
		return
	}
	if c.narrative && c.told.Known() && (s.isAside(p) || days.Contains(c.told)) {
		return
	}
	c.told = days
	c.age = 0
}

// baseOf returns the date that a phrase is reckoned from, and whether that is the last date told.
func (c *calendar) baseOf(p phrase) (from Period, isTold bool) {
	// A report jumps about in time, so only a date that it has just told can be meant.
	const oldestInNews = 2
	switch {
	case p.base == told && !c.narrative && c.age > oldestInNews:
		return Period{}, true
	case p.base == told, (p.base == either || p.form == stretch) && c.narrative && c.told.Known():
		return c.told, true
	}
	return c.today, false
}

// resolve returns the days of a phrase.
func (c *calendar) resolve(p phrase, tense Tense) Period {
	from, isTold := c.baseOf(p)
	switch {
	case p.form == vague:
		return Period{}
	case p.unit == decade && p.form == written:
		return date(p.year, 0, 0).shift(decade, 0)
	case p.year > 0:
		return date(p.year, p.month, p.day)
	case p.within != nil:
		return p.near(c.resolve(*p.within, tense), inside)
	case !from.Known():
		return Period{}
	case p.form == shifted:
		return p.shiftedFrom(from)
	case p.form == stretch:
		return p.stretchFrom(from)
	case p.form == nearest:
		return p.nearestTo(from, tense)
	case p.count < 0:
		return p.near(from, before)
	case p.count > 0:
		return p.near(from, after)
	case p.base == told:
		return p.near(from.shift(year, 0), inside)
	case isTold:
		return p.near(from, c.onwards())
	case p.form == weekday:
		return c.weekday(p, tense)
	case p.base == now:
		return p.near(from, evenly)
	}
	return p.near(from, leanings[tense])
}

// weekday returns the day that a report means by a weekday alone.
func (c *calendar) weekday(p phrase, tense Tense) Period {
	// Late in the day in UTC it is already tomorrow in Asia, and early in the day it is still yesterday in America.
	const lateInUTC, earlyInUTC = 18 * time.Hour, 6 * time.Hour
	local := c.today
	switch {
	case c.clock >= lateInUTC:
		local = local.shift(day, 1)
	case c.clock > 0 && c.clock < earlyInUTC:
		local = local.shift(day, -1)
	}
	switch {
	case local.IsDay() && int(local.From.Weekday()) == p.weekday%7:
		return local
	case tense == Future:
		return p.near(c.today, forwards)
	case tense == Present:
		return p.near(c.today, tomorrowAtMost)
	}
	return p.near(c.today, backwards)
}

// isOpen reports whether a date or a weekday says nothing of which year or week it is in.
func (p phrase) isOpen() bool {
	return (p.form == written || p.form == weekday) && p.year == 0 && p.within == nil && p.base == either
}

func (p phrase) shiftedFrom(from Period) Period {
	// "Two weeks ago" is some days around that day, and no week of the calendar.
	if p.unit == week && (p.count < -1 || p.count > 1) {
		const slack = 3
		return from.shift(day, 7*p.count-slack).Through(from.shift(day, 7*p.count+slack)).toldIn(week)
	}
	return from.shift(p.unit, p.count)
}

func (p phrase) stretchFrom(from Period) Period {
	lengths := map[unit]int{day: 1, weekend: 7, week: 7, month: 31, year: 366, decade: 3653}
	end := from.shift(day, p.count*lengths[p.unit])
	if p.count < 0 {
		return end.Through(from).toldIn(p.unit)
	}
	return from.Through(end).toldIn(p.unit)
}

// nearestTo returns the night or the weekend that is next to a day, on the side that a tense tells.
func (p phrase) nearestTo(from Period, tense Tense) Period {
	if p.unit == day && tense == Future {
		return from.Through(from.shift(day, 1))
	}
	if p.unit == day {
		return from.WithEve()
	}
	how := map[Tense]leaning{Past: backwards, Future: forwards, Present: evenly, Unknown: evenly}[tense]
	return closest(from, []Period{from.shift(weekend, -1), from.shift(weekend, 0)}, how)
}

// near returns the date or the weekday that is closest to a period.
func (p phrase) near(from Period, how leaning) Period {
	var candidates []Period
	switch {
	case p.form == weekday && from.unit <= week:
		for n := -1; n <= 1; n++ {
			candidates = append(candidates, from.shift(week, n).lastDay().shift(day, p.weekday-7))
		}
	case p.month > 0:
		candidates = p.inYearsAround(from)
	case p.day > 0:
		for n := -1; n <= 1; n++ {
			if m := from.shift(month, n); m.Known() {
				candidates = append(candidates, date(m.From.Year(), int(m.From.Month()), p.day))
			}
		}
	}
	return closest(from, candidates, how)
}

// inYearsAround returns the date in the year of a period, and in the years before and after it.
// If the phrase names a weekday that fits one of them, it returns only that one.
func (p phrase) inYearsAround(from Period) []Period {
	if !from.Known() || from.unit > year {
		return nil
	}
	var dates []Period
	for n := -1; n <= 1; n++ {
		d := date(from.To.Year()+n, p.month, p.day)
		if p.weekday > 0 && d.Known() && int(d.From.Weekday()) == p.weekday%7 && n == 0 {
			return []Period{d}
		}
		dates = append(dates, d)
	}
	return dates
}

// A leaning has the cost of each day that a date lies before or after its base. A negative cost rules a side out.
type leaning struct {
	earlier, later int
	// apart rules out the base itself: in May, "last May" is a year ago.
	apart bool
	// A date outside the years from firstYear to lastYear costs more, unless both are zero.
	firstYear, lastYear int
}

const never = -1

var (
	evenly    = leaning{earlier: 1, later: 1}
	backwards = leaning{earlier: 1, later: never}
	forwards  = leaning{earlier: never, later: 1}
	before    = leaning{earlier: 1, later: never, apart: true}
	after     = leaning{earlier: never, later: 1, apart: true}
	inside    = leaning{earlier: never, later: never}
	// tomorrowAtMost prefers tomorrow to six days ago, and otherwise the past.
	tomorrowAtMost = leaning{earlier: 1, later: 3}
	// leanings has the leaning of a report in each tense. A date a few days on the wrong side is more likely a slip
	// of the tense or of the document's date than a date a year away.
	leanings = map[Tense]leaning{
		Past:    {earlier: 1, later: 30},
		Future:  {earlier: 10, later: 1},
		Present: {earlier: 2, later: 3},
		Unknown: {earlier: 2, later: 3},
	}
)

// closest returns the candidate that costs least to reach from a period.
func closest(from Period, candidates []Period, how leaning) Period {
	var best Period
	least := 0
	for _, candidate := range candidates {
		days := from.daysTo(candidate)
		cost := max(days, 0)*how.later + max(-days, 0)*how.earlier
		if !candidate.Known() || cost < 0 || days == 0 && how.apart {
			continue
		}
		if y := candidate.From.Year(); how.lastYear > 0 && (y < how.firstYear || y > how.lastYear) {
			const straying = 500
			cost += straying
		}
		if !best.Known() || cost < least {
			best, least = candidate, cost
		}
	}
	return best
}
