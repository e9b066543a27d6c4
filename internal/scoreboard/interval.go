package scoreboard

// Forecasts are far from independent. Those of one story or one country go together for months, and those of one
// fortnight share their news and overlap. So they are dealt into lots twice, by their scope and by their time. Each
// figure is worked out again with each lot left out, which is the jackknife, and the dealing that gives the wider
// interval is believed.

import "math"

const (
	lots = 20
	// leastLots is the fewest lots from which a spread is taken.
	leastLots = 5
	// leastHits is the fewest hits for which a comparison has an interval.
	leastHits = 10
	normal95  = 1.96
)

// A dealing has the tally of each lot, or nil for an empty lot.
type dealing [lots]*tally

func (d *dealing) lot(n int) *tally {
	n = (n%lots + lots) % lots
	if d[n] == nil {
		d[n] = new(tally)
	}
	return d[n]
}

// A jackknife has a whole tally, and for each dealing the whole without each of its lots.
type jackknife struct {
	whole   *tally
	without [][]*tally
}

// newJackknife takes dealings of the same forecasts.
func newJackknife(dealings ...*dealing) jackknife {
	j := jackknife{whole: new(tally)}
	for _, lot := range dealings[0] {
		if lot != nil {
			j.whole.plus(lot, 1)
		}
	}
	for _, d := range dealings {
		var without []*tally
		for _, lot := range d {
			if lot != nil {
				rest := *j.whole
				rest.plus(lot, -1)
				without = append(without, &rest)
			}
		}
		if len(without) >= leastLots {
			j.without = append(j.without, without)
		}
	}
	return j
}

// margin returns half the width of a figure's interval. It is not a number if there is too little to go on.
func (j jackknife) margin(figure func(*tally) float64) float64 {
	if len(j.without) == 0 {
		return math.NaN()
	}
	var widest float64
	whole := figure(j.whole)
	for _, without := range j.without {
		var squares float64
		for _, rest := range without {
			squares += math.Pow(figure(rest)-whole, 2)
		}
		n := float64(len(without))
		// This is Student's t for so few lots, to within a few hundredths.
		t := normal95 + 2.4/(n-2)
		widest = max(widest, t*math.Sqrt(squares*(n-1)/n))
	}
	return widest
}

// interval returns the interval of a figure that rests on some hits, and that cannot be below a bound.
func (j jackknife) interval(hits int, least float64, figure func(*tally) float64) [2]float64 {
	margin := j.margin(figure)
	if hits < leastHits || math.IsNaN(margin) || math.IsInf(margin, 0) {
		return [2]float64{}
	}
	whole := figure(j.whole)
	return [2]float64{rounded(max(whole-margin, least)), rounded(whole + margin)}
}

// shareInterval returns the interval of a share of so many forecasts. It is never narrower than Wilson's, since the
// jackknife sees no spread in a share of none or of all.
func (j jackknife) shareInterval(counted int, figure func(*tally) float64) [2]float64 {
	margin := j.margin(figure)
	if counted == 0 || math.IsNaN(margin) {
		return [2]float64{}
	}
	p := figure(j.whole)
	weight := normal95 * normal95 / float64(counted)
	centre := (p + weight/2) / (1 + weight)
	wilson := math.Sqrt(weight*p*(1-p)+weight*weight/4) / (1 + weight)
	return [2]float64{rounded(max(0, min(p-margin, centre-wilson))), rounded(min(1, max(p+margin, centre+wilson)))}
}
