package scoreboard

import (
	"maps"
	"math"
	"slices"
	"time"

	"ensue/schemas"
)

const (
	// leastHits is the fewest hits that have an interval. With fewer, the normal approximation claims
	// more than is known.
	leastHits = 10
	// z95 is how many standard errors a 95% interval reaches on each side.
	z95 = 1.96
)

// Scores returns the score of each model, in the order of their names. Now is the time on the stream's clock.
func (ts Totals) Scores(now time.Time) []schemas.Score {
	scores := []schemas.Score{}
	for _, model := range slices.Sorted(maps.Keys(ts)) {
		scores = append(scores, ts[model].score(model, now))
	}
	return scores
}

func (t *total) score(model string, now time.Time) schemas.Score {
	s := schemas.Score{
		Model:       model,
		Predictions: int(t.Predictions),
		Tested:      int(t.Count[testedPredictions]),
		Settled:     int(t.Count[testedPredictions]),
		Stories:     int(t.Stories),
		Tally:       t.tally(modelHits),
		Baseline:    t.tally(baselineHits),
		Calibration: t.calibration(),
	}
	s.Lift, s.LiftInterval = t.ratio(modelHits, baselineHits, math.Inf(1))
	for expires, open := range t.Open {
		if expires > now.Unix() {
			s.Open += int(open.All)
			s.Settled -= int(open.Tested)
		}
	}
	return s
}

// tally returns the figures for modelHits or for baselineHits.
func (t *total) tally(hits int) schemas.Tally {
	tally := schemas.Tally{Hits: int(t.Count[hits]), LeadSeconds: t.Leads[hits] / max(t.Count[hits], 1)}
	tally.HitRate, tally.Interval = t.ratio(hits, testedPredictions, 1)
	return tally
}

func (t *total) calibration() []schemas.Band {
	calibration := []schemas.Band{}
	for i, b := range t.Bands {
		if b.Sentences <= 0 {
			continue
		}
		sentences := float64(b.Sentences)
		calibration = append(calibration, schemas.Band{
			From:      bandEdges[i],
			To:        bandEdges[i+1],
			Sentences: int(b.Sentences),
			Promised:  round(float64(b.Promised) / million / sentences),
			Observed:  round(float64(b.Hits) / sentences),
		})
	}
	return calibration
}

// ratio divides the count at the index over by the count at the index under. Its interval is cut off at most,
// and is all zeros if too little is known. The predictions of a story go together, so each story is one sample.
func (t *total) ratio(over, under int, most float64) (ratio float64, interval [2]float64) {
	divisor := float64(t.Count[under])
	if divisor == 0 {
		return 0, interval
	}
	r := float64(t.Count[over]) / divisor
	if t.Stories < 2 || min(t.Count[over], t.Count[under]) < leastHits {
		return round(r), interval
	}
	// The spread is the sum, over stories, of (over - r*under) squared.
	p := &t.Products
	spread := float64(p[over][over]) - 2*r*float64(p[over][under]) + r*r*float64(p[under][under])
	margin := z95 * math.Sqrt(max(spread, 0)*float64(t.Stories)/float64(t.Stories-1)) / divisor
	return round(r), [2]float64{round(max(0, r-margin)), round(min(most, r+margin))}
}

// round keeps five decimal places.
func round(x float64) float64 { return math.Round(x*1e5) / 1e5 }
