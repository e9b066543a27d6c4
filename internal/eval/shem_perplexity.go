package eval

import (
	"slices"

	"github.com/tphakala/simd/f64"

	"ensue/internal/model/shem"
	"ensue/schemas"
)

// wholeWindows tiles a document with windows of n events. It drops the events that are left over.
func wholeWindows(d *schemas.Events, n int) [][]shem.Tuple {
	tuples := shem.Tuples(d)
	return slices.Collect(slices.Chunk(tuples[:len(tuples)/n*n], n))
}

// putWords counts the words of a trial's scored events from lo up to hi. The measure itself covers all layers, so
// its perplexity is the geometric mean of the layers' perplexities.
func (j *Judge) putWords(s *Sheet, measure string, t shem.Trial, lo, hi int) {
	words := float64(shem.Slots * (hi - lo))
	nats := make([]float64, len(t.Nats))
	for layer := range nats {
		nats[layer] = f64.Sum(t.Nats[layer][lo:hi])
	}
	s.put(Model, measure, f64.Mean(nats), words)
	for _, e := range t.Written[t.From:][lo:hi] {
		s.put(Frequency, measure, j.shem.Unigram(e), shem.Slots)
	}
	base, compressions := nats[0], nats[1:]
	s.put(Model, measure+"_base", base, words)
	if len(compressions) > 0 {
		s.put(Model, measure+"_compression", f64.Mean(compressions), words)
	}
}

// windowPerplexity scores each window twice: each event from the events before it,
// and as the paper does, with the encoder reading all that is scored.
func (j *Judge) windowPerplexity(s *Sheet, d *schemas.Events) {
	for _, window := range wholeWindows(d, shem.WindowEvents) {
		events := j.shem.Read(window)
		trials := []shem.Trial{{Read: events, Written: events}}
		for n := range events {
			trials = append(trials, shem.Trial{Read: events[:n], Written: events[:n+1], From: n})
		}
		j.try(trials...)
		reconstruction, predictions := trials[0], trials[1:]
		for _, t := range predictions {
			j.putWords(s, "predictive_perplexity", t, 0, 1)
		}
		j.putWords(s, "reconstruction_perplexity", reconstruction, 0, len(events))
	}
}

// MaskedEvent scores the windows in which two events have different frames of one scenario. The later event is kept
// from the encoder. The paper scores all five events, of which the encoder has read four, so the deleted event is
// also scored alone.
func (j *Judge) MaskedEvent(d *schemas.Events) (Sheet, error) {
	var s Sheet
	for _, window := range wholeWindows(d, shem.WindowEvents) {
		masked, ok := j.eventToMask(window)
		if !ok {
			continue
		}
		events := j.shem.Read(window)
		rest := slices.Concat(events[:masked], events[masked+1:])
		trial := j.try(shem.Trial{Read: rest, Written: events})[0]
		j.putWords(&s, "deleted_perplexity", trial, masked, masked+1)
		j.putWords(&s, "sequence_perplexity", trial, 0, len(events))
	}
	return s, nil
}

// eventToMask returns the first event of a window that follows an event with another frame of the same scenario.
func (j *Judge) eventToMask(window []shem.Tuple) (index int, ok bool) {
	for i, t := range window {
		scenario := j.shem.Scenario(t.Frame)
		akin := func(other shem.Tuple) bool {
			return other.Frame != t.Frame && j.shem.Scenario(other.Frame) == scenario
		}
		if scenario >= 0 && slices.ContainsFunc(window[:i], akin) {
			return i, true
		}
	}
	return 0, false
}
