package shem

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Clues are what is known of a lemma that a sentence might have: a one, the log
// of the leading model's rate, the log of how much likelier than usual
// SHEM finds it, and the probability of its scenario.
type Clues [4]float64

// Weights give the log of a lemma's expected number of events in a sentence.
type Weights [len(Clues{})]float64

// Rate returns that number.
func (w Weights) Rate(c Clues) float64 {
	sum := 0.0
	for i, x := range c {
		sum += w[i] * x
	}
	return math.Exp(sum)
}

// The lists of a prediction.
const (
	Next = iota
	Missing
)

// A Blend has the weights of each list, for SHEM with KnowSemLM leading, and for SHEM alone.
type Blend struct {
	Paired [2]Weights `msgpack:"paired"`
	Alone  [2]Weights `msgpack:"alone"`
}

// Unfitted leaves KnowSemLM's lists as they are. SHEM alone expects one fresh event in a sentence.
var Unfitted = Blend{Paired: [2]Weights{{0, 1}, {0, 1}}, Alone: [2]Weights{{0, 1}, {0, 1}}}

// Shortlist is how many of the leading model's likeliest lemmas a blend weighs.
const Shortlist = 40

// A Wager is a lemma on a shortlist, and whether the sentence had it.
type Wager struct {
	Clues Clues
	Won   bool
}

// Wagers has those for each set of weights of a Blend.
type Wagers struct{ Paired, Alone [2][]Wager }

// Add appends some more.
func (w *Wagers) Add(more Wagers) {
	for list := range w.Paired {
		w.Paired[list], w.Alone[list] = append(w.Paired[list], more.Paired[list]...), append(w.Alone[list], more.Alone[list]...)
	}
}

// Fit returns the likeliest blend. With few wagers it stays near Unfitted.
func (w *Wagers) Fit() (b Blend) {
	for list := range b.Paired {
		b.Paired[list], b.Alone[list] = fit(Unfitted.Paired[list], w.Paired[list]), fit(Unfitted.Alone[list], w.Alone[list])
	}
	return b
}

// fit climbs from a prior by Fisher scoring.
func fit(prior Weights, wagers []Wager) Weights {
	const steps, priorStrength = 25, 2
	w := prior
	for range steps {
		slope, curve := mat.NewVecDense(len(w), nil), mat.NewSymDense(len(w), nil)
		for i := range w {
			slope.SetVec(i, priorStrength*(prior[i]-w[i]))
			curve.SetSym(i, i, priorStrength)
		}
		for _, wager := range wagers {
			rate, clues := max(w.Rate(wager.Clues), 1e-12), mat.NewVecDense(len(w), wager.Clues[:])
			won := rate / math.Expm1(rate)
			if curve.SymRankOne(curve, rate*won, clues); wager.Won {
				slope.AddScaledVec(slope, won, clues)
			} else {
				slope.AddScaledVec(slope, -rate, clues)
			}
		}
		var step mat.VecDense
		if step.SolveVec(curve, slope) != nil {
			break
		}
		// A long step could overshoot into rates that overflow.
		floats.AddScaled(w[:], 1/max(1, 2*step.Norm(2)), step.RawVector().Data)
	}
	return w
}
