package infer

import (
	"cmp"
	"slices"

	"ensue/internal/model"
	"ensue/schemas"
)

const (
	mostScenarios = 3
	// leastListed is the probability that a scenario needs to be listed after the likeliest.
	leastListed = 0.1
)

// scenarios lists the likeliest scenarios, or none if the models find none at all.
func (w wording) scenarios() []schemas.Scenario {
	if !slices.ContainsFunc(w.answer.Scenarios, func(s model.Scenario) bool { return s.Chance != 0 }) {
		return nil
	}
	list := make([]schemas.Scenario, len(w.answer.Scenarios))
	for i, s := range w.answer.Scenarios {
		list[i] = schemas.Scenario{Frame: s.Frame, Probability: round(float64(s.Chance))}
	}
	slices.SortStableFunc(list, func(a, b schemas.Scenario) int { return cmp.Compare(b.Probability, a.Probability) })
	n := 1
	for n < min(mostScenarios, len(list)) && list[n].Probability >= leastListed {
		n++
	}
	return list[:n]
}

// scenarioReasons returns a reason if a predicted event and an event of the text belong to the same likely scenario.
func (w wording) scenarioReasons(predicted *schemas.Event) []schemas.Reason {
	if len(w.answer.Scenarios) == 0 || predicted.Negated {
		return nil
	}
	scenario := w.answer.ScenarioOf(predicted.Frame)
	if scenario < 0 || w.answer.Scenarios[scenario].Chance < model.LikelyScenario {
		return nil
	}
	told := slices.IndexFunc(w.document.Events, func(e schemas.Event) bool {
		return w.answer.ScenarioOf(e.Frame) == scenario
	})
	if told < 0 {
		return nil
	}
	frame := w.answer.Scenarios[scenario].Frame
	return []schemas.Reason{{Text: "part of " + frame, Source: schemas.InScenario, Frame: frame, Event: told}}
}
