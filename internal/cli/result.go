package cli

import (
	"fmt"
	"math"
	"strings"

	"ensue/internal/eval"
	"ensue/internal/safe"
)

// A result is the scores of one task, as they are shown. The first figure is the headline.
type result struct {
	task, layer, data, model string
	items                    int
	figures                  []eval.Figure
}

func (a *app) showResult(r result) error {
	if a.json {
		return a.printJSON(r.object())
	}
	return a.print(r.text())
}

// text returns a heading, and then a line for each of the model's measures, with the baselines beside it.
func (r result) text() string {
	width := 18
	for _, f := range r.figures {
		width = max(width, len(f.Measure))
	}
	var b strings.Builder
	b.WriteString(r.heading() + "\n")
	for _, f := range r.figures {
		if f.System != eval.Model {
			continue
		}
		fmt.Fprintf(&b, "  %-*s %8.4f", width, f.Measure, f.Value)
		if f.Interval != nil {
			fmt.Fprintf(&b, " (%.4f to %.4f)", f.Interval[0], f.Interval[1])
		}
		for _, baseline := range r.figures {
			if baseline.System != eval.Model && baseline.Measure == f.Measure {
				fmt.Fprintf(&b, "   %s %.4f", baseline.System, baseline.Value)
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

// heading names the task, its data and the model. A part that is empty leaves no gap.
func (r result) heading() string {
	spaced := fmt.Sprintf("%s %s: %d items, %s %s", r.task, r.layer, r.items, r.data, r.model)
	line := safe.Line(strings.Join(strings.Fields(spaced), " "))
	return strings.Replace(line, " :", ":", 1)
}

// object returns the result for JSON. The model's measures are at the top, and each baseline has an object of its own.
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
		fields[f.Measure] = round(f.Value)
		if f.Interval != nil {
			fields[f.Measure+"_interval"] = []float64{round(f.Interval[0]), round(f.Interval[1])}
		}
	}
	return out
}
