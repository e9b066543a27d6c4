package scoreboard

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard/desk"
)

// Today stands for the day of the stream's latest news, whichever that is.
const Today forecast.Day = math.MaxInt32 / 2

// These are the values of Filter.Times.
const (
	FirstTimes = "first"
	Repeats    = "repeats"
)

// A Filter chooses forecasts. A forecast must fit each field that is set.
type Filter struct {
	// Scope is story, country or pair.
	Scope string
	Kind  string
	// Country is a country's code or its name. It chooses the country, its stories, and the pairs that it is in.
	Country string
	// Since and Until are the first and the last day as of which the forecast was made, or a month such as 2026-03.
	Since, Until string
	// Times is FirstTimes or Repeats.
	Times string
}

// A Mistake is an error in what was asked for, which the asker can mend.
type Mistake struct{ error }

func mistakef(format string, args ...any) error { return Mistake{fmt.Errorf(format, args...)} }

// Check reports a field that makes no sense, and replaces the name of a country with its code.
func (f *Filter) Check() error {
	if f.Scope != "" && !slices.Contains(forecast.Levels[:], forecast.Level(f.Scope)) {
		return mistakef("there is no scope %.40q; choose story, country or pair", f.Scope)
	}
	if !slices.Contains([]string{"", FirstTimes, Repeats}, f.Times) {
		return mistakef("times cannot be %.40q; choose %s or %s", f.Times, FirstTimes, Repeats)
	}
	for _, text := range []string{f.Since, f.Until} {
		if _, _, ok := parsePeriod(text); !ok && text != "" {
			return mistakef("%.40q is no day or month; write it as 2026-03-04 or 2026-03", text)
		}
	}
	if f.Country == "" {
		return nil
	}
	code := countryCode(f.Country)
	if code == "" {
		return mistakef("there is no country %.60q; give its name in English or its two letters, such as NO", f.Country)
	}
	f.Country = code
	return nil
}

// parsePeriod returns the first and the last day of a day or a month.
func parsePeriod(text string) (first, last forecast.Day, ok bool) {
	if day, ok := forecast.ParseDay(text); ok {
		return day, day, true
	}
	first, ok = forecast.ParseDay(text + "-01")
	return first, forecast.DayOf(first.Time().AddDate(0, 1, -1)), ok
}

// span returns the first and the last day that the filter allows.
func (f *Filter) span() (from, through forecast.Day) {
	from, through = desk.Never, Today
	if first, _, ok := parsePeriod(f.Since); ok {
		from = first
	}
	if _, last, ok := parsePeriod(f.Until); ok {
		through = last
	}
	return from, through
}

func (f *Filter) fits(c *card) bool {
	if f.Scope != "" && f.Scope != string(c.scope.Level) {
		return false
	}
	acts := c.scope.Level == forecast.Pair && strings.HasPrefix(c.scope.About, f.Country+">")
	return f.Country == "" || f.Country == c.country || acts
}

func (f *Filter) fitsOdds(kind string, o *odds) bool {
	return (f.Kind == "" || f.Kind == kind) && (f.Times == "" || o.firstTime == (f.Times == FirstTimes))
}
