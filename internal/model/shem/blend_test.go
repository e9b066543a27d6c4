package shem

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestABlendFindsTheWeightsThatMadeItsWagers(t *testing.T) {
	want := Weights{constantClue: -0.5, leadingClue: 0.8, liftClue: 0.3, scenarioClue: 0.6}
	r := rand.New(rand.NewPCG(1, 1))
	var w Wagers
	for range 30000 {
		c := Clues{
			constantClue: 1,
			leadingClue:  -4 * r.Float64(),
			liftClue:     r.NormFloat64(),
			scenarioClue: r.Float64(),
		}
		won := r.ExpFloat64() < want.Rate(c)
		w.Paired[Missing] = append(w.Paired[Missing], Wager{Clues: c, Won: won})
	}

	b := w.Fit()
	for clue, got := range b.Paired[Missing] {
		if math.Abs(got-want[clue]) > 0.08 {
			t.Errorf("clue %d has the weight %v, want about %v", clue, got, want[clue])
		}
	}
	if b.Alone != Unfitted.Alone {
		t.Errorf("no wagers gave the weights %v, want %v", b.Alone, Unfitted.Alone)
	}
}
