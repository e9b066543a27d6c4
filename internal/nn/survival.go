package nn

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// An Arrival says that the event of a row came within the span of a column, which was Exposure long.
type Arrival struct {
	Cell
	Exposure, Weight float32
}

// Survival returns weight times the negative log-likelihood of some waiting times. A row of logRates has the log of
// an event's rate in each of some spans of time. Waited has the weighted time that passed in each span with no event.
func Survival(g *Graph, logRates Value, waited Matrix, arrivals []Arrival, weight float32) Value {
	loss := g.alloc(1, 1)
	rates := g.alloc(logRates.Rows, logRates.Cols)
	d := g.alloc(logRates.Rows, logRates.Cols)
	f32.Exp(rates.Data, logRates.Data)
	f32.Mul(d.Data, rates.Data, waited.Data)
	sum := float64(f32.Sum(d.Data))
	for _, a := range arrivals {
		hazard := float64(a.Exposure*rates.Row(int(a.Row))[a.Col]) + 1e-30
		sum -= float64(a.Weight) * math.Log(-math.Expm1(-hazard))
		d.Row(int(a.Row))[a.Col] -= a.Weight * float32(hazard/math.Expm1(hazard))
	}
	loss.Data[0] = weight * float32(sum)
	return g.recordLoss(loss, logRates, d, weight)
}
