package eval

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestIntervalsAllowForItemsThatGoTogether(t *testing.T) {
	const truth, trials = 0.3, 400
	r := rand.New(rand.NewPCG(1, 1))
	covered := 0
	for range trials {
		var total Sheet
		for range 200 {
			// All the items of a document are right, or none is.
			var s Sheet
			n := float64(1 + r.IntN(9))
			s.put(Model, accuracy, n*oneIf(r.Float64() < truth), n)
			total.Add(s)
		}
		if interval := total.Figures()[0].Interval; interval[0] < truth && truth < interval[1] {
			covered++
		}
	}
	if covered < 0.91*trials || covered > 0.98*trials {
		t.Errorf("%d of %d intervals hold the truth, want 95%%", covered, trials)
	}
}

func TestTiesAreShared(t *testing.T) {
	for right, want := range []float64{0.5, 0, 0.5} {
		var s Sheet
		s.choose(Model, accuracy, []float64{2, 1, 2}, right)
		if got := s.Figures()[0].Value; got != want {
			t.Errorf("choice %d scores %v, want %v", right, got, want)
		}
	}
}

func TestCalibrationError(t *testing.T) {
	for name, c := range map[string]struct {
		truth func(promised float64) float64
		want  float64
	}{
		"honest":                {func(p float64) float64 { return p }, 0},
		"twice too sure":        {func(p float64) float64 { return p / 2 }, 0.5},
		"right only on average": {func(float64) float64 { return 0.5 }, 0.5},
	} {
		var bets []bet
		for i := range 1000 {
			p := (float64(i) + 0.5) / 1000
			bets = append(bets, bet{p, c.truth(p)})
		}
		if got := calibrationError(bets); math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
