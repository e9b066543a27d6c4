package input

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/itlightning/dateparse"
)

// The values of Options.DateOrder.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

// zoneHours has the hours from UTC of the names of zones that news uses. Go would take them all for UTC.
var zoneHours = map[string]float64{
	"Z": 0, "UT": 0, "UTC": 0, "GMT": 0,
	// Europe
	"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
	// The Americas
	"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
	"AKST": -9, "AKDT": -8, "HST": -10, "ADT": -3, "NST": -3.5, "NDT": -2.5, "BRT": -3,
	// Africa and Asia
	"WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9,
	// Australia and New Zealand
	"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}

// errNoDate is the error of a date that cannot be read, whatever the options.
var errNoDate = errors.New("not a date")

var (
	// yearOrMonth matches 2026 and 2026-03.
	yearOrMonth = regexp.MustCompile(`^[12]\d{3}(-(0[1-9]|1[0-2]))?$`)
	// numericDate captures the first number, the separator, the second number and the year of 13/03/2026.
	numericDate = regexp.MustCompile(`^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b,?`)
	// compactTime captures the parts of 20260313T140000, whose seconds are optional.
	compactTime = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)T(\d\d):?(\d\d):?(\d\d)?`)
	// zoneName captures the name of a zone at the end of a date, and a year that follows the name.
	zoneName = regexp.MustCompile(`\s\(?([A-Z]{2,5}|Z)\)?(\s\d{4})?$`)
	// namedOffset captures the sign, the hours and the minutes of GMT+0530 at the end of a date.
	namedOffset = regexp.MustCompile(`\s?(?:GMT|UTC)([-+])(\d\d?):?(\d\d)?(\s\(.*\))?$`)
	// numericOffset matches a time that is followed by an offset such as +05:30.
	numericOffset = regexp.MustCompile(`:\d\d(\.\d+)?\s?[-+]\d\d:?\d\d`)
	// newsSpellings replaces the spellings of newspapers with spellings that dateparse knows.
	newsSpellings = strings.NewReplacer("a.m.", "AM", "p.m.", "PM", "Sept ", "Sep ", "Sept. ", "Sep ")
)

// date is parseDate for a field of a record. A story is worth more than its date, so a date that cannot
// be read is only left out, with one warning for the input. A date that an option would settle is an error.
func (p *parser) date(place, written string) (string, error) {
	date, err := parseDate(written, p.DateOrder)
	if !errors.Is(err, errNoDate) {
		return date, err
	}
	if !p.warnedOfDates {
		p.warnedOfDates = true
		slog.Warn("leaving out dates that cannot be read; write them like 2026-03-31T14:00:00Z",
			"first", place, "date", fmt.Sprintf("%.60s", written))
	}
	return "", nil
}

// parseDate returns a date in RFC 3339 and UTC, or as 2006-01-02 if it has no time.
// A year or a month alone is returned as it is.
func parseDate(written, order string) (string, error) {
	const longestDate = 100
	s := strings.Join(strings.Fields(written), " ")
	if s == "" || yearOrMonth.MatchString(s) {
		return s, nil
	}
	if len(s) > longestDate {
		return "", errNoDate
	}
	if n, err := strconv.ParseFloat(s, 64); err == nil {
		if t, ok := spreadsheetTime(n); ok {
			return formatDate(t, false)
		}
		// Any other number is a Unix time or a date such as 20260313, and its fraction is dropped.
		s, _, _ = strings.Cut(s, ".")
	}
	s, err := putMonthFirst(s, written, order)
	if err != nil {
		return "", err
	}
	s = compactTime.ReplaceAllString(s, "$1-$2-${3}T$4:$5:$6")
	s = strings.TrimSuffix(s, ":")
	s, zone := cutZone(newsSpellings.Replace(s))
	t, err := parseIn(s, cmp.Or(zone, time.UTC))
	if err != nil {
		return "", errNoDate
	}
	// A date has an offset of its own if it is the same instant when it is read in another zone.
	elsewhere, _ := parseIn(s, time.FixedZone("", 3600))
	return formatDate(t, zone != nil || t.Equal(elsewhere))
}

// spreadsheetTime reads a number as a spreadsheet's count of days, if it is in a likely range.
func spreadsheetTime(days float64) (time.Time, bool) {
	const (
		firstDay, lastDay = 10_000, 80_000
		dayOf1970         = 25_569
		secondsInDay      = 86_400
	)
	if firstDay < days && days < lastDay {
		return time.Unix(int64(math.Round((days-dayOf1970)*secondsInDay)), 0), true
	}
	return time.Time{}, false
}

// putMonthFirst rewrites a date such as 13.03.2026 as 03/13/2026, which dateparse expects. It leaves any
// other form of date alone. With no order given, it fails if either number could be the month, unless
// dots separate them: such dates have the day first. Its errors quote the date as it was written.
func putMonthFirst(s, written, order string) (string, error) {
	match := numericDate.FindStringSubmatch(s)
	if match == nil {
		return s, nil
	}
	whole, first, separator, second, year := match[0], match[1], match[2], match[3], match[4]
	day, _ := strconv.Atoi(first)
	month, _ := strconv.Atoi(second)
	switch {
	case order == monthFirst, order == "" && month > 12:
		day, month = month, day
	case order == "" && day <= 12 && day != month && separator != ".":
		return "", fmt.Errorf("the date %q may have its day or its month first; "+
			"say which with --date-order dmy or mdy", written)
	}
	if month > 12 {
		return "", fmt.Errorf("the date %q has no month %d; check --date-order", written, month)
	}
	return fmt.Sprintf("%02d/%02d/%s%s", month, day, year, s[len(whole):]), nil
}

// cutZone takes the name of a zone off a date, and returns the zone, or nil if the date names no known zone.
// If the name is unknown, or is ambiguous as IST is, the time of day is cut off too.
func cutZone(s string) (string, *time.Location) {
	if match := namedOffset.FindStringSubmatch(s); match != nil {
		whole, sign, hours, minutes := match[0], match[1], match[2], match[3]
		offset, _ := time.ParseDuration(sign + hours + "h0" + minutes + "m")
		return strings.TrimSuffix(s, whole), time.FixedZone("", int(offset.Seconds()))
	}
	match := zoneName.FindStringSubmatch(s)
	if hasTime := strings.Contains(s, ":"); match == nil || !hasTime {
		return s, nil
	}
	whole, name, year := match[0], match[1], match[2]
	if name == "AM" || name == "PM" {
		return s, nil
	}
	s = strings.TrimSuffix(s, whole) + year
	if hours, known := zoneHours[name]; known || numericOffset.MatchString(s) {
		return s, time.FixedZone("", int(hours*3600))
	}
	if t, err := parseIn(s, time.UTC); err == nil {
		s = t.Format(time.DateOnly)
	}
	return s, nil
}

// formatDate writes a time in UTC. A midnight that came with no zone is written as a whole day,
// since that is how spreadsheets write a day.
func formatDate(t time.Time, zoned bool) (string, error) {
	t = t.UTC()
	if t.Year() < 1000 || t.Year() > 2999 {
		return "", errNoDate
	}
	if midnight := t.Equal(t.Truncate(24 * time.Hour)); midnight && !zoned {
		return t.Format(time.DateOnly), nil
	}
	return t.Format(time.RFC3339), nil
}

func parseIn(s string, zone *time.Location) (time.Time, error) {
	return recovering(func() (time.Time, error) { return dateparse.ParseIn(s, zone) })
}
