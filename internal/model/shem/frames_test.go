package shem

import (
	"slices"
	"testing"
)

func TestRelationsChooseTheParents(t *testing.T) {
	o := Ontology{
		"Arrest": {
			{Kind: "Inheritance", Child: "Arrest", Parent: "Intentionally_affect"},
			{Kind: "Subframe", Child: "Arrest", Parent: "Criminal_process"},
		},
		"Criminal_process": {{Kind: "Subframe", Child: "Criminal_process", Parent: "Crime_scenario"}},
		// FrameNet has cycles.
		"Waking": {{Kind: "Subframe", Child: "Waking", Parent: "Waking"}},
	}
	parentsOfArrest := map[string][]string{
		"inheritance": {"Intentionally_affect"},
		"Precedes":    nil,
		Grouping:      {"Intentionally_affect", "Criminal_process"},
		ScenarioOnly:  {"Crime_scenario"},
	}
	for relation, want := range parentsOfArrest {
		t.Run(relation, func(t *testing.T) {
			frames, scenarios, err := o.Frames([]string{"Arrest", "Waking"}, relation)
			if err != nil {
				t.Fatal(err)
			}
			// The observed frames follow NoFrame.
			arrest, waking := frames[1], frames[2]

			var got []string
			for _, parent := range arrest.Parents {
				got = append(got, frames[parent].Name)
			}
			if !slices.Equal(got, want) {
				t.Errorf("Arrest has the parents %v, want %v", got, want)
			}
			if name := scenarios[arrest.Scenario].Name; name != "Crime_scenario" {
				t.Errorf("Arrest belongs to %s, want Crime_scenario", name)
			}
			if waking.Scenario != noScenario {
				t.Errorf("Waking belongs to %s, want no scenario", scenarios[waking.Scenario].Name)
			}
		})
	}
}
