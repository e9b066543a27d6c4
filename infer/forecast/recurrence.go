package forecast

import (
	"math"
	"slices"
)

// Recurrence has the settings of the baseline that expects a scope to repeat itself. Its weekly hazard is
//
//	(Own × 7 × days with a report + Shared × PriorDays × the kind's weekly frequency) / (days watched + PriorDays)
//
// where both counts of days fade with HalfLife.
type Recurrence struct {
	HalfLife  float64 `msgpack:"half_life"`
	PriorDays float64 `msgpack:"prior_days"`
	Own       float64 `msgpack:"own"`
	Shared    float64 `msgpack:"shared"`
	// Power is the power of the horizon with which the scope's own part grows. It is less than one, since reports
	// come in bursts.
	Power float64 `msgpack:"power"`
}

// A baseline is a Recurrence that is ready for use.
type baseline struct {
	lane              int
	priorDays, shared float32
	// own is the hazard at each horizon of a scope that has a report every day.
	own Curve
}

func (r Recurrence) baseline() *baseline {
	b := &baseline{
		lane:      slices.Index(halfLives[:], r.HalfLife),
		priorDays: float32(r.PriorDays),
		shared:    float32(r.Shared * r.PriorDays),
	}
	for span, days := range Horizons {
		b.own[span] = float32(r.Own * daysPerWeek * math.Pow(float64(days)/daysPerWeek, r.Power))
	}
	return b
}

func (b *baseline) hazard(span int, days, exposure *fading, frequency *Curve) float32 {
	return (b.own[span]*days[b.lane] + b.shared*frequency[span]) / (exposure[b.lane] + b.priorDays)
}

// A Precedent is what the recurrence baseline reads for one forecast, with the outcome.
type Precedent struct {
	days, exposure fading
	frequency      Curve
	// span is the span of the first report, or the number of spans if there was none.
	span   int
	weight float32
}

// TuneRecurrence returns the settings with the best Brier score on some precedents. It tries every half-life, and
// for each it climbs on the other settings at 7 days. It then finds the power from the other horizons.
func TuneRecurrence(precedents []Precedent) Recurrence {
	// A sample is enough for five numbers.
	const mostPrecedents = 150_000
	precedents = everyNth(precedents, 1+len(precedents)/mostPrecedents)
	week := func(r Recurrence) float64 { return brierOf(r, precedents, weekSpan) }
	best := Recurrence{HalfLife: halfLives[seasonLane], PriorDays: 30, Own: 1, Shared: 1, Power: 1}
	least := week(best)
	r := best
	for _, r.HalfLife = range halfLives {
		if score := climb(&r, week, &r.PriorDays, &r.Own, &r.Shared); score < least {
			best, least = r, score
		}
	}
	others := func(r Recurrence) float64 { return brierOf(r, precedents, 1) + brierOf(r, precedents, weekSpan+3) }
	climb(&best, others, &best.Power)
	return best
}

func everyNth(precedents []Precedent, n int) (sample []Precedent) {
	for i := 0; i < len(precedents); i += n {
		sample = append(sample, precedents[i])
	}
	return sample
}

// climb scales some fields of r by ever smaller steps for as long as that lowers a score, which it returns.
func climb(r *Recurrence, score func(Recurrence) float64, fields ...*float64) float64 {
	const mostRounds, leastGain = 12, 1e-5
	least := score(*r)
	for _, step := range []float64{1.6, 1.15, 1.04} {
		for range mostRounds {
			before := least
			for _, field := range fields {
				for _, factor := range []float64{step, 1 / step} {
					kept := *field
					*field *= factor
					if tried := score(*r); tried < least*(1-leastGain) {
						least = tried
						break
					}
					*field = kept
				}
			}
			if least == before {
				break
			}
		}
	}
	return least
}

func brierOf(r Recurrence, precedents []Precedent, span int) (sum float64) {
	b := r.baseline()
	for i := range precedents {
		p := &precedents[i]
		hazard := b.hazard(span, &p.days, &p.exposure, &p.frequency)
		miss := probabilityOf(float64(hazard)) - float64(flag(p.span <= span))
		sum += float64(p.weight) * miss * miss
	}
	return sum
}
