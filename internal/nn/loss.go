package nn

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// Softmax sets p to the softmax of scores. The two may be one slice.
func Softmax(p, scores []float32) {
	f32.AddScalar(p, scores, -f32.Max(scores))
	// The floor keeps denormal numbers, which are slow, out of the gradients.
	f32.Clamp(p, p, -30, 0)
	f32.Exp(p, p)
	f32.Scale(p, p, 1/f32.Sum(p))
}

// A Choice is a softmax over N consecutive scores, of which any one in Right
// is a right answer. Right counts from Start, and is not empty.
type Choice struct {
	Start, N int
	Right    []int
}

// RowChoice is a choice among the columns of one row of scores.
func RowChoice(scores Value, row int, right ...int) Choice {
	return Choice{row * scores.Cols, scores.Cols, right}
}

// CrossEntropy returns weight times the summed negative log-likelihood of the
// choices, which must not overlap.
func CrossEntropy(g *Graph, scores Value, choices []Choice, weight float32) Value {
	loss, d := g.zeros(1, 1), g.zeros(scores.Rows, scores.Cols)
	for _, c := range choices {
		p := d.Data[c.Start:][:c.N]
		Softmax(p, scores.Data[c.Start:][:c.N])
		var right float32
		for _, i := range c.Right {
			right += p[i]
		}
		loss.Data[0] -= weight * float32(math.Log(float64(right)))
		for _, i := range c.Right {
			p[i] -= p[i] / right
		}
	}
	return g.record(loss, func(dy Matrix, dx []Matrix) { f32.Scale(dx[0].Data, d.Data, weight*dy.Data[0]) }, scores)
}
