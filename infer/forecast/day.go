package forecast

import "time"

// A Day is a day in UTC, counted from 1 January 1970.
type Day int32

const (
	secondsPerDay = 24 * 60 * 60
	daysPerWeek   = 7
)

// DayOf returns the day that a time is in.
func DayOf(t time.Time) Day { return Day(t.Truncate(secondsPerDay*time.Second).Unix() / secondsPerDay) }

// ParseDay reads a day as YYYY-MM-DD, or a time in RFC 3339.
func ParseDay(text string) (Day, bool) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return DayOf(t), true
		}
	}
	return 0, false
}

// Time returns the midnight at which the day begins.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// String returns the day as YYYY-MM-DD.
func (d Day) String() string { return d.Time().Format(time.DateOnly) }

// Weekday returns the day of the week.
func (d Day) Weekday() time.Weekday {
	return time.Weekday((int(d)%daysPerWeek + daysPerWeek + int(time.Thursday)) % daysPerWeek)
}

// inWords returns the day as "3 May", with its year if that is not the year of another day.
func (d Day) inWords(now Day) string {
	if d.Time().Year() == now.Time().Year() {
		return d.Time().Format("2 January")
	}
	return d.Time().Format("2 January 2006")
}
