package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"ensue/internal/safe"
	"ensue/schemas"
)

// show prints a record of any topic.
func (a *app) show(r schemas.Record) error {
	if a.json {
		return a.printJSON(r)
	}
	var b strings.Builder
	linef := printerTo(&b)
	heading := func(title string) {
		if title != "" {
			title += "  "
		}
		if linef("%s[%s]", title, r.Head().ID); r.Head().Deleted {
			linef("  retracted")
		} else if original := r.Head().DuplicateOf; original != "" {
			linef("  duplicate of %s", original)
		}
		if _, noted := r.(*schemas.Prediction); r.Head().Skipped != "" && !noted {
			linef("  set aside: %s", r.Head().Skipped)
		}
	}
	switch r := r.(type) {
	case *schemas.Document:
		heading(r.Title)
		linef("  %s", shorten(r.Text, 300))
	case *schemas.Annotation:
		heading(r.Title)
		writeAnnotation(linef, r)
	case *schemas.Events:
		heading(r.Title)
		writeEvents(linef, r)
	case *schemas.Pairs:
		heading("")
		for _, p := range r.Pairs {
			linef("  %s ⇒ %s  (%s)", p.Cause, p.Effect, p.Connective)
		}
		for _, d := range r.Rules {
			linef("  %s ⇒ %s  (%s)", d.Cause, d.Effect, d.Origin)
		}
	case *schemas.Prediction:
		heading(r.Title)
		writePrediction(linef, r)
	case *schemas.DeadLetter:
		heading("")
		linef("  %s failed at offset %d of %s, partition %d: %s", r.Stage, r.Offset, r.Topic, r.Partition, r.Reason)
	default:
		return a.printJSON(r)
	}
	return a.print(b.String() + "\n")
}

func printEach[T any](a *app, items []T) (err error) {
	for i := 0; i < len(items) && err == nil; i++ {
		err = a.printJSON(items[i])
	}
	return err
}

// table lines up the cells of some rows.
func table(rows [][]any) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, safe.Line(fmt.Sprint(cell)))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush()
	return b.String()
}

type printer = func(format string, args ...any)

func printerTo(b *strings.Builder) printer {
	return func(format string, args ...any) {
		b.WriteString(strings.TrimRight(safe.Line(fmt.Sprintf(format, args...)), " ") + "\n")
	}
}

// printLines prints what f writes, and an empty line.
func (a *app) printLines(f func(linef printer)) error {
	var b strings.Builder
	f(printerTo(&b))
	return a.print(b.String() + "\n")
}

func blank(name string) string { return cmp.Or(name, "_") }

func shorten(s string, most int) string {
	if runes := []rune(s); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return s
}

func writeAnnotation(linef printer, a *schemas.Annotation) {
	quote := func(s schemas.Span) string {
		return a.Text[max(0, min(s.Start, s.End, len(a.Text))):max(0, min(s.End, len(a.Text)))]
	}
	predicates := a.Predicates
	for _, s := range a.Sentences {
		linef("  %s", quote(s.Span))
		for ; len(predicates) > 0 && predicates[0].Start < s.End; predicates = predicates[1:] {
			p := predicates[0]
			line := strings.TrimSpace(p.Roleset + " " + p.Frame)
			for _, arg := range p.Arguments {
				line += fmt.Sprintf("  [%s %s]", arg.Role, shorten(quote(arg.Span), 40))
			}
			linef("    %s", line)
		}
	}
	for _, e := range a.Entities {
		var mentions []string
		for _, m := range e.Mentions {
			mentions = append(mentions, shorten(quote(m.Span), 40))
		}
		linef("  %-4s %s: %s", e.Type, e.Name, strings.Join(mentions, " | "))
	}
}

func writeEvents(linef printer, d *schemas.Events) {
	for i, e := range d.Events {
		linef("  %3d  %-48s %-8s  %s(%s, %s)", i, e.FES, e.Modality, e.Lemma, shorten(blank(e.Subject.Name), 40), shorten(blank(e.Object.Name), 40))
	}
	for _, l := range d.Links {
		linef("       %d ⇒ %d  (%s)", l.Cause, l.Effect, l.Connective)
	}
}

func why(r schemas.Reason) string {
	switch r.Source {
	case schemas.InScenario:
		return r.Text
	case schemas.Declared:
		return r.Text + " (declared)"
	}
	return fmt.Sprintf("%s (%d sentences)", r.Text, r.Support)
}

// writeExpectation writes the ith row of a list.
func writeExpectation(linef printer, list string, i int, e schemas.Expectation, notes ...string) {
	if i > 0 {
		list = ""
	}
	if len(e.Because) > 0 {
		notes = append(notes, "because: "+why(e.Because[0]))
	}
	linef("  %-7s %4.1f%%  %-46s %s", list, 100*e.Probability, e.Text, strings.Join(notes, "; "))
}

func writePrediction(linef printer, p *schemas.Prediction) {
	if p.Note != "" {
		linef("  %s", p.Note)
	}
	row := func(list string, i int, e schemas.Expectation, notes ...string) {
		writeExpectation(linef, list, i, e, notes...)
	}
	for i, s := range p.Scenarios {
		row("story", i, schemas.Expectation{Text: s.Frame, Probability: s.Probability})
	}
	for i, e := range p.Next {
		row("next", i, e)
	}
	for i, m := range p.Missing {
		where := "near the end"
		if m.Before != "" {
			where = fmt.Sprintf(`before "%s"`, m.Before)
		}
		row("missing", i, m.Expectation, where)
	}
	for i, e := range p.Rollout {
		row("rollout", i, e)
	}
	for i, e := range p.Candidates {
		row("ranked", i, e)
	}
	if len(p.Observed) > 0 {
		most := slices.MaxFunc(p.Observed, func(a, b schemas.Observation) int { return cmp.Compare(a.Surprise, b.Surprise) })
		linef(`  most surprising: "%s" (%.1f bits)`, most.Text, most.Surprise)
	}
}
