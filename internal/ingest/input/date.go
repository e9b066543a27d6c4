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

// zones has the hours from UTC of the names that news uses. Go would take them all for UTC.
var zones = map[string]float64{
	"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
	"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10,
	"ADT": -3, "NST": -3.5, "NDT": -2.5, "BRT": -3, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9,
	"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}

var (
	errNoDate    = errors.New("not a date")
	yearOrMonth  = regexp.MustCompile(`^[12]\d{3}(-(0[1-9]|1[0-2]))?$`)
	dayAndMonth  = regexp.MustCompile(`^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b,?`)
	compact      = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)T(\d\d):?(\d\d):?(\d\d)?`)
	zoneName     = regexp.MustCompile(`\s\(?([A-Z]{2,5}|Z)\)?(\s\d{4})?$`)
	namedOffset  = regexp.MustCompile(`\s?(?:GMT|UTC)([-+])(\d\d?):?(\d\d)?(\s\(.*\))?$`)
	hasOffset    = regexp.MustCompile(`:\d\d(\.\d+)?\s?[-+]\d\d:?\d\d`)
	halfOfTheDay = strings.NewReplacer("a.m.", "AM", "p.m.", "PM", "Sept ", "Sep ", "Sept. ", "Sep ")
)

// date returns a date in RFC 3339 and UTC, or as 2006-01-02 if it has no time.
// A story is worth more than its date, so one that cannot be read is only left out.
func (r *reading) date(place, written string) (string, error) {
	date, err := parseDate(written, r.DateOrder)
	if !errors.Is(err, errNoDate) {
		return date, err
	}
	if !r.undated {
		r.undated = true
		slog.Warn("leaving out dates that cannot be read; write them like 2026-03-31T14:00:00Z", "first", place, "date", fmt.Sprintf("%.60s", written))
	}
	return "", nil
}

func parseDate(written, order string) (string, error) {
	s := strings.Join(strings.Fields(written), " ")
	if s == "" || yearOrMonth.MatchString(s) {
		return s, nil
	} else if len(s) > 100 {
		return "", errNoDate
	}
	if n, err := strconv.ParseFloat(s, 64); err == nil {
		const firstSerial, lastSerial, serialOf1970 = 10_000, 80_000, 25_569
		if firstSerial < n && n < lastSerial {
			// A spreadsheet counts days.
			return stamp(time.Unix(int64(math.Round((n-serialOf1970)*86400)), 0), false)
		}
		s, _, _ = strings.Cut(s, ".")
	}
	if m := dayAndMonth.FindStringSubmatch(s); m != nil {
		day, _ := strconv.Atoi(m[1])
		month, _ := strconv.Atoi(m[3])
		switch {
		case order == "mdy" || order == "" && month > 12:
			day, month = month, day
		case order == "" && day <= 12 && day != month && m[2] != ".":
			return "", fmt.Errorf("the date %q may have its day or its month first; say which with --date-order dmy or mdy", written)
		}
		if month > 12 {
			return "", fmt.Errorf("the date %q has no month %d; check --date-order", written, month)
		}
		s = fmt.Sprintf("%02d/%02d/%s%s", month, day, m[4], s[len(m[0]):])
	}
	s, zone := cutZone(halfOfTheDay.Replace(strings.TrimSuffix(compact.ReplaceAllString(s, "$1-$2-${3}T$4:$5:$6"), ":")))
	t, err := parseIn(s, cmp.Or(zone, time.UTC))
	if err != nil {
		return "", errNoDate
	}
	elsewhere, _ := parseIn(s, time.FixedZone("", 3600))
	return stamp(t, zone != nil || t.Equal(elsewhere))
}

// cutZone takes the name of a zone off a date. One that is not known, or is in doubt as IST is, takes the time with it.
func cutZone(s string) (string, *time.Location) {
	if m := namedOffset.FindStringSubmatch(s); m != nil {
		offset, _ := time.ParseDuration(m[1] + m[2] + "h0" + m[3] + "m")
		return strings.TrimSuffix(s, m[0]), time.FixedZone("", int(offset.Seconds()))
	}
	m := zoneName.FindStringSubmatch(s)
	if m == nil || m[1] == "AM" || m[1] == "PM" || !strings.Contains(s, ":") {
		return s, nil
	}
	s = strings.TrimSuffix(s, m[0]) + m[2]
	if hours, ok := zones[m[1]]; ok || hasOffset.MatchString(s) {
		return s, time.FixedZone("", int(hours*3600))
	}
	if t, err := parseIn(s, time.UTC); err == nil {
		s = t.Format(time.DateOnly)
	}
	return s, nil
}

// stamp takes a midnight with no zone for a whole day, as spreadsheets write one so.
func stamp(t time.Time, zoned bool) (string, error) {
	switch t = t.UTC(); {
	case t.Year() < 1000 || t.Year() > 2999:
		return "", errNoDate
	case !zoned && t.Equal(t.Truncate(24*time.Hour)):
		return t.Format(time.DateOnly), nil
	}
	return t.Format(time.RFC3339), nil
}

func parseIn(s string, zone *time.Location) (time.Time, error) {
	return contain(func() (time.Time, error) { return dateparse.ParseIn(s, zone) })
}
