package forecast

import "slices"

// A calendar says how much of each day the stream was awake for, up to some day. A silent day counts for nothing,
// and a day with a trickle of the usual news counts for little.
type calendar struct {
	asOf Day
	// awake has the share of each day, by its age.
	awake []float32
	// ages has the age at which each day is weighed, by its true age. Time stands still in an outage.
	ages []int32
	// exposures has, for each age, the fading sum of the shares of the days of that age or less.
	exposures []fading
	// ahead has the share that is expected of each weekday, and busy its news as a multiple of an average day's.
	ahead, busy [daysPerWeek]float32
}

// trickle is the share of the usual number of documents below which a day does not count in full.
const trickle = 0.2

// rhythmDays is the number of days of news that the stream's habits are learnt from.
const rhythmDays = 56

func newCalendar(stream *history, asOf Day, days int) *calendar {
	c := &calendar{asOf: asOf}
	news := stream.newsIn(asOf-Day(days), asOf)
	c.awake = make([]float32, 1)
	if len(news) > 0 {
		c.awake = make([]float32, asOf-news[0].Day+1)
	}
	var usual float32
	for _, n := range news {
		const pace = 0.1
		documents := float32(n.Documents)
		usual += pace * (documents - usual)
		c.awake[asOf-n.Day] = min(1, documents/(trickle*usual))
	}
	recent := news[max(0, len(news)-rhythmDays):]
	longest := longestPause(recent)
	c.setAges(longest)
	weights := weightsByAge()
	c.exposures = make([]fading, len(c.awake))
	var sum fading
	for age, share := range c.awake {
		sum.add(&weights[c.ages[age]], share)
		c.exposures[age] = sum
	}
	c.learnWeek(recent, longest)
	return c
}

// setAges counts no pause as longer than the longest that is no outage.
func (c *calendar) setAges(longest Day) {
	c.ages = make([]int32, len(c.awake))
	var pause Day
	for age := 1; age < len(c.ages); age++ {
		if c.awake[age-1] > 0 {
			pause = 0
		}
		pause++
		c.ages[age] = c.ages[age-1]
		if pause <= longest {
			c.ages[age]++
		}
	}
}

// age returns the age at which a day is weighed.
func (c *calendar) age(day Day) int32 { return c.ages[min(max(int(c.asOf-day), 0), len(c.ages)-1)] }

// learnWeek finds the stream's weekly rhythm from its last days of news. A long silence is an outage and no rhythm.
func (c *calendar) learnWeek(news []newsDay, longest Day) {
	// priorWeeks is the weight of the belief that all weekdays are alike.
	const priorWeeks = 0.5
	var seen, awake, documents [daysPerWeek]float32
	var total, days float32
	for i, n := range news {
		awake[n.Day.Weekday()] += c.awake[c.asOf-n.Day]
		documents[n.Day.Weekday()] += float32(n.Documents)
		total += float32(n.Documents)
		from := n.Day
		if i > 0 && n.Day-news[i-1].Day <= longest {
			from = news[i-1].Day + 1
		}
		for day := from; day <= n.Day; day++ {
			seen[day.Weekday()]++
			days++
		}
	}
	for weekday := range daysPerWeek {
		c.ahead[weekday] = (awake[weekday] + priorWeeks) / (seen[weekday] + priorWeeks)
		c.busy[weekday] = (documents[weekday]*days/max(total, 1) + priorWeeks) / (seen[weekday] + priorWeeks)
	}
}

// longestPause returns how far apart two days of news can be with no outage between them. It allows for a long
// weekend, and for a feed that publishes only now and then.
func longestPause(news []newsDay) Day {
	const longWeekend, timesUsual = 4, 3
	pauses := []Day{1}
	for i := 1; i < len(news); i++ {
		pauses = append(pauses, news[i].Day-news[i-1].Day)
	}
	slices.Sort(pauses)
	return max(longWeekend, timesUsual*pauses[(len(pauses)-1)/2])
}

// since returns the fading sum of the days from one day on.
func (c *calendar) since(first Day) *fading {
	return &c.exposures[min(max(int(c.asOf)-int(first), 0), len(c.exposures)-1)]
}

// passed returns how long the stream was awake after one day and through another.
func (c *calendar) passed(after, through Day) (days float32) {
	for day := after + 1; day <= min(through, c.asOf); day++ {
		if age := int(c.asOf - day); age < len(c.awake) {
			days += c.awake[age]
		}
	}
	return days
}

// expected returns how long the stream is expected to be awake in each span of a forecast.
func (c *calendar) expected() (days [spans]float32) {
	for span, horizon := range Horizons {
		for ahead := spanStart(span) + 1; ahead <= horizon; ahead++ {
			days[span] += c.ahead[(c.asOf + Day(ahead)).Weekday()]
		}
	}
	return days
}
