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

// A Sheet sums the results of one document or question, or adds up such sheets.
// Its first measure is the headline. The zero value is empty.
type Sheet struct {
	cells []cell
	// listed has each listed prediction, to measure calibration.
	listed []bet
}

// A cell is a ratio of two sums. The sums of squares are over the added sheets.
type cell struct {
	system, measure  string
	x, n, xx, xn, nn float64
}

type bet struct{ promised, won float64 }

func (s *Sheet) cell(system, measure string) *cell {
	i := slices.IndexFunc(s.cells, func(c cell) bool { return c.system == system && c.measure == measure })
	if i < 0 {
		i, s.cells = len(s.cells), append(s.cells, cell{system: system, measure: measure})
	}
	return &s.cells[i]
}

// put counts x out of n.
func (s *Sheet) put(system, measure string, x, n float64) {
	c := s.cell(system, measure)
	c.x, c.n = c.x+x, c.n+n
}

// choose counts a choice by scores, of which one is right. Ties are shared.
func (s *Sheet) choose(system, measure string, scores []float64, right int) {
	best, tied := slices.Max(scores), 0.0
	for _, score := range scores {
		tied += one(score == best)
	}
	s.put(system, measure, one(scores[right] == best)/tied, 1)
}

func one(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// Add adds the sheet of one document or question.
func (s *Sheet) Add(o Sheet) {
	for _, from := range o.cells {
		c := s.cell(from.system, from.measure)
		c.x, c.n, c.xx, c.xn, c.nn = c.x+from.x, c.n+from.n, c.xx+from.x*from.x, c.xn+from.x*from.n, c.nn+from.n*from.n
	}
	s.listed = append(s.listed, o.listed...)
}

// Items is the number of things that the headline counts.
func (s *Sheet) Items() int {
	if len(s.cells) == 0 {
		return 0
	}
	return int(s.cells[0].n)
}

// A Figure is one system's score.
type Figure struct {
	System, Measure string
	Value           float64
	// Interval is that of 95% confidence, or nil. It allows for the items of one document going together.
	Interval []float64
}

const perplexity = "perplexity"

// Figures returns the scores.
func (s *Sheet) Figures() (out []Figure) {
	for _, c := range s.cells {
		if c.n == 0 {
			continue
		}
		mean := c.x / c.n
		margin := 1.96 * math.Sqrt(max(0, c.xx-2*mean*c.xn+mean*mean*c.nn)) / c.n
		f := Figure{c.system, c.measure, mean, []float64{max(0, mean-margin), min(1, mean+margin)}}
		if strings.Contains(c.measure, perplexity) {
			f.Value, f.Interval = math.Exp(mean), []float64{math.Exp(mean - margin), math.Exp(mean + margin)}
		}
		out = append(out, f)
	}
	if len(s.listed) > 0 {
		out = append(out, Figure{Measure: "calibration_error", Value: calibrationError(s.listed)})
	}
	return out
}

// calibrationError returns the expected error over ten bins of equal size, as a share of the mean probability.
func calibrationError(bets []bet) float64 {
	slices.SortStableFunc(bets, func(a, b bet) int { return cmp.Compare(a.promised, b.promised) })
	var wrong, total float64
	for bin := range slices.Chunk(bets, (len(bets)+9)/10) {
		gap := 0.0
		for _, b := range bin {
			gap, total = gap+b.promised-b.won, total+b.promised
		}
		wrong += math.Abs(gap)
	}
	return wrong / max(total, 1e-9)
}
