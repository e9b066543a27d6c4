package shem

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Clues are what is known of a lemma that a sentence might have: the constant 1, the log of
// the leading model's rate, the log of how much likelier than usual SHEM finds the lemma,
// and the probability of the lemma's scenario.
type Clues [clueCount]float64

// These are the places in Clues and in Weights.
const (
	constantClue = iota
	leadingClue
	liftClue
	scenarioClue

	clueCount
)

// Weights has a weight for each clue. The weighted sum of a lemma's clues is
// the log of its expected number of events in a sentence.
type Weights [clueCount]float64

// Rate returns the expected number of events in a sentence, for a lemma with some clues.
func (w Weights) Rate(c Clues) float64 {
	sum := 0.0
	for i, clue := range c {
		sum += w[i] * clue
	}
	return math.Exp(sum)
}

// A prediction has two lists of lemmas.
const (
	// Next lists the lemmas of the sentence after the document.
	Next = iota
	// Missing lists the lemmas of a sentence that the document leaves out.
	Missing
)

// A Blend has the weights of each list, indexed by Next and Missing.
type Blend struct {
	// Paired is for SHEM with KnowSemLM as the leading model.
	Paired [2]Weights `msgpack:"paired"`
	// Alone is for SHEM as its own leading model.
	Alone [2]Weights `msgpack:"alone"`
}

// Unfitted is the blend that takes the leading model's rates as they are. So it leaves
// KnowSemLM's lists unchanged, and SHEM alone expects one fresh event in a sentence.
var Unfitted = Blend{
	Paired: [2]Weights{Next: {leadingClue: 1}, Missing: {leadingClue: 1}},
	Alone:  [2]Weights{Next: {leadingClue: 1}, Missing: {leadingClue: 1}},
}

// Shortlist is how many of the leading model's likeliest lemmas a blend weighs.
const Shortlist = 40

// A Wager is the clues of a lemma on a shortlist, and whether the sentence had the lemma.
type Wager struct {
	Clues Clues
	Won   bool
}

// Wagers has the wagers that each set of weights in a Blend is fitted to.
type Wagers struct{ Paired, Alone [2][]Wager }

// Add appends more wagers, list by list.
func (w *Wagers) Add(more Wagers) {
	for list := range w.Paired {
		w.Paired[list] = append(w.Paired[list], more.Paired[list]...)
		w.Alone[list] = append(w.Alone[list], more.Alone[list]...)
	}
}

// Fit returns the blend that makes the wagers likeliest. With few wagers it stays near Unfitted.
func (w *Wagers) Fit() (b Blend) {
	for list := range b.Paired {
		b.Paired[list] = fit(Unfitted.Paired[list], w.Paired[list])
		b.Alone[list] = fit(Unfitted.Alone[list], w.Alone[list])
	}
	return b
}

// fit climbs from a prior by Fisher scoring. A wager is taken to be won with probability 1 − exp(−rate).
func fit(prior Weights, wagers []Wager) Weights {
	const (
		steps         = 25
		priorStrength = 2
		leastRate     = 1e-12
	)
	w := prior
	for range steps {
		gradient := mat.NewVecDense(clueCount, nil)
		information := mat.NewSymDense(clueCount, nil)
		for i := range w {
			gradient.SetVec(i, priorStrength*(prior[i]-w[i]))
			information.SetSym(i, i, priorStrength)
		}
		for _, wager := range wagers {
			rate := max(w.Rate(wager.Clues), leastRate)
			clues := mat.NewVecDense(clueCount, wager.Clues[:])
			// These are the slopes of the wager's log-likelihood in the log of its rate.
			slopeIfWon := rate / math.Expm1(rate)
			slope := -rate
			if wager.Won {
				slope = slopeIfWon
			}
			information.SymRankOne(information, rate*slopeIfWon, clues)
			gradient.AddScaledVec(gradient, slope, clues)
		}

		var step mat.VecDense
		if err := step.SolveVec(information, gradient); err != nil {
			// The system is too near singular to give a step, so the weights so far must do.
			break
		}
		// A long step could overshoot into rates that overflow, so no step is longer than a half.
		scale := 1 / max(1, 2*step.Norm(2))
		floats.AddScaled(w[:], scale, step.RawVector().Data)
	}
	return w
}
