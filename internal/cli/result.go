package cli

import (
	"fmt"
	"math"
	"strings"

	"ensue/internal/eval"
	"ensue/internal/safe"
)

// A result is the scores of one task. The first is the headline.
type result struct {
	task, layer, data, model string
	items                    int
	figures                  []eval.Figure
}

func (a *app) showResult(r result) error {
	if a.json {
		return a.printJSON(r.object())
	}
	text := safe.Line(strings.Join(strings.Fields(fmt.Sprintf("%s %s: %d items, %s %s", r.task, r.layer, r.items, r.data, r.model)), " ")) + "\n"
	width := 18
	for _, f := range r.figures {
		width = max(width, len(f.Measure))
	}
	for _, f := range r.figures {
		if f.System != eval.Model {
			continue
		}
		if text += fmt.Sprintf("  %-*s %8.4f", width, f.Measure, f.Value); f.Interval != nil {
			text += fmt.Sprintf(" (%.4f to %.4f)", f.Interval[0], f.Interval[1])
		}
		for _, b := range r.figures {
			if b.System != eval.Model && b.Measure == f.Measure {
				text += fmt.Sprintf("   %s %.4f", b.System, b.Value)
			}
		}
		text += "\n"
	}
	return a.print(strings.Replace(text, " :", ":", 1))
}

func (r result) object() map[string]any {
	round := func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	baselines := map[string]map[string]any{}
	out := map[string]any{"task": r.task, "model": r.model, "items": r.items, "baselines": baselines}
	if r.layer != "" {
		out["layer"] = r.layer
	}
	if r.data != "" {
		out["data"] = r.data
	}
	for _, f := range r.figures {
		fields := out
		if f.System != eval.Model {
			if baselines[f.System] == nil {
				baselines[f.System] = map[string]any{}
			}
			fields = baselines[f.System]
		}
		if fields[f.Measure] = round(f.Value); f.Interval != nil {
			fields[f.Measure+"_interval"] = []float64{round(f.Interval[0]), round(f.Interval[1])}
		}
	}
	return out
}
