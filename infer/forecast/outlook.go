package forecast

import (
	"math"
	"slices"
)

// MostDays is the longest horizon.
const MostDays = 90

// Horizons has the days at which a curve bends.
var Horizons = [spans]int{1, 3, 7, 14, 21, 30, 60, MostDays}

const (
	// spans is the number of runs of days between horizons.
	spans = 8
	// weekSpan is the span that ends with the seventh day.
	weekSpan = 2
)

// spanStart returns the horizon after which a span starts.
func spanStart(span int) int {
	if span == 0 {
		return 0
	}
	return Horizons[span-1]
}

// A Curve gives the odds of a report at any horizon. It holds the cumulative hazard at each of Horizons.
type Curve [spans]float32

// Within returns the probability of a report within some days, from 1 to MostDays. It never falls as they grow.
func (c *Curve) Within(days int) float64 {
	days = min(max(days, 0), MostDays)
	span, _ := slices.BinarySearch(Horizons[:], days)
	var before float64
	if span > 0 {
		before = float64(c[span-1])
	}
	share := float64(days-spanStart(span)) / float64(Horizons[span]-spanStart(span))
	return probabilityOf(before + share*(float64(c[span])-before))
}

// surest is the highest probability that is ever given.
const surest = 0.995

func probabilityOf(hazard float64) float64 { return min(-math.Expm1(-hazard), surest) }

func hazardOf(probability float64) float64 { return -math.Log1p(-min(probability, surest)) }

// An Outlook is the forecast of every kind for one scope.
type Outlook struct {
	Scope Scope `json:"scope"`
	// AsOf is the last day that has been read. The window starts on the next.
	AsOf Day `json:"as_of"`
	// Odds is in the order of the world's kinds. It lacks those that are not forecast of a named person.
	Odds []Odds `json:"odds"`
}

// Odds are the odds of one kind.
type Odds struct {
	Kind string `json:"kind"`
	// FirstTime says that the story has never had the kind, or that the country or the pair has not for 30 days.
	FirstTime bool `json:"first_time,omitempty"`
	// Model is the forecast.
	Model Curve `json:"model"`
	// Frequency is the baseline that is the same for every scope of a level.
	Frequency Curve `json:"frequency"`
	// Recurrence is the baseline from the scope's own history. It is the usual rate.
	Recurrence Curve `json:"recurrence"`
}

// firstTimeDays is how long a country or a pair must have gone without a kind for it to be a first time.
const firstTimeDays = 30

// Of returns the odds of a kind, or nil if the kind is unknown or is not forecast in this scope.
func (o *Outlook) Of(kind string) *Odds {
	i := slices.IndexFunc(o.Odds, func(odds Odds) bool { return odds.Kind == kind })
	if i < 0 {
		return nil
	}
	return &o.Odds[i]
}
