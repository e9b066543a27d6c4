package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"ensue/internal/safe"
)

// printEach prints each item as a line of JSON.
func printEach[T any](a *app, items []T) error {
	for _, item := range items {
		if err := a.printJSON(item); err != nil {
			return err
		}
	}
	return nil
}

// printItems prints each item as a line of JSON if that was asked for, and otherwise as describe gives it.
func printItems[T any](a *app, items []T, describe func(T) string) error {
	if a.json {
		return printEach(a, items)
	}
	for _, item := range items {
		if err := a.print(describe(item)); err != nil {
			return err
		}
	}
	return nil
}

// table lines up the cells of some rows.
func table(rows [][]any) string {
	const gap = 2
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, gap, ' ', 0)
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, safe.Line(fmt.Sprint(cell)))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	// Writing to memory cannot fail.
	_ = w.Flush()
	return b.String()
}

// safeLinef formats one line that is safe for a terminal, and ends it.
func safeLinef(format string, args ...any) string {
	return safe.Line(fmt.Sprintf(format, args...)) + "\n"
}

// A paragraph collects lines that are safe for a terminal and have no spaces at their ends.
type paragraph struct{ lines strings.Builder }

func (p *paragraph) linef(format string, args ...any) {
	line := safe.Line(fmt.Sprintf(format, args...))
	p.lines.WriteString(strings.TrimRight(line, " ") + "\n")
}

// String returns the lines, and an empty line after them.
func (p *paragraph) String() string { return p.lines.String() + "\n" }

// shorten cuts a text after so many runes, and marks the cut.
func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// atMost returns the first n items, or all of them if there are fewer.
func atMost[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// describeCall writes an event as predicate(subject, object), with _ for a part that it lacks.
func describeCall(predicate, subject, object string) string {
	part := func(name string) string { return shorten(cmp.Or(name, "_"), 40) }
	return fmt.Sprintf("%s(%s, %s)", predicate, part(subject), part(object))
}
