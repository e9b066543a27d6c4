package shem

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
)

// mostTiles is how many windows of a document are read for its scenario, which is told at its start.
const mostTiles = 16

// titleWindowWeight is the weight of a title's window. The first window of the text has a weight of 1.
const titleWindowWeight = 1.5

// topicScores returns, for each window, the score of each scenario for the story that the window is from.
func (b *batch) topicScores() nn.Value {
	top := b.encodings[len(b.encodings)-1]
	topMean := nn.Means(b.g, top.memory, top.lengths)
	return b.topic.Apply(b.g, nn.Join(b.g, b.encodings[baseLevel].mean, topMean))
}

// windowEvidence is what some windows say of their stories' scenarios. Each matrix has a row for each window.
type windowEvidence struct {
	// topics has the topic head's scores. It is empty in a plain model.
	topics nn.Matrix
	// nodes has the distribution over frames of each node of the top layer.
	// It is empty in HAQAE, whose codes are not frames.
	nodes []nn.Matrix
}

func (e windowEvidence) hasTopics() bool { return e.topics.Rows > 0 }

// forecastScenarios sets Scenarios in each forecast, from its title and from windows that tile its document.
func (b *batch) forecastScenarios(forecasts []*Forecast) {
	var windows [][]Event
	// The windows of forecast i lie from bounds[i] up to bounds[i+1].
	bounds := []int{0}
	for _, f := range forecasts {
		opening := f.events[:min(len(f.events), mostTiles*WindowEvents)]
		windows = append(windows, f.title)
		windows = slices.AppendSeq(windows, slices.Chunk(opening, WindowEvents))
		bounds = append(bounds, len(windows))
	}
	b.encode(windows, len(b.layers))

	var evidence windowEvidence
	if !b.Config.Plain {
		evidence.topics = b.g.Fetch(b.topicScores())
	}
	evidence.nodes = b.fetchChoices(b.encodings[len(b.encodings)-1])
	for i, f := range forecasts {
		f.Scenarios = f.scenarioChances(evidence, bounds[i], bounds[i+1])
	}
}

// scenarioChances returns the probability of each scenario, or zeros if the model gives no evidence.
// The forecast's windows are the rows from first up to end, and the first is its title's window.
func (f *Forecast) scenarioChances(evidence windowEvidence, first, end int) []float32 {
	if !evidence.hasTopics() && len(evidence.nodes) == 0 {
		return make([]float32, len(f.model.Scenarios))
	}
	scores := f.windowScores(evidence, first, end)

	// The floor keeps the windows from ruling out what the theme is sure of.
	const floor = 0.02
	nn.Softmax(scores, scores)
	f32.AddScalar(scores, scores, floor)
	f32.Log(scores, scores)
	f32.Add(scores, scores, f.themeScores)
	nn.Softmax(scores, scores)
	return scores
}

// windowScores returns the score that the forecast's windows give each scenario, by their topics and their frames.
func (f *Forecast) windowScores(evidence windowEvidence, first, end int) []float32 {
	m := f.model
	scores := make([]float32, len(m.Scenarios))
	// events has about how many of the story's events are of each scenario, weighted by their windows.
	events := make([]float32, len(m.Scenarios))
	var totalWeight float32
	for row := first; row < end; row++ {
		weight := f.windowWeight(row - first)
		if weight == 0 {
			continue
		}
		totalWeight += weight
		if evidence.hasTopics() {
			f32.AddScaled(scores, weight, evidence.topics.Row(row))
		}
		for _, node := range evidence.nodes {
			for frame, chance := range node.Row(row) {
				if s := m.Frames[frame].Scenario; s != noScenario {
					events[s] += chance * weight * WindowEvents / float32(len(evidence.nodes))
				}
			}
		}
	}

	for s, scenario := range m.Scenarios {
		byFrames := math.Log(float64(events[s]*scenario.Weight) + 0.5)
		prior := math.Log(float64(scenario.Share))
		if evidence.hasTopics() {
			// The windows' mean keeps much of the prior, which would favour crime in every story.
			scores[s] = scores[s]/totalWeight + float32(0.5*byFrames-0.4*prior)
		} else {
			scores[s] = float32(2*byFrames + 0.2*prior)
		}
	}
	return scores
}

// windowWeight returns the weight of one of the forecast's windows. Window 0 is the title's, and may be empty.
func (f *Forecast) windowWeight(window int) float32 {
	switch {
	case window > 0:
		return leadWeight((window - 1) * WindowEvents)
	case len(f.title) > 0:
		return titleWindowWeight
	}
	return 0
}
