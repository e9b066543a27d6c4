package eval

import (
	"slices"

	"github.com/tphakala/simd/f64"

	"ensue/internal/model/shem"
	"ensue/schemas"
)

// wholeWindows returns those of n events that tile a document.
func wholeWindows(d *schemas.Events, n int) [][]shem.Tuple {
	tuples := shem.Tuples(d)
	return slices.Collect(slices.Chunk(tuples[:len(tuples)/n*n], n))
}

func (j *Judge) try(trials ...shem.Trial) []shem.Trial {
	j.queues.Windows.Do(&shem.Request{Trials: trials})
	return trials
}

// putWords counts the words of a trial's scored events from lo up to hi. The
// measure itself is of all layers, whose perplexity is the geometric mean of theirs.
func (j *Judge) putWords(s *Sheet, measure string, t shem.Trial, lo, hi int) {
	nats, words := make([]float64, len(t.Nats)), float64(shem.Slots*(hi-lo))
	for layer := range nats {
		nats[layer] = f64.Sum(t.Nats[layer][lo:hi])
	}
	s.put(Model, measure, f64.Mean(nats), words)
	for _, e := range t.Written[t.From:][lo:hi] {
		s.put(Frequency, measure, j.Scored.SHEM.Unigram(e), shem.Slots)
	}
	if s.put(Model, measure+"_base", nats[0], words); len(nats) > 1 {
		s.put(Model, measure+"_compression", f64.Mean(nats[1:]), words)
	}
}

// windowPerplexity scores each window twice: event by event from those before,
// and as the paper does, with the encoder reading all that is scored.
func (j *Judge) windowPerplexity(s *Sheet, d *schemas.Events) {
	for _, window := range wholeWindows(d, shem.WindowEvents) {
		events := j.Scored.SHEM.Read(window)
		trials := []shem.Trial{{Read: events, Written: events}}
		for n := range events {
			trials = append(trials, shem.Trial{Read: events[:n], Written: events[:n+1], From: n})
		}
		for _, t := range j.try(trials...)[1:] {
			j.putWords(s, "predictive_perplexity", t, 0, 1)
		}
		j.putWords(s, "reconstruction_perplexity", trials[0], 0, len(events))
	}
}

// MaskedEvent scores the windows in which two events have different frames of one
// scenario. The later is kept from the encoder. The paper scores all five events,
// of which the encoder has read four, so the deleted one is also scored alone.
func (j *Judge) MaskedEvent(d *schemas.Events) (s Sheet, err error) {
	m := j.Scored.SHEM
	for _, window := range wholeWindows(d, shem.WindowEvents) {
		for at, t := range window {
			akin := func(o shem.Tuple) bool { return o.Frame != t.Frame && m.Scenario(o.Frame) == m.Scenario(t.Frame) }
			if m.Scenario(t.Frame) >= 0 && slices.ContainsFunc(window[:at], akin) {
				events := m.Read(window)
				trial := j.try(shem.Trial{Read: slices.Concat(events[:at], events[at+1:]), Written: events})[0]
				j.putWords(&s, "deleted_perplexity", trial, at, at+1)
				j.putWords(&s, "sequence_perplexity", trial, 0, len(events))
				break
			}
		}
	}
	return s, nil
}
