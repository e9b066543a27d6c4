// Package clock tells the time of a stream of documents from their dates. It never reads the wall clock,
// so an archive that is read today runs as it would have run live.
package clock

import (
	"slices"
	"time"
)

const (
	// window is how many of the last dates the clock goes by.
	window = 31
	// reach is how far a date may be past the median and still be in step with the stream. Its unit is the
	// time from the lower quartile to the median. In a steady stream, the latest date is two units ahead.
	reach = 4
)

// A Clock follows the bulk of the dates that it is shown, and never goes back. It stands at the median of the
// last few dates, or further on if the dates after the median keep the pace of those before it. So a sparse
// archive does not leave it months behind, and neither a stray date nor a silence moves it.
//
// The zero value has seen no date. The fields are exported only so that a clock can be stored.
type Clock struct {
	// Recent has the last dates, in the order in which they came, in seconds since 1970.
	Recent []int64 `json:"recent"`
	// Reached is the time on the clock, in seconds since 1970. It means nothing while Recent is empty.
	Reached int64 `json:"reached"`
}

// Now returns the time of the stream, or the zero time if the clock has seen no date.
func (c *Clock) Now() time.Time {
	if len(c.Recent) == 0 {
		return time.Time{}
	}
	return time.Unix(c.Reached, 0).UTC()
}

// Observe shows the clock the date of the stream's next document.
func (c *Clock) Observe(date time.Time) {
	if len(c.Recent) == 0 {
		c.Reached = date.Unix()
	}
	kept := c.Recent[max(0, len(c.Recent)-window+1):]
	c.Recent = append(slices.Clone(kept), date.Unix())
	c.Reached = max(c.Reached, front(c.Recent))
}

// front returns the time that the bulk of some dates has reached.
func front(dates []int64) int64 {
	sorted := slices.Sorted(slices.Values(dates))
	last := len(sorted) - 1
	median := sorted[last/2]
	limit := median + reach*(median-sorted[last/4])
	inStep, _ := slices.BinarySearch(sorted, limit+1)
	// The latest date that is in step is left out, so that no one document sets the time.
	return sorted[max(last/2, inStep-2)]
}
