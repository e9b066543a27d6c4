package nn

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// A Mixture gives each row a distribution over the columns of Scores:
// (1−λ) times their softmax, plus λ times the softmax of the row's edges, each
// of which names a column. λ is zero in a row with no edges, and if no row has
// any, Gates and Edges may be left out.
type Mixture struct {
	Scores Value
	// Gates is a column with the logit of each row's λ.
	Gates Value
	// Edges is a column of scores, and Outcomes has the column that each names.
	// Those of row i end at Ends[i].
	Edges          Value
	Outcomes, Ends []int
}

// Span returns the range of a row's edges.
func (m Mixture) Span(row int) (lo, hi int) {
	if row > 0 {
		lo = m.Ends[row-1]
	}
	return lo, m.Ends[row]
}

// Fetch makes the gates and edges readable after Graph.Wait.
func (m *Mixture) Fetch(g *Graph) {
	if len(m.Outcomes) > 0 {
		m.Gates.Matrix, m.Edges.Matrix = g.Fetch(m.Gates), g.Fetch(m.Edges)
	}
}

// Split sets q to the softmax of a row's edges, and returns λ.
func (m Mixture) Split(row int, q []float32) float32 {
	lo, hi := m.Span(row)
	if lo == hi {
		return 0
	}
	Softmax(q, m.Edges.Data[lo:hi])
	return float32(1 / (1 + math.Exp(-min(float64(m.Gates.Data[row]), 12))))
}

// Loss returns weight times the summed negative log-likelihood of each row's targets.
func (m Mixture) Loss(g *Graph, targets [][]int, weight float32) Value {
	loss, dScores := g.zeros(1, 1), g.alloc(m.Scores.Rows, m.Scores.Cols)
	dGates, dEdges, shares := g.zeros(m.Scores.Rows, 1), g.zeros(m.Edges.Rows, 1), g.alloc(m.Edges.Rows, 1)
	var plain []float32
	for row, want := range targets {
		lo, hi := m.Span(row)
		p, q, d := dScores.Row(row), shares.Data[lo:hi], dEdges.Data[lo:hi]
		Softmax(p, m.Scores.Row(row))
		lambda := m.Split(row, q)
		// plain has the share of each target that the scores explain.
		plain = plain[:0]
		for _, t := range want {
			total := (1 - lambda) * p[t]
			for i, outcome := range m.Outcomes[lo:hi] {
				if outcome == t {
					total += lambda * q[i]
				}
			}
			for i, outcome := range m.Outcomes[lo:hi] {
				if outcome == t {
					d[i] -= lambda * q[i] / total
				}
			}
			plain = append(plain, (1-lambda)*p[t]/total)
			loss.Data[0] -= weight * float32(math.Log(float64(total)))
		}
		n, explained := float32(len(want)), f32.Sum(plain)
		f32.Scale(p, p, explained)
		for i, t := range want {
			p[t] -= plain[i]
		}
		if lo < hi {
			dGates.Data[row] = n*lambda - (n - explained)
			f32.AddScaled(d, n-explained, q)
		}
	}
	inputs := []Value{m.Scores, m.Gates, m.Edges}
	if len(m.Outcomes) == 0 {
		inputs = inputs[:1]
	}
	return g.record(loss, func(dy Matrix, dx []Matrix) {
		for i, d := range []Matrix{dScores, dGates, dEdges}[:len(inputs)] {
			f32.Scale(dx[i].Data, d.Data, weight*dy.Data[0])
		}
	}, inputs...)
}
