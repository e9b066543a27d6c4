package question

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ensue/infer/forecast"
	"ensue/internal/lang/text"
)

const (
	monthNames = `january|february|march|april|may|june|july|august|september|october|november|december|` +
		`jan|feb|mar|apr|jun|jul|aug|sept|sep|oct|nov|dec`
	weekdayNames = `sunday|monday|tuesday|wednesday|thursday|friday|saturday`
	countWords   = `one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|fifteen|twenty|thirty|` +
		`forty|forty five|fifty|sixty|ninety`
	unitNames = `hour|day|week|fortnight|month|quarter|year|decade`

	// lead is the preposition before a date.
	lead = `(?:(?P<lead>by|before|until|till|through|on|in|during|for|this|next|at|over) )?(?:the |this |next )?`
	// ordinal is the day of a month.
	ordinal = `(?P<day>\d\d?)(?:st|nd|rd|th)?`
	inYear  = `(?: (?:, )?(?P<year>\d{4}))?`
)

var (
	timeWords = text.Set(strings.ReplaceAll(strings.Join([]string{monthNames, weekdayNames, unitNames,
		"hours|days|weeks|months|years|today|tonight|tomorrow|weekend|coming|christmas|hrs|wks"}, "|"), "|", " "))

	unitDays = map[string]float64{
		"hour": 1.0 / 24, "hr": 1.0 / 24, "h": 1.0 / 24, "day": 1, "d": 1, "week": 7, "wk": 7, "w": 7, "fortnight": 14,
		"month": 30, "mo": 30, "quarter": 90, "year": 365, "y": 365, "decade": 3650,
	}
)

// A timeForm is one way to give a horizon. Its function returns the last day.
type timeForm struct {
	pattern *regexp.Regexp
	last    func(d *reading, m timeMatch) time.Time
}

// A timeMatch has the named groups of a pattern, and all that it matched under "".
type timeMatch map[string]string

func form(pattern string, last func(*reading, timeMatch) time.Time) timeForm {
	return timeForm{pattern: regexp.MustCompile(`(?:^| )(` + pattern + `)(?: |$)`), last: last}
}

// timeForms has the longer forms before those that they contain.
var timeForms = []timeForm{
	form(`(?:in |over |during )?(?:the )?(?:last|past) (?:\w+ )?(?:`+unitNames+`|night)s?`, (*reading).bygone),
	form(lead+`(?P<date>\d{4}-\d\d-\d\d)`, (*reading).date),
	form(lead+ordinal+` (?:of )?(?P<month>`+monthNames+`)`+inYear, (*reading).date),
	form(lead+`(?P<month>`+monthNames+`) (?:the )?`+ordinal+inYear, (*reading).date),
	form(lead+`end of (?:the )?(?P<which>this |next )?(?P<unit>week|month|year)`, (*reading).endOfUnit),
	form(lead+`(?P<unit>month|year) end|(?:later )?(?P<which>this|next) (?P<unit>year)`, (*reading).endOfUnit),
	form(`(?:`+lead+`(?P<end>end) of|(?P<lead>by|before|until|till|through|in|during|this|next)) `+
		`(?:early |mid |late )?(?:(?P<month>`+monthNames+`)`+inYear+`|(?P<year>20\d\d))`, (*reading).monthOrYear),
	form(`(?:(?:within|in|over|during|for|inside) )?(?:the )?(?:(?:next|coming|following) )?(?:an? )?`+
		`(?:(?P<count>\d+(?:\.\d+)?) ?(?P<unit>`+unitNames+`|hr|wk|mo|h|d|w|y)|`+
		`(?P<count>`+countWords+`|an?|half an?|couple(?: of)?|few|several) (?P<unit>`+unitNames+`))`+
		`s?(?: time| from now)?`, (*reading).span),
	form(`(?:(?:within|in|over|during|for|by) )?(?P<which>the next|the coming|this coming|this|next|the|within) `+
		`(?P<unit>`+unitNames+`)(?P<plural>s)?(?: ahead)?`, (*reading).span),
	form(lead+`(?P<weekday>`+weekdayNames+`|weekend)`, (*reading).weekday),
	form(lead+`(?P<name>today|tonight|day after tomorrow|tomorrow|christmas|new year)`, (*reading).namedDay),
}

// takeHorizon takes out the words that say how soon.
func (d *reading) takeHorizon(words []word) []word {
	keys := make([]string, len(words))
	for i, w := range words {
		keys[i] = w.key
	}
	line := strings.Join(keys, " ")
	for _, f := range timeForms {
		found := f.pattern.FindStringSubmatchIndex(line)
		if found == nil {
			continue
		}
		from := strings.Count(line[:found[2]], " ")
		to := strings.Count(line[:found[3]], " ") + 1
		m := timeMatch{}
		for i, name := range f.pattern.SubexpNames() {
			if found[2*i] >= 0 {
				m[name] = line[found[2*i]:found[2*i+1]]
			}
		}
		m[""] = typed(words[from:to])
		const secondsPerDay = 24 * 60 * 60
		d.Days = int((f.last(d, m).Unix() - d.Today.Unix()) / secondsPerDay)
		if d.Days < 1 && d.Refusal == "" {
			d.Refusal = `"` + m[""] + `" is not after ` + d.Today.Format("2 January 2006") + `, the last day that ` +
				`has been read. Name a later day, or see what happened with "ensue brief".`
		}
		return slices.Delete(words, from, to)
	}
	return words
}

