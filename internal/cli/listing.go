package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/story/board"
	"ensue/internal/story/export"
	"ensue/internal/story/search"
)

// listOptions are the flags that incidents, stories and situations share.
type listOptions struct {
	filters            search.Filters
	format             string
	least, top, offset int
	backfill           bool
}

// addTo adds the flags to a command. Counted is what --least counts.
func (o *listOptions) addTo(c *cobra.Command, counted string) {
	const date = "this `date`: a day, a month, a year, or a span such as 7d before the stream's clock"
	flags := c.Flags()
	flags.StringVar(&o.filters.Kind, "kind", "", "only those of this `kind`, or of any in a list with commas")
	flags.StringVar(&o.filters.Actor, "actor", "", "only those in which the actor with this `name` or id takes part")
	flags.StringVar(&o.filters.Place, "place", "", "only those that happened in the place with this `name` or id")
	flags.StringVar(&o.filters.Country, "country", "",
		"only those that happened in the country with this `name` or code, or in any of a list with commas")
	flags.StringVar(&o.filters.Since, "since", "", "only those from "+date)
	flags.StringVar(&o.filters.Until, "until", "", "only those up to and including "+date)
	flags.StringVar(&o.filters.Words, "search", "", "only those with these `words`, in any of their forms")
	flags.StringVar(&o.filters.Story, "story", "", "only those of the story with this `id`")
	flags.StringVar(&o.filters.Situation, "situation", "", "only those of the situation with this `id`")
	flags.StringVar(&o.filters.Sort, "sort", "date", "the `order`: date or importance")
	flags.StringVar(&o.format, "format", "text", "the `format`: text, json, csv or geojson")
	flags.IntVar(&o.least, "least", 1, "only those with so many `"+counted+"`")
	flags.IntVar(&o.top, "top", 20, "how many to list; zero is all, which is the default in formats other than text")
	flags.IntVar(&o.offset, "offset", 0, "how many matches to pass over")
	addBackfillFlag(c, &o.backfill)
}

// settleList checks the flags that need no board, and makes --format and --json agree.
func (a *app) settleList(o *listOptions, args []string) error {
	switch {
	case o.format != "text" && o.format != "json" && o.format != "csv" && o.format != "geojson":
		return fmt.Errorf("there is no format %q; choose text, json, csv or geojson", o.format)
	case a.json && o.format != "text" && o.format != "json":
		return fmt.Errorf("choose one of --json and --format %s", o.format)
	case o.top < 0 || o.offset < 0:
		return errors.New("--top and --offset must be at least 0")
	case len(args) > 0 && o.filters != (search.Filters{Sort: o.filters.Sort, Words: o.filters.Words}):
		return errors.New("give an id or filters, and not both")
	case a.json:
		o.format = "json"
	}
	a.json = o.format == "json"
	if o.format != "text" && !a.command.Flags().Changed("top") {
		o.top = 0
	}
	return nil
}

// listQuery returns the query of a board that the flags stand for.
func (a *app) listQuery(b *board.Board, o *listOptions) (board.Query, error) {
	q, notes, err := search.NewReader(a.reading.Glossary).Query(b, o.filters)
	for _, note := range notes {
		a.notef("%s", note)
	}
	q.Least, q.Top, q.Offset = o.least, o.top, o.offset
	return q, err
}

// A listing says how to show incidents, stories or situations.
type listing[T any] struct {
	one, many string
	write     func(*paragraph, *T)
	table     func([]T) export.Table
}

// print prints some items in a format.
func (l listing[T]) print(a *app, format string, items []T) error {
	switch format {
	case "csv":
		return a.print(string(l.table(items).CSV()))
	case "geojson":
		file, unplaced, err := l.table(items).GeoJSON()
		if err != nil {
			return err
		}
		if unplaced > 0 {
			a.notef("Left off the map for want of a place: %s.", counted(unplaced, l.one, l.many))
		}
		return a.print(string(file))
	}
	return printItems(a, items, func(item T) string {
		var out paragraph
		l.write(&out, &item)
		return out.String()
	})
}

// printPage prints a page, and tells the user how many matches there are.
func (l listing[T]) printPage(a *app, o *listOptions, page board.Page[T]) error {
	if err := l.print(a, o.format, page.Items); err != nil {
		return err
	}
	matches := counted(page.Matches, l.one, l.many)
	switch {
	case page.Matches == 0 && o.least <= 1 && o.filters == (search.Filters{Sort: o.filters.Sort}):
		a.notef(`No %s fits. "ensue run" makes them from its input.`, l.one)
	case page.Matches == 0:
		a.notef("No %s fits. Try fewer filters.", l.one)
	case len(page.Items) < page.Matches:
		a.notef("Shown: %d of %s. --top 0 lists all, and --offset goes on.", len(page.Items), matches)
	case o.format == "text":
		a.notef("Found: %s.", matches)
	}
	return nil
}

// printFound prints what an id has led to, or fails if that is nil.
func (l listing[T]) printFound(a *app, format, id string, found *T) error {
	if found == nil {
		return fmt.Errorf(`there is no %s %q; "ensue %s" lists them, and --search finds words`, l.one, id, l.many)
	}
	return l.print(a, format, []T{*found})
}

// counted returns a number with its noun.
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
