package shem

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestRelationsChooseTheParents(t *testing.T) {
	o := Ontology{
		"Arrest":           {{"Inheritance", "Arrest", "Intentionally_affect"}, {"Subframe", "Arrest", "Criminal_process"}},
		"Criminal_process": {{"Subframe", "Criminal_process", "Crime_scenario"}},
		// FrameNet has cycles.
		"Waking": {{"Subframe", "Waking", "Waking"}},
	}
	for relation, want := range map[string]string{
		"inheritance": "[Intentionally_affect]", "Precedes": "[]", Grouping: "[Intentionally_affect Criminal_process]", ScenarioOnly: "[Crime_scenario]",
	} {
		frames, scenarios, err := o.Frames([]string{"Arrest", "Waking"}, relation)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, parent := range frames[1].Parents {
			got = append(got, frames[parent].Name)
		}
		if fmt.Sprint(got) != want || scenarios[frames[1].Scenario].Name != "Crime_scenario" || frames[2].Scenario != -1 {
			t.Errorf("%s gives the parents %v, in %+v", relation, got, frames)
		}
	}
}

func TestABlendFindsTheWeightsThatMadeItsWagers(t *testing.T) {
	want, r := Weights{-0.5, 0.8, 0.3, 0.6}, rand.New(rand.NewPCG(1, 1))
	var w Wagers
	for range 30000 {
		c := Clues{1, -4 * r.Float64(), r.NormFloat64(), r.Float64()}
		w.Paired[Missing] = append(w.Paired[Missing], Wager{c, r.ExpFloat64() < want.Rate(c)})
	}
	b := w.Fit()
	for i, got := range b.Paired[Missing] {
		if math.Abs(got-want[i]) > 0.08 {
			t.Errorf("got %v, want %v", b.Paired[Missing], want)
		}
	}
	if b.Alone != Unfitted.Alone {
		t.Errorf("no wagers gave %v", b.Alone)
	}
}
