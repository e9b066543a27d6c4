package eval

import (
	"ensue/internal/eval/gold"
	"ensue/internal/eval/layers"
	"ensue/internal/model/annotator"
	"ensue/internal/nn/device"
)

// Lookup is the baseline of the annotator's layers.
const Lookup = "lookup"

// A Layer is the scores of one layer of the annotator.
type Layer struct {
	Name string
	// Data names the gold corpus, and Items counts what was scored in it.
	Data    string
	Items   int
	Figures []Figure
}

// Annotator scores each layer of an annotator, on a device, against one split of a folder of gold corpora.
// With an error it also returns the layers that could be scored.
func Annotator(m *annotator.Model, where, folder, split string, progress func(done, all int)) ([]Layer, error) {
	queue, err := device.NewQueue(where, m.Network())
	if err != nil {
		return nil, err
	}
	results, err := layers.Annotator(queue, &gold.Dir{Path: folder}, split, progress)
	var scored []Layer
	for _, r := range results {
		figures := append(layerFigures(Model, r.Model), layerFigures(Lookup, r.Baseline)...)
		scored = append(scored, Layer{Name: r.Name, Data: r.Data, Items: r.Items, Figures: figures})
	}
	return scored, err
}

func layerFigures(system string, measures []layers.Measure) []Figure {
	var figures []Figure
	for _, m := range measures {
		figures = append(figures, Figure{System: system, Measure: m.Name, Value: m.Value})
	}
	return figures
}
