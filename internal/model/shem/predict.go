package shem

import (
	"math"
	"slices"

	"ensue/internal/nn"
	"ensue/internal/nn/device"
)

// A Request asks one kind of question: about Trials, a Forecast or Arguments.
type Request struct {
	Trials    []Trial
	Forecast  *Forecast
	Arguments []*Arguments
}

// cost is the request's share of a graph's batch, in words.
func (r *Request) cost() int {
	windows := len(r.Trials) + len(r.Arguments)
	if r.Forecast != nil {
		windows += 1 + len(r.Forecast.events)/2
	}
	return windows * WindowEvents * Slots
}

// Network is the model as a device runs it.
func (m *Model) Network() device.Network[*Request] {
	return device.Network[*Request]{Probe: device.Probe{Name: m.Name, Limit: device.ModelLimit, Scores: m.probe}, Run: m.Predict, Cost: (*Request).cost}
}

// Predict answers requests. No frame is observed. On the processor, an answer
// does not depend on the others. If the device fails, the call can be made again.
func (m *Model) Predict(g *nn.Graph, requests ...*Request) {
	for len(requests) > 0 {
		var trials []*Trial
		var forecasts []*Forecast
		var arguments []*Arguments
		for cost := 0; len(requests) > 0 && cost < g.Batch; requests = requests[1:] {
			r := requests[0]
			for i := range r.Trials {
				trials = append(trials, &r.Trials[i])
			}
			arguments = append(arguments, r.Arguments...)
			if cost += r.cost(); r.Forecast != nil {
				forecasts = append(forecasts, r.Forecast)
			}
		}
		fresh := func() *batch {
			g.Reset()
			return &batch{Model: m, g: g}
		}
		// A word's scores are wide, so few trials are taken at a time.
		for some := range slices.Chunk(trials, max(8, g.Batch/(WindowEvents*Slots))) {
			fresh().try(some)
		}
		if len(forecasts) > 0 {
			fresh().forecast(forecasts)
			fresh().classify(forecasts)
		}
		if len(arguments) > 0 {
			fresh().fill(arguments)
		}
	}
}

// A Trial asks how likely the decoders are to write some events.
type Trial struct {
	// Read is what the encoder is given, which is at most a window. Written is not empty.
	Read, Written []Event
	// From is the first written event to score.
	From int
	// Predict sets Nats to each layer's negative log-likelihood of each scored event.
	Nats [][]float64
}

func (b *batch) try(trials []*Trial) {
	var windows [][]Event
	var scripts []script
	for i, t := range trials {
		windows, scripts, t.Nats = append(windows, t.Read), append(scripts, script{i, t.Written, Slots * t.From, Slots * len(t.Written)}), nil
	}
	b.encode(windows, len(b.layers))
	for level := range b.layers {
		b.g.Scope(func() {
			d := b.decode(level, scripts)
			cells := make([]nn.Cell, len(d.words))
			for row, word := range d.words {
				cells[row] = nn.Cell{Row: int32(row), Col: word}
			}
			chances := nn.Normalize(b.g, b.scores(d)).Chances(b.g, cells)
			b.g.Wait()
			for _, t := range trials {
				nats := make([]float64, len(t.Written)-t.From)
				for at, p := range chances[:Slots*len(nats)] {
					nats[at/Slots] -= math.Log(float64(p))
				}
				t.Nats, chances = append(t.Nats, nats), chances[Slots*len(nats):]
			}
		})
	}
}

// Unigram returns the negative log-likelihood of an event by the frequencies of its words.
func (m *Model) Unigram(e Event) (nats float64) {
	for _, word := range e.words {
		nats -= math.Log(float64(m.count(word)) / float64(m.slots))
	}
	return nats
}

// probe returns the base layer's scores on a sample, and those of the layers above
// from the same frames, so that no score depends on a choice that a close call could turn.
func (m *Model) probe(g *nn.Graph) (scores []nn.Matrix) {
	events := make([]Event, WindowEvents)
	for at := range WindowEvents * Slots {
		events[at/Slots].words[at%Slots] = int32(firstWord + 7*at%len(m.Words))
	}
	b := &batch{Model: m, g: g, unguided: true}
	b.encode([][]Event{events, events[:2]}, len(m.layers))
	if scores = append(scores, g.Fetch(b.codes[0].mean)); m.Config.Codes == 0 {
		for level := range m.layers {
			d := b.decode(level, []script{{0, events, 0, 9}, {1, events, 8, 20}})
			scores = append(scores, g.Fetch(d.vectors), g.Fetch(b.scores(d)))
		}
	}
	g.Wait()
	return scores
}
