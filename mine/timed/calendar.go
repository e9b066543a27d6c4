package timed

// longestSilence is the most days in a row that a stream can be silent without that being an outage.
const longestSilence = 6

// A Calendar knows which days are followed by a whole window of news.
type Calendar struct {
	first int32
	// wholeBefore counts, for each day from the first, the earlier days whose windows are whole.
	wholeBefore []int32
}

// NewCalendar returns the calendar of a stream that had news on some days, which are in order.
func NewCalendar(days []int32) *Calendar {
	c := &Calendar{wholeBefore: []int32{0}}
	if len(days) == 0 {
		return c
	}
	c.first = days[0]
	runStart := days[0]
	for i, day := range days {
		next := day + 1
		if i+1 < len(days) {
			next = days[i+1]
			if next-day-1 <= longestSilence {
				continue
			}
		}
		// The run of news from runStart ends on this day.
		for d := runStart; d < next; d++ {
			count := c.wholeBefore[len(c.wholeBefore)-1]
			if d+Window <= day {
				count++
			}
			c.wholeBefore = append(c.wholeBefore, count)
		}
		runStart = next
	}
	return c
}

// whole counts the days from one day up to another whose windows are whole.
func (c *Calendar) whole(from, to int32) int32 {
	before := func(day int32) int32 { return c.wholeBefore[min(max(int(day-c.first), 0), len(c.wholeBefore)-1)] }
	return max(0, before(to)-before(from))
}
