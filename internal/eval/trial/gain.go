package trial

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"ensue/schemas"
)

// A smaller trial than this promotes nothing, since its interval cannot be trusted.
const (
	leastDocuments = 30
	leastItems     = 100
)

// An outcome is what one document adds to a trial.
type outcome struct {
	// items counts the events that were to be predicted.
	items int
	// lead is the challenger's hits less the rival's.
	lead int
}

// decide sets the Gain, the Note and the Won of a trial.
func decide(t *schemas.Trial, outcomes []outcome) {
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.items == 0 })
	var total outcome
	for _, o := range outcomes {
		total.items += o.items
		total.lead += o.lead
	}
	if len(outcomes) > 1 {
		t.Gain = gainInterval(outcomes, total)
	}
	if len(outcomes) < leastDocuments || total.items < leastItems {
		const note = "a promotion needs %d events to predict in %d held-out documents, and there were %d in %d; " +
			"add documents, or hold more out"
		t.Note = fmt.Sprintf(note, leastItems, leastDocuments, total.items, len(outcomes))
		return
	}
	t.Won = t.Gain.Low > 0
}

// gainInterval returns the 95% t interval of the gain in recall. The cuts of one document are not independent,
// so the unit is the document, and the gain is a ratio of two sums over documents.
func gainInterval(outcomes []outcome, total outcome) *schemas.Interval {
	gain := float64(total.lead) / float64(total.items)
	// Two close models differ on few events, and five wins with no loss would look certain, though a fair coin does
	// as well once in 32 times. So the spread starts with one imagined win and one imagined loss.
	squares := 2.0
	for _, o := range outcomes {
		residual := float64(o.lead) - gain*float64(o.items)
		squares += residual * residual
	}
	return intervalAround(gain, squares, float64(total.items), len(outcomes))
}

// intervalAround returns the 95% t interval of a ratio of two sums over some units, given the sum of the squares of
// the units' residuals and the ratio's denominator.
func intervalAround(gain, squares, total float64, units int) *schemas.Interval {
	n := float64(units)
	standardError := math.Sqrt(squares*n/(n-1)) / total
	margin := standardError * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	// The ends are rounded outwards, so that what is printed is what decides.
	return &schemas.Interval{
		Low:  max(-1, math.Floor(1e4*(gain-margin))/1e4),
		High: min(1, math.Ceil(1e4*(gain+margin))/1e4),
	}
}
