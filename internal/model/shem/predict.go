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

// cost returns the request's share of a graph's batch, in words.
func (r *Request) cost() int {
	windows := len(r.Trials) + len(r.Arguments)
	if r.Forecast != nil {
		windows += 1 + len(r.Forecast.events)/2
	}
	return windows * windowWords
}

// Network returns the model as a device runs it.
func (m *Model) Network() device.Network[*Request] {
	return device.Network[*Request]{
		Probe: device.Probe{Name: m.Name, Limit: device.ModelLimit, Scores: m.probe},
		Run:   m.Predict,
		Cost:  (*Request).cost,
	}
}

// Predict answers requests. No frame is observed. On the processor, the answer to a request
// does not depend on the other requests. If the device fails, the call can be made again.
func (m *Model) Predict(g *nn.Graph, requests ...*Request) {
	for len(requests) > 0 {
		n := batchLength(requests, g.Batch)
		m.predictBatch(g, requests[:n])
		requests = requests[n:]
	}
}

// batchLength returns how many of the first requests it takes to fill a batch of some size.
func batchLength(requests []*Request, size int) (n int) {
	for cost := 0; n < len(requests) && cost < size; n++ {
		cost += requests[n].cost()
	}
	return n
}

// predictBatch gathers the questions of some requests by kind, and answers each kind in its own passes.
func (m *Model) predictBatch(g *nn.Graph, requests []*Request) {
	var trials []*Trial
	var forecasts []*Forecast
	var arguments []*Arguments
	for _, r := range requests {
		for i := range r.Trials {
			trials = append(trials, &r.Trials[i])
		}
		if r.Forecast != nil {
			forecasts = append(forecasts, r.Forecast)
		}
		arguments = append(arguments, r.Arguments...)
	}

	newPass := func() *batch {
		g.Reset()
		return &batch{Model: m, g: g}
	}
	// The scores of a word are as wide as the vocabulary, so a pass takes few trials.
	trialsPerPass := max(8, g.Batch/windowWords)
	for some := range slices.Chunk(trials, trialsPerPass) {
		newPass().scoreTrials(some)
	}
	if len(forecasts) > 0 {
		newPass().forecastLemmas(forecasts)
		newPass().forecastScenarios(forecasts)
	}
	if len(arguments) > 0 {
		newPass().fillArguments(arguments)
	}
}

// A Trial asks how likely the decoders are to write some events.
type Trial struct {
	// Read is what the encoder is given, which is at most a window.
	Read []Event
	// Written is what the decoders write. It must not be empty.
	Written []Event
	// From is the first written event to score.
	From int
	// Predict sets Nats to each layer's negative log-likelihood of each scored event.
	Nats [][]float64
}

// scoreTrials sets Nats in each trial.
func (b *batch) scoreTrials(trials []*Trial) {
	var windows [][]Event
	var scripts []script
	for i, t := range trials {
		windows = append(windows, t.Read)
		scripts = append(scripts, script{
			window: i,
			events: t.Written,
			first:  Slots * t.From,
			end:    Slots * len(t.Written),
		})
		// A call that failed may have left some answers.
		t.Nats = nil
	}
	b.encode(windows, len(b.layers))
	for level := range b.layers {
		b.g.Scope(func() {
			chances := b.wordChances(b.decode(level, scripts))
			for _, t := range trials {
				words := Slots * (len(t.Written) - t.From)
				t.Nats = append(t.Nats, eventNats(chances[:words]))
				chances = chances[words:]
			}
		})
	}
}

// wordChances waits for the device, and returns the probability of the script's word in each row of a draft.
func (b *batch) wordChances(d draft) []float32 {
	cells := make([]nn.Cell, len(d.words))
	for row, word := range d.words {
		cells[row] = nn.Cell{Row: int32(row), Col: word}
	}
	chances := nn.Normalize(b.g, b.wordScores(d)).Chances(b.g, cells)
	b.g.Wait()
	return chances
}

// eventNats returns the negative log-likelihood of each of some events, given the probabilities of their words.
func eventNats(chances []float32) []float64 {
	nats := make([]float64, len(chances)/Slots)
	for at, chance := range chances {
		nats[at/Slots] -= math.Log(float64(chance))
	}
	return nats
}

// Unigram returns the negative log-likelihood of an event by the frequencies of its words.
func (m *Model) Unigram(e Event) (nats float64) {
	for _, word := range e.words {
		nats -= math.Log(float64(m.count(word)) / float64(m.totalCount))
	}
	return nats
}

// probe returns each layer's scores on a sample, so that two devices can be compared. No score
// may depend on a choice that a close call could turn. So the compression layers
// are not guided, and HAQAE, which must choose codes, gives only its encoder's mean.
func (m *Model) probe(g *nn.Graph) (scores []nn.Matrix) {
	events := make([]Event, WindowEvents)
	for at := range windowWords {
		// The stride only spreads the sample over the vocabulary.
		events[at/Slots].words[at%Slots] = int32(firstWord + 7*at%len(m.Words))
	}
	b := &batch{Model: m, g: g, unguided: true}
	b.encode([][]Event{events, events[:2]}, len(m.layers))
	scores = append(scores, g.Fetch(b.encodings[baseLevel].mean))
	if m.Config.Codes == 0 {
		scripts := []script{
			{window: 0, events: events, first: 0, end: 2*Slots + 1},
			{window: 1, events: events, first: 2 * Slots, end: windowWords},
		}
		for level := range m.layers {
			d := b.decode(level, scripts)
			scores = append(scores, g.Fetch(d.vectors), g.Fetch(b.wordScores(d)))
		}
	}
	g.Wait()
	return scores
}
