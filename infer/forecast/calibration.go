package forecast

import (
	"math"
	"slices"
)

// A calibration corrects one level's forecasts by how those of the last months came out. It is a regression on the
// log of the weekly hazard that is fitted online, as a Kalman filter with no covariances would fit it. It has a shift
// for the level, one at each of some hazards for repeats and for first times, and one for each kind.
type calibration struct {
	// Model names the model whose forecasts are corrected. Another model starts afresh.
	Model  string  `json:"model"`
	Shifts []shift `json:"shifts"`
	// Checks has the forecasts that are waiting for their week to pass.
	Checks []check `json:"checks"`
}

type shift struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Mean     float32
	// Information is what the outcomes have added to the precision of Mean.
	Information float32
}

// A check is a sampled forecast, as the network gave it.
type check struct {
	Day   Day    `json:"day"`
	About string `json:"about"`
	// Hazards has the weekly hazard of each kind, and FirstTimes says which would be first times.
	Hazards    []float32 `json:"hazards"`
	FirstTimes []bool    `json:"first_times"`
}

const (
	// The knots are at the log hazards firstKnot, firstKnot+knotGap, and so on.
	knots     = 7
	firstKnot = -7.0
	knotGap   = 1.4
	// kindShifts is the index of the first kind's shift. The level's comes first, and then the knots'.
	kindShifts = 1 + 2*knots

	// priorPrecision is how firmly a shift is held at zero before any outcome.
	priorPrecision = 25
	// outcomeWeight discounts the outcomes, since those of one scope and of one week go together.
	outcomeWeight = 0.5
	// calibrationHalfLife is the number of days of news after which an outcome has lost half its weight.
	calibrationHalfLife = 90
)

// toCheck returns a share of the round that began on a day. Half of it is the scopes with the most recent reports,
// since they have the high odds, which are few and matter most. The other half is drawn by lot.
func (r *record) toCheck(w *World, level Level, day Day) (scopes []Scope) {
	const leastChecks, shareChecked = 3, 8
	if len(r.Rounds) == 0 || r.Rounds[len(r.Rounds)-1].Day != day {
		return nil
	}
	heat := map[Scope]int{}
	for _, about := range r.Rounds[len(r.Rounds)-1].Scopes {
		s := Scope{level, about}
		heat[s] = len(w.find(s).marksIn(day-firstTimeDays, day))
		scopes = append(scopes, s)
	}
	count := min(len(scopes), max(leastChecks, len(scopes)/shareChecked))
	slices.SortStableFunc(scopes[count/2:], func(a, b Scope) int { return heat[b] - heat[a] })
	return scopes[:count]
}

// A part is a shift's share in the correction of one forecast.
type part struct {
	index int
	share float32
}

func partsOf(kind int, hazard float32, firstTime bool) [4]part {
	place := min(max((logOf(hazard)-firstKnot)/knotGap, 0), knots-1.001)
	knot := int(place)
	above := place - float32(knot)
	knot++
	if firstTime {
		knot += knots
	}
	return [...]part{{0, 1}, {knot, 1 - above}, {knot + 1, above}, {kindShifts + kind, 1}}
}

// factor returns what the hazards of a forecast are to be multiplied by.
func (c *calibration) factor(parts *[4]part) float32 {
	var sum float32
	for _, p := range parts {
		if p.index < len(c.Shifts) {
			sum += p.share * c.Shifts[p.index].Mean
		}
	}
	return float32(math.Exp(float64(sum)))
}

// settle learns from the checks whose week ends on a day.
func (c *calibration) settle(w *World, level Level, day Day) {
	c.Shifts = append(c.Shifts, make([]shift, kindShifts+len(w.Kinds)-len(c.Shifts))...)
	if w.Stream.hasNews(day-1, day) {
		kept := float32(math.Exp2(-1.0 / calibrationHalfLife))
		for i := range c.Shifts {
			c.Shifts[i].Information *= kept
			c.Shifts[i].Mean *= rootOf(kept)
		}
	}
	due := func(k check) bool { return k.Day+daysPerWeek <= day }
	hit := make([]bool, len(w.Kinds))
	for _, k := range c.Checks {
		if !due(k) || w.Void(k.Day, daysPerWeek) {
			continue
		}
		clear(hit)
		w.eachReport(Scope{level, k.About}, k.Day, k.Day+daysPerWeek, func(kind int32, _ Day) { hit[kind] = true })
		for kind, hazard := range k.Hazards {
			c.learn(partsOf(kind, hazard, k.FirstTimes[kind]), hazard, hit[kind])
		}
	}
	c.Checks = slices.DeleteFunc(c.Checks, due)
}

// learn moves the shifts towards one outcome.
func (c *calibration) learn(parts [4]part, raw float32, hit bool) {
	// A greater hazard is cut down, so that one miss of a near certainty does not undo all else.
	const mostHazard = 4
	hazard := min(float64(raw*c.factor(&parts)), mostHazard)
	odds := math.Expm1(hazard)
	slope := float32(outcomeWeight * -hazard)
	if hit {
		slope = float32(outcomeWeight * hazard / odds)
	}
	information := float32(outcomeWeight * hazard * hazard / odds)
	var variance float32
	for _, p := range parts {
		variance += p.share * p.share / (priorPrecision + c.Shifts[p.index].Information)
	}
	step := slope / (1 + information*variance)
	for _, p := range parts {
		s := &c.Shifts[p.index]
		s.Mean += step * p.share / (priorPrecision + s.Information)
		s.Information += information * p.share * p.share
	}
}
