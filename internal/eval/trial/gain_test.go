package trial

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ensue/schemas"
)

func decided(outcomes ...[]outcome) *schemas.Trial {
	t := new(schemas.Trial)
	decide(t, slices.Concat(outcomes...))
	return t
}

func documents(n, items, lead int) []outcome { return slices.Repeat([]outcome{{items, lead}}, n) }

// simulate draws a trial in which each event is won with one probability and lost with another.
// In one document of four the events all go the same way, as the cuts of one text may.
func simulate(r *rand.Rand, n int, win, loss float64) *schemas.Trial {
	outcomes := make([]outcome, n)
	for i := range outcomes {
		o := &outcomes[i]
		o.items = r.IntN(10)
		together := r.IntN(4) == 0
		draw := r.Float64()
		for range o.items {
			if !together {
				draw = r.Float64()
			}
			switch {
			case draw < win:
				o.lead++
			case draw < win+loss:
				o.lead--
			}
		}
	}
	return decided(outcomes)
}

func TestAnEqualModelIsSeldomPromoted(t *testing.T) {
	const trials = 2000
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{10, 40, 400} {
		for _, differ := range []float64{0.01, 0.05, 0.3} {
			won := 0
			for range trials {
				if simulate(r, n, differ, differ).Won {
					won++
				}
			}
			if won > trials/20 {
				t.Errorf("with %d documents and a share %v won, %d of %d trials promoted", n, differ, won, trials)
			}
		}
	}
}

func TestABetterModelIsPromotedAndTheIntervalHoldsItsGain(t *testing.T) {
	const trials, win, loss = 1000, 0.1, 0.03
	r := rand.New(rand.NewPCG(3, 4))
	won, covered := 0, 0
	for range trials {
		trial := simulate(r, 400, win, loss)
		if trial.Won {
			won++
		}
		if trial.Gain.Low <= win-loss && win-loss <= trial.Gain.High {
			covered++
		}
	}
	if won < 990 || covered < 930 || covered > 970 {
		t.Errorf("of %d trials %d promoted, and %d intervals held the true gain", trials, won, covered)
	}
}

func TestFiveMoreHitsOutOf171AreNoise(t *testing.T) {
	for name, trial := range map[string]*schemas.Trial{
		"with no loss":    decided(documents(5, 4, 1), documents(24, 4, 0), documents(11, 5, 0)),
		"with two losses": decided(documents(7, 4, 1), documents(2, 4, -1), documents(20, 4, 0), documents(11, 5, 0)),
		"in one document": decided(documents(1, 5, 5), documents(29, 4, 0), documents(10, 5, 0)),
	} {
		if trial.Won || trial.Note != "" || trial.Gain.Low > 0 || trial.Gain.High < 5.0/171 {
			t.Errorf("%s: got %+v with the gain %+v", name, trial, trial.Gain)
		}
	}
}

func TestASmallTrialPromotesNothing(t *testing.T) {
	for name, trial := range map[string]*schemas.Trial{
		"no documents":      decided(),
		"one document":      decided(documents(1, 200, 200)),
		"too few documents": decided(documents(leastDocuments-1, 9, 9), documents(50, 0, 0)),
		"too few events":    decided(documents(leastItems-1, 1, 1)),
	} {
		if trial.Won || trial.Note == "" {
			t.Errorf("%s: got %+v", name, trial)
		}
	}
	if trial := decided(documents(leastItems, 1, 1)); !trial.Won {
		t.Errorf("a large enough trial gave %+v", trial)
	}
}
