// Package prose writes answers and briefs for a reader, as plain text or as Markdown. Whatever comes from the news
// or from the user stays text: it cannot steer a terminal, and cannot become markup.
package prose

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Odds writes a probability with no more digits than it deserves.
func Odds(probability float64) string {
	switch {
	case probability < 0.001:
		return "<0.1%"
	case probability < 0.0095:
		return fmt.Sprintf("%.1f%%", 100*probability)
	}
	return fmt.Sprintf("%.0f%%", min(100*probability, 99))
}

// Day writes the day with which a date or a time starts as "3 May", with its year if that is not the year of
// another date.
func Day(date, now string) string {
	day, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))])
	switch {
	case err != nil:
		return date
	case strings.HasPrefix(now, day.Format("2006")):
		return day.Format("2 January")
	}
	return day.Format("2 January 2006")
}

// Count returns a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}

// List joins some phrases as a sentence would.
func List(phrases []string) string {
	last := len(phrases) - 1
	if last < 1 {
		return strings.Join(phrases, "")
	}
	return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
}
