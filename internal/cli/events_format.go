package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ensue/internal/story/export"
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
		return p.printTable(export.Events(d))
	}
	return p.show(d)
}

// finish prints the header of a table that has had no rows.
func (p *eventsPrinter) finish() error {
	if p.format != "csv" {
		return nil
	}
	return p.printTable(export.Events(&schemas.Events{}))
}

// printTable prints the rows of a table, and its header if that has not been printed.
func (p *eventsPrinter) printTable(t export.Table) error {
	if p.started {
		return p.print(string(export.CSV(t.Rows)))
	}
	p.started = true
	return p.print(string(t.CSV()))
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
	if e.Place != nil {
		parts = append(parts, describePlace(e.Place))
	}
	switch {
	case e.Time == nil:
	case e.Time.From == e.Time.To:
		parts = append(parts, e.Time.From)
	default:
		parts = append(parts, e.Time.From+" to "+e.Time.To)
	}
	parts = append(parts, describeToll(e.Killed, e.Injured)...)
	parts = append(parts, e.Modality)
	if e.Source != "" {
		parts = append(parts, "source: "+shorten(e.Source, 40))
	}
	return parts
}

// describePlace says where something happened, or returns "" if the place is nil.
func describePlace(p *schemas.Place) string {
	switch {
	case p == nil:
		return ""
	case p.Country == "":
		return "in " + p.Name
	}
	return fmt.Sprintf("in %s (%s)", p.Name, p.Country)
}

// describeToll returns the figures of a toll that are known.
func describeToll(killed, injured *int) (parts []string) {
	if killed != nil {
		parts = append(parts, fmt.Sprintf("%d killed", *killed))
	}
	if injured != nil {
		parts = append(parts, fmt.Sprintf("%d injured", *injured))
	}
	return parts
}
