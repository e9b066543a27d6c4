package story

import (
	"encoding/binary"
	"time"

	"ensue/schemas"
)

const day = 24 * time.Hour

// parseDate returns the time at which a date begins, or the zero time if it is no date.
// Exact says that the date is not a whole month or a whole year.
func parseDate(published string) (date time.Time, exact bool) {
	for i, layout := range []string{time.RFC3339, time.DateOnly, "2006-01", "2006"} {
		if t, err := time.Parse(layout, published); err == nil {
			return t.UTC().Truncate(time.Second), i < 2
		}
	}
	return time.Time{}, false
}

// placeholder reports whether a date is on 1 January 1970, which is what many programs write for no date.
func placeholder(date time.Time) bool { return date.Truncate(day).Unix() == 0 }

// believable reports whether a document that arrived at a time can have a date.
// Time zones put a true date up to a day ahead.
func believable(date, arrived time.Time) bool {
	return !date.IsZero() && !placeholder(date) && !date.After(arrived.Add(day))
}

// arrival returns when a version entered the pipeline, or else the time on the wall clock.
func arrival(d *schemas.Events, now func() time.Time) time.Time {
	if d.Arrived > 0 {
		return time.UnixMicro(d.Arrived).UTC()
	}
	return now().UTC()
}

// ownDate returns the date of a document that has not been filed, or the zero time if it has none to believe.
func ownDate(d *schemas.Events, now func() time.Time) (date time.Time, exact bool) {
	date, exact = parseDate(d.Published)
	if !believable(date, arrival(d, now)) {
		return time.Time{}, false
	}
	return date, exact
}

// filedDate returns what ownDate gave for a document that has been filed. It needs only the Time of the thread, since
// a date was believed if the document was filed at it.
func filedDate(published, filed string) (date time.Time, exact bool) {
	date, exact = parseDate(published)
	if date.IsZero() || placeholder(date) || format(date) != filed {
		return time.Time{}, false
	}
	return date, exact
}

// toTheDay returns a date if it is exact, and otherwise the zero time. Only such dates are compared.
func toTheDay(date time.Time, exact bool) time.Time {
	if !exact {
		return time.Time{}
	}
	return date
}

// format returns a time in RFC 3339, or "" for the zero time.
func format(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// timeOf returns the time at which a version is to be filed. The old filing has no time if the document is new.
func (c *change) timeOf(d *schemas.Events, old *filing) time.Time {
	if date, _ := ownDate(d, c.now); !date.IsZero() {
		return date
	}
	if kept, _ := parseDate(old.Time); !kept.IsZero() {
		return kept
	}
	arrived := arrival(d, c.now)
	wrong, _ := parseDate(d.Published)
	now := c.clock().Now()
	switch {
	case wrong.IsZero():
		return arrived
	case !now.IsZero():
		return now
	case wrong.Before(arrived):
		return wrong
	}
	return arrived
}

const microsecondsPerSecond = 1e6

func numberKey(prefix string, n int64) []byte {
	return binary.BigEndian.AppendUint64([]byte(prefix), uint64(n))
}

// lastTaken returns the highest Joined that has been given in the same second as another, or zero.
func (c *change) lastTaken(joined int64) (last int64) {
	c.Get(numberKey(secondPrefix, joined/microsecondsPerSecond), &last)
	return last
}

// occupy notes that a Joined has been given.
func (c *change) occupy(joined int64) {
	if joined > c.lastTaken(joined) {
		c.Put(numberKey(secondPrefix, joined/microsecondsPerSecond), joined)
	}
}

// freePlace returns a Joined that no document has, for a document that is filed in a story at a time.
// The documents of one second count up in microseconds, and all dates before 1970 count as one.
func (c *change) freePlace(storyID string, when time.Time) int64 {
	joined := max(when.UnixMicro(), c.roll(storyID).Floor+1)
	for {
		last := c.lastTaken(joined)
		if last < joined && !c.awaited(joined) {
			return joined
		}
		joined = max(joined, last) + 1
	}
}

// DateOf returns the date of a document if that is exact to the day, and otherwise the zero time.
func DateOf(d *schemas.Events) time.Time { return toTheDay(parseDate(d.Published)) }
