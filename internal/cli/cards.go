package cli

import (
	"cmp"
	"fmt"
	"strings"

	"ensue/internal/safe"
	"ensue/schemas"
)

func modelTable(models []modelEntry) string {
	rows := [][]any{{"MODEL", "IN USE", "PUBLISHED", "RECALL@10", "RIVAL'S", "GAIN (95%)"}}
	for _, m := range models {
		var inUse, recall, rivalRecall, gain string
		if m.InUse {
			inUse = "yes"
		}
		if m.Trial != nil {
			recall = fmt.Sprintf("%.1f%%", 100*m.Trial.Recall)
			rivalRecall = fmt.Sprintf("%.1f%%", 100*m.Trial.RivalRecall)
			gain = describeGain(m.Trial.Gain)
		}
		if m.Trial != nil && m.Trial.Skill != nil {
			recall = fmt.Sprintf("skill %.1f%%", 100*m.Trial.Skill.Model)
			rivalRecall = fmt.Sprintf("skill %.1f%%", 100*m.Trial.Skill.Rival)
		}
		rows = append(rows, []any{m.Model, inUse, cmp.Or(m.Time, m.Source), recall, rivalRecall, gain})
	}
	return table(rows)
}

func (a *app) showCard(m modelEntry) error {
	if a.json {
		return a.printJSON(m)
	}
	return a.print(describeCard(m))
}

func describeCard(m modelEntry) string {
	var b strings.Builder
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&b, "  %-8s %s\n", name, safe.Line(value))
		}
	}
	inUse := ""
	if m.InUse {
		inUse = ", in use"
	}
	b.WriteString(safeLinef("%s  %s, %.1f MB%s", m.Model, m.Source, float64(m.Bytes)/1e6, inUse))
	row("time", m.Time)
	if m.Trial != nil {
		row("trial", describeTrial(m.Trial))
		row("note", m.Trial.Note)
	}
	if m.Card != nil {
		row("licence", m.Licence)
		row("command", m.Command)
		for _, credit := range m.Data {
			row("data", credit)
		}
		for _, s := range m.Scores {
			toFourPlaces := float64(int(s.Value*1e4+0.5)) / 1e4
			row("score", fmt.Sprintf("%s: %.6g", s.Name, toFourPlaces))
		}
	}
	return b.String() + "\n"
}

func describeTrial(t *schemas.Trial) string {
	scores := fmt.Sprintf("recall@10 %.1f%%, against %.1f%% then in use and %.1f%% for frequency",
		100*t.Recall, 100*t.RivalRecall, 100*t.Frequency)
	items := "events"
	if t.Skill != nil {
		scores = fmt.Sprintf("Brier skill %.1f%% over recurrence, against %.1f%% then in use",
			100*t.Skill.Model, 100*t.Skill.Rival)
		items = "outcomes"
	}
	text := fmt.Sprintf("%s, on %d %s of %d documents; it learnt from %d others",
		scores, t.Items, items, t.HeldOut, t.Documents)
	if t.Gain != nil {
		text += "; the 95% interval of its gain is " + describeGain(t.Gain)
	}
	return text
}

// describeGain returns an interval in points of recall or of skill, or "" if a trial has no interval.
func describeGain(gain *schemas.Interval) string {
	if gain == nil {
		return ""
	}
	return fmt.Sprintf("%+.2f to %+.2f points", 100*gain.Low, 100*gain.High)
}
