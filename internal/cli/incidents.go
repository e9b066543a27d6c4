package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/story/board"
	"ensue/internal/story/export"
	"ensue/schemas"
)

func (a *app) incidentsCommand() *cobra.Command {
	var o listOptions
	c := &cobra.Command{
		Use:   "incidents [ID]",
		Short: "List the real events that the news has reported, or print one with all its reports",
		Example: `  ensue incidents --kind airstrike --place Kharkiv --since 7d
  ensue incidents --country SD --sort importance --top 10
  ensue incidents --actor Hamas --format geojson > map.geojson`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if err := a.settleList(&o, args); err != nil {
				return err
			}
			show := func(l lane) error { return a.showIncidents(l.board, &o, args) }
			return a.withStories(c.Context(), o.backfill, show)
		},
	}
	o.addTo(c, "sources")
	return c
}

func (a *app) showIncidents(b *board.Board, o *listOptions, args []string) error {
	l := listing[schemas.Incident]{one: "incident", many: "incidents", write: writeIncident, table: export.Incidents}
	if len(args) > 0 {
		found, err := b.Incident(args[0])
		if err != nil {
			return err
		}
		l.write = writeWholeIncident
		return l.printFound(a, o.format, args[0], found)
	}
	q, err := a.listQuery(b, o)
	if err != nil {
		return err
	}
	page, err := b.Incidents(q)
	if err != nil {
		return err
	}
	return l.printPage(a, o, page)
}

// writeIncident writes the facts of an incident, and one sentence with its link.
func writeIncident(out *paragraph, in *schemas.Incident) {
	writeFacts(out, in)
	cited := export.Quoted(in)
	out.linef("  %s", shorten(cmp.Or(cited.Sentence, in.Text), 400))
	out.linef("  %s", cmp.Or(cited.URL, "["+cited.ID+"]"))
}

// writeWholeIncident writes the facts of an incident, and all its reports.
func writeWholeIncident(out *paragraph, in *schemas.Incident) {
	writeFacts(out, in)
	out.linef("  %s", joinFilled("; ", prefixed("story ", in.Story), prefixed("situation ", in.Situation)))
	for _, c := range in.Reports {
		out.linef("")
		out.linef("  %.10s  %s", c.Published, joinFilled("  ", shorten(c.Title, 140), "["+c.ID+"]"))
		details := append(describeToll(c.Killed, c.Injured), prefixed("source: ", shorten(c.Source, 60)))
		if n := len(c.Copies); n > 0 {
			details = append(details, counted(n, "copy", "copies"))
		}
		for _, line := range []string{shorten(c.Sentence, 1000), joinFilled("; ", details...), c.URL} {
			if line != "" {
				out.linef("    %s", line)
			}
		}
	}
}

// writeFacts writes the heading of an incident, its toll and sources, and the facts on which they differ.
func writeFacts(out *paragraph, in *schemas.Incident) {
	out.linef("%s  [%s]", describeIncident(in), in.ID)
	details := append(describeToll(in.Killed, in.Injured), counted(in.Sources, "source", "sources"))
	if !strings.HasPrefix(in.FirstReported, in.Date) {
		details = append(details, fmt.Sprintf("first reported %.10s", in.FirstReported))
	}
	if in.Time != nil && in.Time.To != in.Time.From {
		details = append(details, "happened by "+in.Time.To)
	}
	out.linef("  %s", strings.Join(details, "; "))
	for _, line := range export.Disagreements(in) {
		out.linef("  reports differ on %s", shorten(line, 200))
	}
}

// describeIncident returns the date, the kind, the parties and the place of an incident, on one line.
func describeIncident(in *schemas.Incident) string {
	name := func(p *schemas.Party) string { return shorten(cmp.Or(p, &schemas.Party{}).Name, 50) }
	parties := joinFilled(" ", name(in.Subject), prefixed("→ ", name(in.Object)))
	return joinFilled("  ", in.Date, in.Kind, parties, describePlace(in.Place))
}

// joinFilled joins the parts that are not empty.
func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// prefixed returns a text with a prefix, or "" if the text is empty.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