func (d *reading) bygone(timeMatch) time.Time { return d.Today }

func (d *reading) span(m timeMatch) time.Time {
	const longest = 100_000
	count, err := strconv.ParseFloat(m["count"], 64)
	vague := map[string]float64{"couple": 2, "couple of": 2, "few": 3, "several": 4, "half a": 0.5, "half an": 0.5}
	if err != nil {
		spelt, _ := text.Number(strings.Fields(m["count"]))
		count = cmp.Or(vague[m["count"]], float64(spelt), 1)
	}
	if m["plural"] != "" {
		count = vague["few"]
	}
	days := int(math.Ceil(min(count*unitDays[m["unit"]], longest)))
	if m["plural"] != "" || m["which"] == "next" || m["which"] == "this" && m["unit"] != "week" {
		d.caveatf("%q is read as the next %d days.", m[""], days)
	}
	return d.Today.AddDate(0, 0, days)
}

// upTo returns the last day of a phrase that names some days. The window of a forecast always starts tomorrow, so
// the user is told if the phrase starts later.
func (d *reading) upTo(m timeMatch, first, last time.Time) time.Time {
	switch m["lead"] {
	case "before":
		return first.AddDate(0, 0, -1)
	case "by", "until", "till", "through":
		return last
	}
	switch {
	case first.After(d.Today.AddDate(0, 0, forecast.MostDays)):
		d.Refusal = fmt.Sprintf("No forecast looks past %d days, and %q starts later.", forecast.MostDays, m[""])
	case first.After(d.Today.AddDate(0, 0, 1)):
		d.caveatf("The odds are for any day up to %s, and not for %q alone.", last.Format("2 January"), m[""])
	}
	return last
}

func monthNamed(name string) time.Month {
	return time.Month(1 + slices.IndexFunc(strings.Split(monthNames, "|"), func(full string) bool {
		return strings.HasPrefix(full, name)
	}))
}

// yearOf returns the year that a phrase gives, or else the next in which a day comes. A day that has only just
// passed is meant as it stands, since the user may not know how far the news has got.
func (d *reading) yearOf(m timeMatch, month time.Month, day int) int {
	const lately = 31
	if year, err := strconv.Atoi(m["year"]); err == nil {
		return year
	}
	year := d.Today.Year() - 1
	for midnight(year, month, day+lately).Before(d.Today) {
		year++
	}
	return year
}

func midnight(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func (d *reading) date(m timeMatch) time.Time {
	date, err := time.Parse(time.DateOnly, m["date"])
	valid := err == nil
	if m["date"] == "" {
		day, _ := strconv.Atoi(m["day"])
		month := monthNamed(m["month"])
		date = midnight(d.yearOf(m, month, day), month, day)
		valid = date.Day() == day
	}
	if !valid {
		d.Refusal = `"` + m[""] + `" is on no calendar. Write a day as 15 March or as 2026-03-15.`
	}
	return d.upTo(m, date, date)
}

func (d *reading) monthOrYear(m timeMatch) time.Time {
	const lastDay = 0
	first := midnight(d.yearOf(m, time.January, 1), time.January, 1)
	last := first.AddDate(1, 0, -1)
	if m["month"] != "" {
		month := monthNamed(m["month"])
		first = midnight(d.yearOf(m, month+1, lastDay), month, 1)
		last = first.AddDate(0, 1, -1)
	}
	if m["end"] != "" {
		return last
	}
	return d.upTo(m, first, last)
}

func (d *reading) endOfUnit(m timeMatch) time.Time {
	more := 0
	if strings.Contains(strings.ToLower(m[""]), "next") {
		more = 1
	}
	tomorrow := d.Today.AddDate(0, 0, 1)
	switch m["unit"] {
	case "week":
		return d.coming(time.Sunday).AddDate(0, 0, 7*more)
	case "month":
		return midnight(tomorrow.Year(), tomorrow.Month()+time.Month(1+more), 0)
	}
	return midnight(tomorrow.Year()+more, time.December, 31)
}

// coming returns the first day after today that is some day of the week.
func (d *reading) coming(weekday time.Weekday) time.Time {
	return d.Today.AddDate(0, 0, 1+(int(weekday)-int(d.Today.Weekday())+6)%7)
}

func (d *reading) weekday(m timeMatch) time.Time {
	if m["weekday"] == "weekend" {
		sunday := d.coming(time.Sunday)
		return d.upTo(m, sunday.AddDate(0, 0, -1), sunday)
	}
	day := d.coming(time.Weekday(slices.Index(strings.Split(weekdayNames, "|"), m["weekday"])))
	return d.upTo(m, day, day)
}

func (d *reading) namedDay(m timeMatch) time.Time {
	day := d.Today.AddDate(0, 0, 1)
	switch m["name"] {
	case "today", "tonight":
		d.caveatf("%q is read as the first day after the news, %s.", m[""], day.Format("2 January"))
	case "day after tomorrow":
		day = day.AddDate(0, 0, 1)
	case "christmas":
		day = midnight(d.yearOf(m, time.December, 25), time.December, 25)
	case "new year":
		day = midnight(d.Today.Year()+1, time.January, 1)
	}
	return d.upTo(m, day, day)
}
