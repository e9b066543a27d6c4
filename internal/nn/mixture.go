package nn

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// A Mixture gives each row a distribution over the columns of Scores:
// (1−λ) times their softmax, plus λ times the softmax of the row's edges, each
// of which names a column. λ is zero in a row with no edges, and if no row has
// an edge, Gates and Edges may be left out.
type Mixture struct {
	Scores Value
	// Gates is a column with the logit of each row's λ.
	Gates Value
	// Edges is a column of scores, and Outcomes has the column that each edge names.
	// The edges of row i end at Ends[i].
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
		m.Gates.Matrix = g.Fetch(m.Gates)
		m.Edges.Matrix = g.Fetch(m.Edges)
	}
}

// greatestLogit keeps λ below 1, so that a column that no edge names stays possible.
const greatestLogit = 12

// Split sets q to the softmax of a row's edges, and returns λ.
func (m Mixture) Split(row int, q []float32) float32 {
	lo, hi := m.Span(row)
	if lo == hi {
		return 0
	}
	Softmax(q, m.Edges.Data[lo:hi])
	logit := min(float64(m.Gates.Data[row]), greatestLogit)
	return float32(1 / (1 + math.Exp(-logit)))
}

// Loss returns weight times the summed negative log-likelihood of each row's targets.
func (m Mixture) Loss(g *Graph, targets [][]int, weight float32) Value {
	loss := g.zeros(1, 1)
	dScores := g.alloc(m.Scores.Rows, m.Scores.Cols)
	dGates := g.zeros(m.Scores.Rows, 1)
	dEdges := g.zeros(m.Edges.Rows, 1)
	edgeChances := g.alloc(m.Edges.Rows, 1)
	// byScores has the share of each target's probability that the scores explain.
	var byScores []float32
	for row, want := range targets {
		lo, hi := m.Span(row)
		outcomes := m.Outcomes[lo:hi]
		dRowEdges := dEdges.Data[lo:hi]
		// p is the softmax of the row's scores, until it is turned into their gradient below.
		p := dScores.Row(row)
		Softmax(p, m.Scores.Row(row))
		q := edgeChances.Data[lo:hi]
		lambda := m.Split(row, q)

		byScores = byScores[:0]
		for _, target := range want {
			total := (1 - lambda) * p[target]
			for i, outcome := range outcomes {
				if outcome == target {
					total += lambda * q[i]
				}
			}
			for i, outcome := range outcomes {
				if outcome == target {
					dRowEdges[i] -= lambda * q[i] / total
				}
			}
			byScores = append(byScores, (1-lambda)*p[target]/total)
			loss.Data[0] -= weight * float32(math.Log(float64(total)))
		}

		explained := f32.Sum(byScores)
		f32.Scale(p, p, explained)
		for i, target := range want {
			p[target] -= byScores[i]
		}
		if lo < hi {
			n := float32(len(want))
			byEdges := n - explained
			dGates.Data[row] = n*lambda - byEdges
			f32.AddScaled(dRowEdges, byEdges, q)
		}
	}
	if len(m.Outcomes) == 0 {
		return g.recordLoss(loss, m.Scores, dScores, weight)
	}
	return g.record(loss, func(dy Matrix, dx []Matrix) {
		for i, d := range []Matrix{dScores, dGates, dEdges} {
			f32.Scale(dx[i].Data, d.Data, weight*dy.Data[0])
		}
	}, m.Scores, m.Gates, m.Edges)
}
