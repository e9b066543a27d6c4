package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ensue/schemas"
)

var (
	// factColumns are the same for an event and for an incident.
	factColumns = slices.Concat(
		[]string{"kind", "actor", "actor_id", "actor_country", "target", "target_id", "target_country"},
		placeColumns,
		[]string{"killed", "injured"},
	)
	iso3Columns = []string{"actor_iso3", "target_iso3", "country_iso3"}
)

// factRow returns a row that has some cells, those of factColumns, some more cells, and those of iso3Columns.
func factRow(before []any, f *schemas.Facts, after []any) Row {
	actor := cmp.Or(f.Subject, &schemas.Party{})
	target := cmp.Or(f.Object, &schemas.Party{})
	return Row{Place: f.Place, Cells: slices.Concat(
		before,
		[]any{f.Kind, actor.Name, actor.ID, actor.Country, target.Name, target.ID, target.Country},
		placeCells(f.Place),
		[]any{countCell(f.Killed), countCell(f.Injured)},
		after,
		[]any{iso3(actor.Country), iso3(target.Country), iso3(countryOf(f.Place))},
	)}
}

// Events returns a table with a row for each event that has a kind. A cell is empty if the text does not tell.
// In particular, an event with no time does not borrow its document's.
func Events(d *schemas.Events) Table {
	t := Table{Columns: slices.Concat(
		[]string{"date", "date_end", "published"},
		factColumns,
		[]string{"modality", "source", "sentence", "url", "document_id"},
		iso3Columns,
	)}
	party := func(s schemas.Slot) *schemas.Party { return &schemas.Party{Name: s.Name, ID: s.ID, Country: s.Country} }
	for _, e := range d.Events {
		if e.Kind == "" {
			continue
		}
		days := cmp.Or(e.Time, &schemas.Period{})
		facts := &schemas.Facts{
			Kind:    e.Kind,
			Subject: party(e.Subject),
			Object:  party(e.Object),
			Place:   e.Place,
			Killed:  e.Killed,
			Injured: e.Injured,
		}
		told := []any{e.Modality, e.Source, d.Sentences[e.Sentence].Text, d.URL, d.ID}
		t.Rows = append(t.Rows, factRow([]any{days.From, days.To, dayOf(d.Published)}, facts, told))
	}
	return t
}

// dayOf returns the day of a date or a time. A month or a year gives none, so that a column holds only days.
func dayOf(date string) string {
	if len(date) < len(time.DateOnly) {
		return ""
	}
	return date[:len(time.DateOnly)]
}

// Incidents returns a table with a row for each incident.
func Incidents(incidents []schemas.Incident) Table {
	t := Table{Columns: slices.Concat(
		[]string{"id", "date", "date_end", "first_reported", "updated"},
		factColumns,
		[]string{"sources", "importance", "disagreements", "text", "sentence", "url", "document_id"},
		[]string{"story", "situation"},
		iso3Columns,
	)}
	for _, in := range incidents {
		last := cmp.Or(in.Time, &schemas.Period{}).To
		dates := []any{in.ID, in.Date, last, dayOf(in.FirstReported), dayOf(in.Updated)}
		cited := Quoted(&in)
		told := []any{
			in.Sources, in.Importance, strings.Join(Disagreements(&in), "; "), in.Text,
			cited.Sentence, cited.URL, cited.ID, in.Story, in.Situation,
		}
		t.Rows = append(t.Rows, factRow(dates, &in.Facts, told))
	}
	return t
}

// Quoted returns the report whose sentence an incident's text quotes, or else its first report.
func Quoted(in *schemas.Incident) schemas.Citation {
	if len(in.Reports) == 0 {
		return schemas.Citation{}
	}
	quoted := func(c schemas.Citation) bool { return c.Sentence != "" && strings.HasPrefix(in.Text, c.Sentence) }
	return in.Reports[max(0, slices.IndexFunc(in.Reports, quoted))]
}

// Disagreements returns a line for each fact on which the reports of an incident differ,
// such as "killed: 12 (3 reports) or 9".
func Disagreements(in *schemas.Incident) (lines []string) {
	for _, d := range in.Disagreements {
		var versions []string
		for _, v := range d.Versions {
			if n := len(v.Reports); n > 1 {
				v.Value += fmt.Sprintf(" (%d reports)", n)
			}
			versions = append(versions, v.Value)
		}
		lines = append(lines, d.Field+": "+strings.Join(versions, " or "))
	}
	return lines
}

// outlineColumns are the same for a story and for a situation.
var outlineColumns = slices.Concat(
	[]string{"id", "title", "started", "updated", "documents", "importance", "kinds", "countries", "entities"},
	placeColumns,
	[]string{"country_iso3"},
)

// outlineRow returns a row that has the cells of outlineColumns, and some more.
func outlineRow(o *schemas.Outline, more ...any) Row {
	return Row{Place: o.Place, Cells: slices.Concat(
		[]any{o.ID, o.Title, dayOf(o.Started), dayOf(o.Updated), o.Documents, o.Importance},
		[]any{listCell(o.Kinds), listCell(o.Countries), listCell(o.Entities)},
		placeCells(o.Place),
		[]any{iso3(countryOf(o.Place))},
		more,
	)}
}

func listCell(items []string) string { return strings.Join(items, "; ") }

// Stories returns a table with a row for each story.
func Stories(stories []schemas.Story) Table {
	t := Table{Columns: slices.Concat(outlineColumns, []string{"situation", "merged"})}
	for _, s := range stories {
		t.Rows = append(t.Rows, outlineRow(&s.Outline, s.Situation, listCell(s.Merged)))
	}
	return t
}

// Situations returns a table with a row for each situation.
func Situations(situations []schemas.Situation) Table {
	t := Table{Columns: slices.Concat(outlineColumns, []string{"story_count"})}
	for _, s := range situations {
		t.Rows = append(t.Rows, outlineRow(&s.Outline, s.StoryCount))
	}
	return t
}
