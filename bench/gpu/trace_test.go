package main

import (
	"slices"
	"testing"

	"ensue/internal/nn"
)

// A witness keeps what a replay returns to the host.
type witness struct {
	nn.Device
	got []float32
}

func (w *witness) Fetch(x nn.Value) nn.Matrix {
	w.got = append(w.got, x.Data...)
	return x.Matrix
}

func TestAReplayDoesTheWorkThatWasRecorded(t *testing.T) {
	docs := documents([]string{"../../examples"}, 3)
	for _, trace := range []*trace{recordEncoder(docs), recordEventModel(docs)} {
		var want []float32
		for _, s := range trace.Steps {
			if s.Op == "fetch" {
				want = append(want, s.Want...)
			}
		}
		w := &witness{Device: nn.NewGraph(nn.CPU{}).Device()}
		trace.replay(w)
		if len(want) == 0 || !slices.Equal(w.got, want) {
			t.Errorf("the %s gave %d numbers, and its replay %d different numbers", trace.Name, len(want), len(w.got))
		}
	}
}
