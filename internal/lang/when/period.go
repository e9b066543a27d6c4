package when

import (
	"time"

	"ensue/schemas"
)

// A unit is a length of time on the calendar. A longer unit has a greater value.
type unit int

const (
	day unit = iota + 1
	weekend
	week
	month
	year
	decade
)

// A Period is a run of whole days. The zero value means that the days are not known.
type Period struct {
	// From and To are the midnights, in UTC, that begin the first and the last day.
	From, To time.Time
	// unit is how exactly the period was told.
	unit unit
}

// Known reports whether the period is on the calendar.
func (p Period) Known() bool { return p.unit != 0 }

// IsDay reports whether the period is one day.
func (p Period) IsDay() bool { return p.unit == day && p.From.Equal(p.To) }

// Through returns the days from the start of p to the end of last. They are unknown if last ends before p starts.
func (p Period) Through(last Period) Period {
	if !p.Known() || !last.Known() || last.To.Before(p.From) {
		return Period{}
	}
	return Period{From: p.From, To: last.To, unit: max(p.unit, last.unit)}
}

// Contains reports whether every day of another period is in p.
func (p Period) Contains(other Period) bool {
	return p.Known() && other.Known() && !other.From.Before(p.From) && !other.To.After(p.To)
}

// WithEve returns the period and the day before it.
func (p Period) WithEve() Period { return p.shift(day, -1).Through(p) }

// Record returns the period as records hold it, or nil if it is not known.
func (p Period) Record() *schemas.Period {
	if !p.Known() {
		return nil
	}
	return &schemas.Period{From: p.From.Format(time.DateOnly), To: p.To.Format(time.DateOnly)}
}

// date returns a day, or a month if d is zero, or a year if m is zero too. A day that no calendar has is unknown.
func date(y, m, d int) Period {
	t := time.Date(y, time.Month(max(m, 1)), max(d, 1), 0, 0, 0, 0, time.UTC)
	switch {
	case m > 12 || d > 0 && t.Day() != d:
		return Period{}
	case d > 0:
		return around(t, day)
	case m > 0:
		return around(t, month)
	}
	return around(t, year)
}

// around returns the day, week, month, year or decade that holds a day, or the weekend that ends its week.
// A week runs from Monday to Sunday.
func around(t time.Time, u unit) Period {
	const firstYear, lastYear = 1, 9990
	if t.Year() < firstYear || t.Year() >= lastYear {
		return Period{}
	}
	p := Period{From: t, To: t, unit: u}
	switch u {
	case week, weekend:
		p.To = t.AddDate(0, 0, int(7-t.Weekday())%7)
		p.From = p.To.AddDate(0, 0, -6)
		if u == weekend {
			p.From = p.To.AddDate(0, 0, -1)
		}
	case month:
		p.From = t.AddDate(0, 0, 1-t.Day())
		p.To = p.From.AddDate(0, 1, -1)
	case year:
		p.From = t.AddDate(0, 0, 1-t.YearDay())
		p.To = p.From.AddDate(1, 0, -1)
	case decade:
		p.From = t.AddDate(-t.Year()%10, 0, 1-t.YearDay())
		p.From = p.From.AddDate(0, 0, 1-p.From.YearDay())
		p.To = p.From.AddDate(10, 0, -1)
	}
	return p
}

// shift returns the whole unit that lies n units after p. It is unknown if p is told less exactly than that unit,
// since no day follows "in 2020".
func (p Period) shift(u unit, n int) Period {
	if !p.Known() || p.unit > u {
		return Period{}
	}
	t := p.To
	switch u {
	case day:
		t = t.AddDate(0, 0, n)
	case week, weekend:
		t = t.AddDate(0, 0, 7*n)
	case month:
		t = around(t, month).From.AddDate(0, n, 0)
	case year:
		t = t.AddDate(n, 0, 1-t.YearDay())
	case decade:
		t = t.AddDate(10*n, 0, 1-t.YearDay())
	}
	return around(t, u)
}

// daysTo returns how many days another period lies after p. It is negative if the other lies before p,
// and zero if the two share a day.
func (p Period) daysTo(other Period) int {
	const secondsInDay = 24 * 60 * 60
	switch {
	case other.From.After(p.To):
		return int((other.From.Unix() - p.To.Unix()) / secondsInDay)
	case other.To.Before(p.From):
		return int((other.To.Unix() - p.From.Unix()) / secondsInDay)
	}
	return 0
}

// lastDay returns the last day of a period.
func (p Period) lastDay() Period {
	if !p.Known() {
		return Period{}
	}
	return around(p.To, day)
}

// toldIn returns the same days, marked as no more exact than a unit.
func (p Period) toldIn(u unit) Period {
	if p.Known() {
		p.unit = u
	}
	return p
}
