package search

import (
	"strconv"
	"strings"
	"time"

	"ensue/schemas"
)

func (d *draft) readSince(typed string) error {
	days, err := d.days(typed)
	d.query.Since = days.From
	return err
}

func (d *draft) readUntil(typed string) error {
	days, err := d.days(typed)
	if err == nil && days.To < d.query.Since {
		return refusef("the period runs back from %s to %s; swap since and until", d.query.Since, days.To)
	}
	d.query.Until = days.To
	return err
}

func (d *draft) days(typed string) (schemas.Period, error) {
	clock, err := d.board.Clock()
	if err != nil {
		return schemas.Period{}, err
	}
	return Days(typed, clock)
}

// Days returns the days of a day, a month or a year. A time gives its day in UTC, and a span such as 7d gives
// the day that is so long before a clock.
func Days(typed string, clock time.Time) (schemas.Period, error) {
	between := func(first, last time.Time) (schemas.Period, error) {
		return schemas.Period{From: first.UTC().Format(time.DateOnly), To: last.UTC().Format(time.DateOnly)}, nil
	}
	for _, form := range []struct {
		layout              string
		years, months, days int
	}{{time.RFC3339, 0, 0, 1}, {time.DateOnly, 0, 0, 1}, {"2006-01", 0, 1, 0}, {"2006", 1, 0, 0}} {
		if first, err := time.Parse(form.layout, typed); err == nil {
			return between(first, first.AddDate(form.years, form.months, form.days-1))
		}
	}
	if then, ok := before(clock, strings.ToLower(typed)); ok {
		return between(then, then)
	}
	const cure = "give a day as 2026-03-04, a month as 2026-03, a year, or a span such as 48h, 7d, 2w, 3mo or 1y"
	return schemas.Period{}, refusef("cannot read the date %.40q; %s", typed, cure)
}

// before returns the time that is a span before a clock, and whether the text is a span.
func before(clock time.Time, span string) (then time.Time, ok bool) {
	unit := strings.TrimLeft(span, "0123456789")
	count, err := strconv.ParseUint(strings.TrimSuffix(span, unit), 10, 16)
	if err != nil {
		return then, false
	}
	n := int(count)
	switch unit {
	case "h":
		then = clock.Add(-time.Duration(n) * time.Hour)
	case "d":
		then = clock.AddDate(0, 0, -n)
	case "w":
		then = clock.AddDate(0, 0, -7*n)
	case "mo":
		then = clock.AddDate(0, -n, 0)
	case "y":
		then = clock.AddDate(-n, 0, 0)
	default:
		return then, false
	}
	// No day is written with a minus.
	if then.Before(time.Time{}) {
		return time.Time{}, true
	}
	return then, true
}
