package shem

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// scenarioRoots lists the frames that a news story can be an instance of. FrameNet's
// own "_scenario" frames will not do: the commonest are as empty as Motion_scenario,
// and none covers an election or a match. The first frame of a row names the scenario.
// After it come frames of the same story that FrameNet does not link to it.
var scenarioRoots = [][]string{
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
	{"Building"},
	{"Change_position_on_a_scale"},
	{"Commerce_scenario"},
	{"Cycle_of_life_and_death"},
	{"Discussion"},
	{"Education_teaching"},
	{"Employment_scenario"},
	{"Forming_relationships"},
	{"Judgment_communication"},
	{"Killing"},
	{"Law"},
	{"Performing_arts"},
	{"Product_development_scenario"},
	{"Protest"},
	{"Publishing"},
	{"Social_event"},
	{"Travel"},
	{"Weather"},
}

// A Scenario is an abstract frame that stories are instances of.
type Scenario struct {
	Name string `msgpack:"name"`
	// Weight is the log of how much likelier the scenario's events are to share a story than by chance.
	Weight float32 `msgpack:"weight"`
	// Share is the scenario's share of the stories in training.
	Share float32 `msgpack:"share"`
	// Theme is the direction of the words of those stories.
	Theme []float32 `msgpack:"theme"`
}

// A climb from a frame to its scenario follows these kinds of relation. Using is
// too loose a tie to follow twice, so only the first step may take it.
var (
	laterStepKinds = slices.Concat([]string{"Inheritance"}, partKinds)
	firstStepKinds = slices.Concat([]string{"Using"}, laterStepKinds)
)

// scenarioOf returns the index of the nearest scenario at or above a frame, or noScenario.
func (o Ontology) scenarioOf(frame string) int {
	reached := []string{frame}
	kinds := firstStepKinds
	for range mostSteps + 1 {
		for _, name := range reached {
			for scenario, roots := range scenarioRoots {
				if slices.Contains(roots, name) {
					return scenario
				}
			}
		}
		reached = o.parents(reached, kinds)
		kinds = laterStepKinds
	}
	return noScenario
}

// Scenario returns the index of the scenario that a frame belongs to, or -1.
func (m *Model) Scenario(frame string) int { return m.Frames[m.frameIDs[frame]].Scenario }

// leadWeight returns the weight of a story's i-th event. It falls with i, because news tells its subject first.
func leadWeight(i int) float32 { return 16 / float32(16+i) }

// Weigh sets the weights and shares of the scenarios from some stories.
func (m *Model) Weigh(stories [][]Event) {
	// The shares come from the stories' topics, which need the weights.
	m.setWeights(stories)
	m.setShares(stories)
}

// A cooccurrence counts some events, and the ordered pairs of them that share a story.
type cooccurrence struct{ events, pairs float64 }

// addStory counts a story that has n of the events.
func (c *cooccurrence) addStory(n float64) {
	c.events += n
	c.pairs += n * (n - 1)
}

func (m *Model) setWeights(stories [][]Event) {
	var all cooccurrence
	byScenario := make([]cooccurrence, len(m.Scenarios))
	counts := make([]float64, len(m.Scenarios))
	for _, story := range stories {
		clear(counts)
		for _, e := range story {
			if s := m.Frames[e.frame].Scenario; s != noScenario {
				counts[s]++
			}
		}
		for s, n := range counts {
			byScenario[s].addStory(n)
		}
		all.addStory(float64(len(story)))
	}

	// The least weight, and the 1 added to each side of the lift, keep a small corpus from ruling a scenario out.
	const leastWeight = 0.1
	for s, own := range byScenario {
		share := own.events / all.events
		lift := (own.pairs + 1) / (all.pairs*share*share + 1)
		m.Scenarios[s].Weight = float32(max(leastWeight, math.Log(lift)))
	}
}

func (m *Model) setShares(stories [][]Event) {
	// Each scenario starts with one story, so that no share is zero.
	sums := slices.Repeat([]float32{1}, len(m.Scenarios))
	for _, story := range stories {
		f32.Add(sums, sums, m.Topic(story))
	}
	total := f32.Sum(sums)
	for s, sum := range sums {
		m.Scenarios[s].Share = sum / total
	}
}

// leastDivisor keeps a sum of zero from being divided by.
const leastDivisor = 1e-20

// Topic returns how much a story is of each scenario, by its observed frames. The topic
// sums to one, or to zero if no frame has a scenario. A window learns to predict the
// topic of its whole story, which evens out the annotator's mistakes.
func (m *Model) Topic(story []Event) []float32 {
	topic := make([]float32, len(m.Scenarios))
	for i, e := range story {
		if s := m.Frames[e.frame].Scenario; s != noScenario {
			topic[s] += leadWeight(i) * m.Scenarios[s].Weight
		}
	}
	// Squaring favours the main scenario.
	f32.Mul(topic, topic, topic)
	f32.Scale(topic, topic, 1/max(f32.Sum(topic), leastDivisor))
	return topic
}
