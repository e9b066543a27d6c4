package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	"ensue/internal/safe"
	"ensue/schemas"
)

// An eventsPrinter prints records of events in one format.
type eventsPrinter struct {
	*app
	format string
	// started says that the header of a table has been printed.
	started bool
}

// newEventsPrinter returns a printer of the format that --format and --json ask for together.
func (a *app) newEventsPrinter(format string) (*eventsPrinter, error) {
	switch {
	case format != "text" && format != "json" && format != "csv":
		return nil, fmt.Errorf("there is no format %q; choose text, json or csv", format)
	case format == "csv" && a.json:
		return nil, errors.New("choose one of --json and --format csv")
	}
	return &eventsPrinter{app: a, format: format}, nil
}

func (p *eventsPrinter) printEvents(d *schemas.Events) error {
	switch p.format {
	case "json":
		return p.printJSON(d)
	case "csv":
		return p.printRows(eventRows(d))
	}
	return p.show(d)
}

// finish prints the header of a table that has had no rows.
func (p *eventsPrinter) finish() error {
	if p.format != "csv" {
		return nil
	}
	return p.printRows(nil)
}

func (p *eventsPrinter) printRows(rows [][]string) error {
	var b strings.Builder
	w := csv.NewWriter(&b)
	// Writing to memory cannot fail.
	if !p.started {
		_ = w.Write(eventColumns)
		p.started = true
	}
	_ = w.WriteAll(rows)
	return p.print(b.String())
}

var eventColumns = []string{
	"date", "date_end", "published", "kind",
	"actor", "actor_id", "actor_country", "target", "target_id", "target_country",
	"place", "place_id", "country", "lat", "lon",
	"killed", "injured", "modality", "source", "sentence", "url", "document_id",
	"actor_iso3", "target_iso3", "country_iso3",
}

// eventRows returns a cell for each of eventColumns, for each event that has a kind.
// A cell is empty if the text does not tell. In particular, an event with no time does not borrow its document's.
func eventRows(d *schemas.Events) [][]string {
	var rows [][]string
	for _, e := range d.Events {
		if e.Kind == "" {
			continue
		}
		days := cmp.Or(e.Time, &schemas.Period{})
		place := cmp.Or(e.Place, &schemas.Place{})
		row := textCells(days.From, days.To, dayOf(d.Published), e.Kind,
			e.Subject.Name, e.Subject.ID, e.Subject.Country, e.Object.Name, e.Object.ID, e.Object.Country,
			place.Name, place.ID, place.Country)
		// A number is no text cell, so that a spreadsheet reads a minus as a sign.
		row = append(row, coordinateCells(e.Place)...)
		row = append(row, countCell(e.Killed), countCell(e.Injured))
		row = append(row, textCells(e.Modality, e.Source, d.Sentences[e.Sentence].Text, d.URL, d.ID)...)
		row = append(row, iso3(e.Subject.Country), iso3(e.Object.Country), iso3(place.Country))
		rows = append(rows, row)
	}
	return rows
}

func textCells(texts ...string) []string {
	for i, text := range texts {
		texts[i] = safe.Cell(text)
	}
	return texts
}

// dayOf returns the day of a document's date. A month or a year gives none, so that the column holds only days.
func dayOf(published string) string {
	if len(published) < len(time.DateOnly) {
		return ""
	}
	return published[:len(time.DateOnly)]
}

// iso3 returns a country's code of three letters. Pandas takes Namibia's code of two, NA, for an empty cell.
func iso3(code string) string {
	region, err := language.ParseRegion(code)
	if err != nil || !region.IsCountry() {
		return ""
	}
	return region.ISO3()
}

func coordinateCells(p *schemas.Place) []string {
	if p == nil {
		return []string{"", ""}
	}
	return []string{strconv.FormatFloat(p.Lat, 'f', -1, 64), strconv.FormatFloat(p.Lon, 'f', -1, 64)}
}

func countCell(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

// writeEvents writes two lines for each event: what an analyst asks of it, and then its words and its FES.
func writeEvents(out *paragraph, d *schemas.Events) {
	for i, e := range d.Events {
		call := describeCall(cmp.Or(e.Word, e.Lemma), e.Subject.Name, e.Object.Name)
		out.linef("  %3d  %-15s %s  %s", i, cmp.Or(e.Kind, "-"), call, strings.Join(describeSetting(&e), "; "))
		out.linef("  %3s  %-15s %s", "", "", e.FES)
	}
	for _, l := range d.Links {
		out.linef("       %d ⇒ %d  (%s)", l.Cause, l.Effect, l.Connective)
	}
}

// describeSetting returns the place, the time, the toll, the modality and the source of an event, if it has them.
func describeSetting(e *schemas.Event) []string {
	var parts []string
	switch {
	case e.Place == nil:
	case e.Place.Country == "":
		parts = append(parts, "in "+e.Place.Name)
	default:
		parts = append(parts, fmt.Sprintf("in %s (%s)", e.Place.Name, e.Place.Country))
	}
	switch {
	case e.Time == nil:
	case e.Time.From == e.Time.To:
		parts = append(parts, e.Time.From)
	default:
		parts = append(parts, e.Time.From+" to "+e.Time.To)
	}
	if e.Killed != nil {
		parts = append(parts, fmt.Sprintf("%d killed", *e.Killed))
	}
	if e.Injured != nil {
		parts = append(parts, fmt.Sprintf("%d injured", *e.Injured))
	}
	parts = append(parts, e.Modality)
	if e.Source != "" {
		parts = append(parts, "source: "+shorten(e.Source, 40))
	}
	return parts
}
