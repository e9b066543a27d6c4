package shem

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
)

// stories lists the frames that a news story can be an instance of. FrameNet's
// own "_scenario" frames will not do: the commonest are as empty as
// Motion_scenario, and none covers an election or a match. After each name come
// frames of the same story that FrameNet does not link to it.
var stories = [][]string{
	{"Crime_scenario", "Legal_rulings", "Imprisonment"},
	{"Hostile_encounter", "Invasion_scenario", "Explosion", "Terrorism"},
	{"Disaster_scenario", "Catastrophe", "Rescuing", "Moving_in_place", "Cause_to_move_in_place"},
	{"Fire_emergency_scenario", "Fire_burning", "Setting_fire"},
	{"Operate_vehicle_scenario", "Impact"},
	{"Competition", "Win_prize", "Finish_game"},
	{"Change_of_leadership", "Appointing"},
	{"Medical_conditions", "Infecting"},
	{"Make_agreement_on_action", "Sign_agreement"},
	{"Research", "Experimentation", "Achieving_first"},
	{"Building"}, {"Change_position_on_a_scale"}, {"Commerce_scenario"}, {"Cycle_of_life_and_death"}, {"Discussion"},
	{"Education_teaching"}, {"Employment_scenario"}, {"Forming_relationships"}, {"Judgment_communication"}, {"Killing"}, {"Law"},
	{"Performing_arts"}, {"Product_development_scenario"}, {"Protest"}, {"Publishing"}, {"Social_event"}, {"Travel"}, {"Weather"},
}

// A Scenario is an abstract frame that stories are instances of.
type Scenario struct {
	Name string `msgpack:"name"`
	// Weight is the log of how much likelier its events are to share a story than by chance.
	Weight float32 `msgpack:"weight"`
	// Share is that of the stories in training.
	Share float32 `msgpack:"share"`
	// Theme is the direction of those stories' words.
	Theme []float32 `msgpack:"theme"`
}

// scenario returns the index of the nearest story above a frame, or -1.
func (o Ontology) scenario(frame string) int {
	level, kinds := []string{frame}, append([]string{"Using", "Inheritance"}, partOf...)
	for range mostSteps + 1 {
		for _, f := range level {
			if i := slices.IndexFunc(stories, func(roots []string) bool { return slices.Contains(roots, f) }); i >= 0 {
				return i
			}
		}
		// Using is too loose a tie to follow twice.
		level, kinds = o.parents(level, kinds...), kinds[len(kinds)-1-len(partOf):]
	}
	return -1
}

// Scenario returns the index of the one that a frame belongs to, or -1.
func (m *Model) Scenario(frame string) int { return m.Frames[m.frameIDs[frame]].Scenario }

// titleWindow is the weight of a title, beside one for the first window of the text.
const titleWindow = 1.5

// lead is the weight of a story's i-th event. News tells its subject first.
func lead(i int) float32 { return 16 / float32(16+i) }

// Weigh sets the weights and shares of the scenarios from some stories.
func (m *Model) Weigh(stories [][]Event) {
	// Each has a count for every scenario, and then one for all events.
	all := len(m.Scenarios)
	singles, pairs := make([]float64, all+1), make([]float64, all+1)
	for _, story := range stories {
		counts := make([]float64, all+1)
		for _, e := range story {
			if s := m.Frames[e.frame].Scenario; s >= 0 {
				counts[s]++
			}
			counts[all]++
		}
		for s, n := range counts {
			singles[s], pairs[s] = singles[s]+n, pairs[s]+n*(n-1)
		}
	}
	for s := range m.Scenarios {
		// The added terms keep a small corpus from ruling a scenario out.
		share := singles[s] / singles[all]
		m.Scenarios[s].Weight = float32(max(0.1, math.Log((pairs[s]+1)/(pairs[all]*share*share+1))))
	}
	sums := slices.Repeat([]float32{1}, all)
	for _, story := range stories {
		f32.Add(sums, sums, m.Topic(story))
	}
	for s, sum := range sums {
		m.Scenarios[s].Share = sum / f32.Sum(sums)
	}
}

// Topic returns how much a story is of each scenario, by its observed frames.
// It sums to one or zero. A window learns to predict this of its whole story,
// which evens out the annotator's mistakes.
func (m *Model) Topic(story []Event) []float32 {
	topic := make([]float32, len(m.Scenarios))
	for i, e := range story {
		if s := m.Frames[e.frame].Scenario; s >= 0 {
			topic[s] += lead(i) * m.Scenarios[s].Weight
		}
	}
	// Squaring favours the main one.
	f32.Mul(topic, topic, topic)
	f32.Scale(topic, topic, 1/max(f32.Sum(topic), 1e-20))
	return topic
}

func (b *batch) topics() nn.Value {
	top := b.codes[len(b.codes)-1]
	return b.topic.Apply(b.g, nn.Join(b.g, b.codes[0].mean, nn.Means(b.g, top.memory, top.lengths)))
}

// scenarios returns the probability of each, given the window of a story's title
// and those that tile it. Topics has a row for each window, and nodes a matrix of such rows for
// each node of the top layer, with its distribution over frames.
func (f *Forecast) scenarios(topics nn.Matrix, nodes []nn.Matrix, first, windows int) []float32 {
	m := f.model
	scores, evidence, total := make([]float32, len(m.Scenarios)), make([]float32, len(m.Scenarios)), float32(0)
	// HAQAE's codes are no frames.
	if topics.Rows == 0 && len(nodes) == 0 {
		return scores
	}
	for w := range windows {
		weight := lead((w - 1) * WindowEvents)
		if w == 0 && len(f.title) == 0 {
			continue
		} else if w == 0 {
			weight = titleWindow
		}
		if total += weight; topics.Rows > 0 {
			f32.AddScaled(scores, weight, topics.Row(first+w))
		}
		for _, node := range nodes {
			for frame, p := range node.Row(first + w) {
				if s := m.Frames[frame].Scenario; s >= 0 {
					evidence[s] += p * weight * WindowEvents / float32(len(nodes))
				}
			}
		}
	}
	for s, scenario := range m.Scenarios {
		// The windows' mean keeps much of the prior, which would favour crime in every story.
		own, prior := math.Log(float64(evidence[s]*scenario.Weight)+0.5), math.Log(float64(scenario.Share))
		if topics.Rows > 0 {
			scores[s] = scores[s]/total + float32(0.5*own-0.4*prior)
		} else {
			scores[s] = float32(2*own + 0.2*prior)
		}
	}
	// The windows may not rule out what the theme is sure of.
	nn.Softmax(scores, scores)
	f32.AddScalar(scores, scores, 0.02)
	f32.Log(scores, scores)
	f32.Add(scores, scores, f.themes)
	nn.Softmax(scores, scores)
	return scores
}
