package forecast

import (
	"math"
	"sync"
)

// halfLives has the ages, in days, at which a report has lost half its weight in each lane of a fading sum.
var halfLives = [lanes]float64{2, 5, 14, 40, 100, 200, 400, 900}

const lanes = 8

// These name some of the lanes.
const (
	daysLane   = 0
	weekLane   = 1
	fortnight  = 2
	monthLane  = 3
	seasonLane = 4
	yearLane   = 6
)

// A fading is a sum at each of the half-lives.
type fading [lanes]float32

func (f *fading) add(weights *fading, amount float32) {
	for lane := range lanes {
		f[lane] += amount * weights[lane]
	}
}

// weightsByAge has the weights of a report of each age in days.
var weightsByAge = sync.OnceValue(func() []fading {
	// Smaller weights are left at zero, since arithmetic on the tiniest floats is slow.
	const leastWeight = 1e-6
	table := make([]fading, keptDays)
	for age := range table {
		for lane, halfLife := range halfLives {
			if weight := math.Exp2(-float64(age) / halfLife); weight > leastWeight {
				table[age][lane] = float32(weight)
			}
		}
	}
	return table
})

// A tally sums up the mentions of one kind in one scope, as of a day.
type tally struct {
	// days counts the days with a new incident, and reports the incidents.
	days, reports fading
	// retold and expected count the days with such a mention, at a short and a long half-life.
	retold, expected [2]float32
	// age is the number of days since the last new incident. It means nothing unless reported is set.
	age      int32
	reported bool
}

// A summary sums up a history as of a day.
type summary struct {
	kinds []tally
	// days and reports are the sums over all kinds.
	days, reports fading
	// newsDays counts the days with news, and documents the documents.
	newsDays, documents fading
	// first and last are the first and the last day with news. Both are the day itself if there has been none.
	first, last Day
	// latest counts the documents of the last day with news.
	latest int32
}

func summarize(h *history, c *calendar, kinds int) *summary {
	asOf := c.asOf
	weights := weightsByAge()
	s := &summary{kinds: make([]tally, kinds), first: asOf, last: asOf}
	for i, n := range h.newsIn(asOf-keptDays, asOf) {
		if i == 0 {
			s.first = n.Day
		}
		s.last = n.Day
		s.latest = n.Documents
		weight := &weights[c.age(n.Day)]
		s.newsDays.add(weight, 1)
		s.documents.add(weight, float32(n.Documents))
	}
	for _, m := range h.marksIn(asOf-keptDays, asOf) {
		t := &s.kinds[m.Kind]
		weight := &weights[c.age(m.Day)]
		if n := m.Counts[Reported]; n > 0 {
			t.days.add(weight, 1)
			t.reports.add(weight, float32(n))
			t.age = int32(asOf - m.Day)
			t.reported = true
		}
		if m.Counts[Retold] > 0 {
			t.retold[0] += weight[weekLane]
			t.retold[1] += weight[seasonLane]
		}
		if m.Counts[Expected] > 0 {
			t.expected[0] += weight[weekLane]
			t.expected[1] += weight[monthLane]
		}
	}
	for i := range s.kinds {
		if t := &s.kinds[i]; t.reported {
			s.days.add(&t.days, 1)
			s.reports.add(&t.reports, 1)
		}
	}
	return s
}
