package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ensue/schemas"
)

// show prints a record of any topic. A type of record that has no form as text is printed as JSON.
func (a *app) show(r schemas.Record) error {
	if a.json {
		return a.printJSON(r)
	}
	var out paragraph
	switch r := r.(type) {
	case *schemas.Document:
		writeHeading(&out, r, r.Title)
		out.linef("  %s", shorten(r.Text, 300))
	case *schemas.Annotation:
		writeHeading(&out, r, r.Title)
		writeAnnotation(&out, r)
	case *schemas.Events:
		writeHeading(&out, r, r.Title)
		writeEvents(&out, r)
	case *schemas.Pairs:
		writeHeading(&out, r, "")
		writePairs(&out, r)
	case *schemas.Prediction:
		writeHeading(&out, r, r.Title)
		writePrediction(&out, r)
	case *schemas.Outlook:
		writeOutlook(&out, r)
	case *schemas.DeadLetter:
		writeHeading(&out, r, "")
		out.linef("  %s failed at offset %d of %s, partition %d: %s", r.Stage, r.Offset, r.Topic, r.Partition, r.Reason)
	default:
		return a.printJSON(r)
	}
	return a.print(out.String())
}

func writeHeading(out *paragraph, r schemas.Record, title string) {
	head := r.Head()
	if title != "" {
		title += "  "
	}
	out.linef("%s[%s]", title, head.ID)
	switch {
	case head.Deleted:
		out.linef("  retracted")
	case head.DuplicateOf != "":
		out.linef("  duplicate of %s", head.DuplicateOf)
	}
	// A prediction says in its own note why its document was set aside.
	_, isPrediction := r.(*schemas.Prediction)
	if head.Skipped != "" && !isPrediction {
		out.linef("  set aside: %s", head.Skipped)
	}
}

// spanText returns the part of a text that a span covers. The span may be reversed, or reach outside the text.
func spanText(text string, s schemas.Span) string {
	end := max(0, min(s.End, len(text)))
	start := max(0, min(s.Start, end))
	return text[start:end]
}

func writeAnnotation(out *paragraph, a *schemas.Annotation) {
	excerpt := func(s schemas.Span) string { return shorten(spanText(a.Text, s), 40) }
	unwritten := a.Predicates
	for _, sentence := range a.Sentences {
		out.linef("  %s", spanText(a.Text, sentence.Span))
		for len(unwritten) > 0 && unwritten[0].Start < sentence.End {
			p := unwritten[0]
			unwritten = unwritten[1:]
			line := strings.TrimSpace(p.Roleset + " " + p.Frame)
			for _, arg := range p.Arguments {
				line += fmt.Sprintf("  [%s %s]", arg.Role, excerpt(arg.Span))
			}
			out.linef("    %s", line)
		}
	}
	for _, e := range a.Entities {
		var mentions []string
		for _, m := range e.Mentions {
			mentions = append(mentions, excerpt(m.Span))
		}
		out.linef("  %-4s %s: %s", e.Type, e.Name, strings.Join(mentions, " | "))
	}
}

func writePairs(out *paragraph, d *schemas.Pairs) {
	for _, p := range d.Pairs {
		out.linef("  %s ⇒ %s  (%s)", p.Cause, p.Effect, p.Connective)
	}
	for _, r := range d.Rules {
		out.linef("  %s ⇒ %s  (%s)", r.Cause, r.Effect, r.Origin)
	}
}

func writePrediction(out *paragraph, p *schemas.Prediction) {
	if p.Note != "" {
		out.linef("  %s", p.Note)
	}
	for i, s := range p.Scenarios {
		writeExpectation(out, "story", i, schemas.Expectation{Text: s.Frame, Probability: s.Probability})
	}
	writeExpectations(out, "next", p.Next)
	for i, m := range p.Missing {
		where := "near the end"
		if m.Before != "" {
			where = fmt.Sprintf(`before "%s"`, m.Before)
		}
		writeExpectation(out, "missing", i, m.Expectation, where)
	}
	writeExpectations(out, "rollout", p.Rollout)
	writeExpectations(out, "ranked", p.Candidates)
	if len(p.Observed) > 0 {
		bySurprise := func(a, b schemas.Observation) int { return cmp.Compare(a.Surprise, b.Surprise) }
		most := slices.MaxFunc(p.Observed, bySurprise)
		out.linef(`  most surprising: "%s" (%.1f bits)`, most.Text, most.Surprise)
	}
}

func writeExpectations(out *paragraph, list string, expectations []schemas.Expectation) {
	for i, e := range expectations {
		writeExpectation(out, list, i, e)
	}
}

// writeExpectation writes a row of a list. Only row zero shows the list's name.
func writeExpectation(out *paragraph, list string, row int, e schemas.Expectation, notes ...string) {
	if row > 0 {
		list = ""
	}
	if len(e.Because) > 0 {
		notes = append(notes, "because: "+describeReason(e.Because[0]))
	}
	out.linef("  %-7s %4.1f%%  %-46s %s", list, 100*e.Probability, e.Text, strings.Join(notes, "; "))
}

func describeReason(r schemas.Reason) string {
	switch r.Source {
	case schemas.InScenario:
		return r.Text
	case schemas.Declared:
		return r.Text + " (declared)"
	}
	return fmt.Sprintf("%s (%d sentences)", r.Text, r.Support)
}
