package eval

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// The systems that a sheet scores. Any but Model is a baseline.
const (
	Model     = ""
	Chance    = "chance"
	Frequency = "frequency"
	Overlap   = "overlap"
	Counting  = "counting"
)

const (
	accuracy = "accuracy"
	// A measure whose name has "perplexity" in it is summed in nats, and is reported as the exponential of their mean.
	perplexity = "perplexity"
)

// A Sheet sums the results of one document or question, or adds up such sheets.
// Its first measure is the headline. The zero value is empty.
type Sheet struct {
	cells []cell
	// bets has each listed prediction, to measure calibration.
	bets []bet
}

// A cell is one system's score on one measure: the ratio of x, which sums the points, to n, which sums the items.
type cell struct {
	system, measure string
	x, n            float64
	// xx, xn and nn sum the products of x and n over the sheets that were added. They give the ratio's variance.
	xx, xn, nn float64
}

// A bet is the probability that a prediction promised, and whether it came true, as one or zero.
type bet struct{ promised, won float64 }

// cell returns the cell of a system and a measure, which it adds if it is new.
func (s *Sheet) cell(system, measure string) *cell {
	i := slices.IndexFunc(s.cells, func(c cell) bool { return c.system == system && c.measure == measure })
	if i < 0 {
		i = len(s.cells)
		s.cells = append(s.cells, cell{system: system, measure: measure})
	}
	return &s.cells[i]
}

// put counts x points out of n.
func (s *Sheet) put(system, measure string, x, n float64) {
	c := s.cell(system, measure)
	c.x += x
	c.n += n
}

// choose counts whether the right choice has the highest score. Choices that tie share the point.
func (s *Sheet) choose(system, measure string, scores []float64, right int) {
	best := slices.Max(scores)
	tied := 0.0
	for _, score := range scores {
		tied += oneIf(score == best)
	}
	s.put(system, measure, oneIf(scores[right] == best)/tied, 1)
}

func oneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// Add adds the sheet of one document or question.
func (s *Sheet) Add(other Sheet) {
	for _, from := range other.cells {
		c := s.cell(from.system, from.measure)
		c.x += from.x
		c.n += from.n
		c.xx += from.x * from.x
		c.xn += from.x * from.n
		c.nn += from.n * from.n
	}
	s.bets = append(s.bets, other.bets...)
}

// Items is the number of things that the headline counts.
func (s *Sheet) Items() int {
	if len(s.cells) == 0 {
		return 0
	}
	return int(s.cells[0].n)
}

// A Figure is one system's score on one measure.
type Figure struct {
	System, Measure string
	Value           float64
	// Interval has the ends of the 95% confidence interval, or is nil.
	// It allows for the items of one document going together.
	Interval []float64
}

// Figures returns the scores, in the order in which their measures were first counted.
func (s *Sheet) Figures() []Figure {
	var figures []Figure
	for _, c := range s.cells {
		if c.n != 0 {
			figures = append(figures, c.figure())
		}
	}
	if len(s.bets) > 0 {
		figures = append(figures, Figure{Measure: "calibration_error", Value: calibrationError(s.bets)})
	}
	return figures
}

func (c cell) figure() Figure {
	const standardErrors = 1.96
	mean := c.x / c.n
	margin := standardErrors * math.Sqrt(max(0, c.xx-2*mean*c.xn+mean*mean*c.nn)) / c.n
	f := Figure{System: c.system, Measure: c.measure}
	if strings.Contains(c.measure, perplexity) {
		f.Value = math.Exp(mean)
		f.Interval = []float64{math.Exp(mean - margin), math.Exp(mean + margin)}
	} else {
		f.Value = mean
		f.Interval = []float64{max(0, mean-margin), min(1, mean+margin)}
	}
	return f
}

// calibrationError returns the expected error over ten bins of equal size, as a share of the mean probability.
func calibrationError(bets []bet) float64 {
	const bins = 10
	slices.SortStableFunc(bets, func(a, b bet) int { return cmp.Compare(a.promised, b.promised) })
	var wrong, total float64
	for bin := range slices.Chunk(bets, (len(bets)+bins-1)/bins) {
		gap := 0.0
		for _, b := range bin {
			gap = gap + b.promised - b.won
			total += b.promised
		}
		wrong += math.Abs(gap)
	}
	return wrong / max(total, 1e-9)
}
