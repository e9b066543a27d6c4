package scoreboard

import (
	"math"

	"ensue/schemas"
)

const (
	bands = 8
	// confidentBand is the first band of the forecasts of 30% or more.
	confidentBand = 5
)

var bandEdges = [bands + 1]float64{0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1}

// bandOf returns the index of the band that has a probability, which is in parts.
func bandOf(parts int32) (band int) {
	probability := float64(parts) / schemas.Certain
	for band < bands-1 && probability >= bandEdges[band+1] {
		band++
	}
	return band
}

// sums adds up settled forecasts.
type sums struct {
	_msgpack  struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Forecasts int
	// Errors has each forecaster's squared errors.
	Errors [forecasters]float64
	// Counted, Promised and Hits have each band's forecasts, their parts of probability, and those that came true.
	Counted, Promised, Hits [bands]int
}

func (s *sums) add(o *odds, hit bool) {
	var outcome float64
	band := bandOf(o.parts[model])
	if hit {
		outcome = 1
		s.Hits[band]++
	}
	s.Forecasts++
	s.Counted[band]++
	s.Promised[band] += int(o.parts[model])
	for forecaster := range forecasters {
		miss := o.probability(forecaster) - outcome
		// The conversion keeps a processor from fusing the two steps, which would round them otherwise.
		s.Errors[forecaster] += float64(miss * miss)
	}
}

// plus adds other sums if the sign is 1, and takes them away if it is -1.
func (s *sums) plus(other *sums, sign int) {
	s.Forecasts += sign * other.Forecasts
	for forecaster := range forecasters {
		s.Errors[forecaster] += float64(sign) * other.Errors[forecaster]
	}
	for band := range bands {
		s.Counted[band] += sign * other.Counted[band]
		s.Promised[band] += sign * other.Promised[band]
		s.Hits[band] += sign * other.Hits[band]
	}
}

// within returns the totals of the bands from one and before another.
func (s *sums) within(from, before int) (counted, promised, hits int) {
	for band := from; band < before; band++ {
		counted += s.Counted[band]
		promised += s.Promised[band]
		hits += s.Hits[band]
	}
	return counted, promised, hits
}

func (s *sums) observed(from, before int) float64 {
	counted, _, hits := s.within(from, before)
	return share(hits, counted)
}

// band returns the bands from one and before another as one.
func (s *sums) band(from, before int) schemas.Band {
	counted, promised, hits := s.within(from, before)
	return schemas.Band{
		From:      bandEdges[from],
		To:        bandEdges[before],
		Forecasts: counted,
		Promised:  rounded(share(promised, counted) / schemas.Certain),
		Observed:  rounded(share(hits, counted)),
	}
}

func (s *sums) skillOver(baseline int) float64 { return 1 - s.Errors[model]/s.Errors[baseline] }

// score returns the figures that the sums give.
func (s *sums) score() schemas.Score {
	brier := func(forecaster int) float64 { return rounded(s.Errors[forecaster] / float64(s.Forecasts)) }
	_, _, hits := s.within(0, bands)
	score := schemas.Score{
		Settled:        s.Forecasts,
		CameTrue:       hits,
		Brier:          brier(model),
		OverFrequency:  schemas.Skill{Brier: brier(frequency), Skill: rounded(s.skillOver(frequency))},
		OverRecurrence: schemas.Skill{Brier: brier(recurrence), Skill: rounded(s.skillOver(recurrence))},
		Calibration:    []schemas.Band{},
		Confident:      s.band(confidentBand, bands),
	}
	for band := range bands {
		if s.Counted[band] > 0 {
			score.Calibration = append(score.Calibration, s.band(band, band+1))
		}
	}
	return score
}

// share returns one count over another. It is not a number if both are zero.
func share(part, whole int) float64 { return float64(part) / float64(whole) }

// rounded returns a figure to seven places, or zero if it has no value.
func rounded(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return math.Round(x*1e7) / 1e7
}

// ranks is the number of steps in which first times are ranked. There are eight to each doubling of the probability.
const ranks = 17*8 + 1

// rankOf returns the step of a probability, which is in parts, from the exponent and the first bits of its float.
func rankOf(parts int32) int {
	const dropped = 20
	return int(math.Float32bits(float32(parts))>>dropped - math.Float32bits(1)>>dropped)
}

// A tally is all that is added up of some settled forecasts.
type tally struct {
	sums
	// picks has the likeliest forecasts of each week, by each forecaster but frequency.
	picks [forecasters]struct{ tested, hits, leadDays int }
	// firstTimes counts the first times at each step of each forecaster's ranking.
	firstTimes [forecasters][ranks]struct{ counted, hits int32 }
}

func (t *tally) add(o *odds, hit bool) {
	t.sums.add(o, hit)
	if !o.firstTime {
		return
	}
	for forecaster, parts := range o.parts {
		step := &t.firstTimes[forecaster][rankOf(parts)]
		step.counted++
		if hit {
			step.hits++
		}
	}
}

// plus adds another tally if the sign is 1, and takes it away if it is -1.
func (t *tally) plus(other *tally, sign int) {
	t.sums.plus(&other.sums, sign)
	for forecaster := range forecasters {
		picks := &t.picks[forecaster]
		picks.tested += sign * other.picks[forecaster].tested
		picks.hits += sign * other.picks[forecaster].hits
		picks.leadDays += sign * other.picks[forecaster].leadDays
		for rank, step := range &other.firstTimes[forecaster] {
			t.firstTimes[forecaster][rank].counted += int32(sign) * step.counted
			t.firstTimes[forecaster][rank].hits += int32(sign) * step.hits
		}
	}
}

func (t *tally) hitRate(forecaster int) float64 {
	return share(t.picks[forecaster].hits, t.picks[forecaster].tested)
}

func (t *tally) leadSeconds(forecaster int) float64 {
	return secondsPerDay * share(t.picks[forecaster].leadDays, t.picks[forecaster].hits)
}

const secondsPerDay = 24 * 60 * 60

// ranking returns a forecaster's average precision on first times, and counts those and their hits. The forecasts
// of one step are tied.
func (t *tally) ranking(forecaster int) (averagePrecision float64, counted, hits int) {
	var sum float64
	for rank := ranks - 1; rank >= 0; rank-- {
		step := t.firstTimes[forecaster][rank]
		counted += int(step.counted)
		hits += int(step.hits)
		if step.hits > 0 {
			sum += float64(float64(step.hits) * share(hits, counted))
		}
	}
	return sum / float64(hits), counted, hits
}

func (t *tally) averagePrecision(forecaster int) float64 {
	precision, _, _ := t.ranking(forecaster)
	return precision
}
