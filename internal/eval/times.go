package eval

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"ensue/internal/eval/gold"
	"ensue/schemas"
)

// Written is the baseline of Times, which finds only the dates that are written with their year.
const Written = "written"

// Times scores the times that were found in a document against its labels.
//
// Recall is the share of the labelled days, months and years that a found time overlaps with exactly their days.
// Precision is the share of the found times that do so. It leaves out those that overlap only a label of another
// sort, such as a week, a season or a length of time. Each found time can be right for only one label.
func Times(d gold.Dated, found []schemas.TimeMention) Sheet {
	var sheet Sheet
	scoreTimes(&sheet, Model, d.Times, found)
	scoreTimes(&sheet, Written, d.Times, writtenDates(d.Text))
	return sheet
}

func scoreTimes(sheet *Sheet, system string, labels []gold.Time, found []schemas.TimeMention) {
	overlap := func(a, b schemas.Span) bool { return a.Start < b.End && b.Start < a.End }
	var right, wanted, given float64
	used := make([]bool, len(found))
	for _, label := range labels {
		if label.Days == nil {
			continue
		}
		wanted++
		for i, m := range found {
			if !used[i] && overlap(m.Span, label.Span) && m.Period == *label.Days {
				used[i] = true
				right++
				break
			}
		}
	}
	for i, m := range found {
		scored := func(l gold.Time) bool { return overlap(m.Span, l.Span) && l.Days != nil }
		other := func(l gold.Time) bool { return overlap(m.Span, l.Span) && l.Days == nil }
		given += oneIf(used[i] || slices.ContainsFunc(labels, scored) || !slices.ContainsFunc(labels, other))
	}
	sheet.put(system, "recall", right, wanted)
	sheet.put(system, "precision", right, given)
}

const monthName = `(?:January|February|March|April|May|June|July|August|September|October|November|December)`

var writtenDate = regexp.MustCompile(
	`\b(?:\d\d? ` + monthName + `,? |` + monthName + `(?: \d\d?)?,? )?(?:1\d|20)\d\d\b`)

// writtenDates finds "3 May 2020", "May 3, 2020", "May 2020" and "2020".
func writtenDates(text string) []schemas.TimeMention {
	var found []schemas.TimeMention
	for _, at := range writtenDate.FindAllStringIndex(text, -1) {
		words := strings.ReplaceAll(text[at[0]:at[1]], ",", "")
		for layout, value := range map[string]string{
			"2 January 2006": time.DateOnly, "January 2 2006": time.DateOnly, "January 2006": "2006-01", "2006": "2006",
		} {
			if t, err := time.Parse(layout, words); err == nil {
				span := schemas.Span{Start: at[0], End: at[1]}
				found = append(found, schemas.TimeMention{Span: span, Period: *gold.Days(t.Format(value))})
			}
		}
	}
	return found
}
