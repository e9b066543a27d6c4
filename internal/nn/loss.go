package nn

import (
	"math"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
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

// Match returns weight times the summed cross-entropy of each row's softmax
// against a row of targets, which is a distribution or all zeros.
func Match(g *Graph, scores Value, targets Matrix, weight float32) Value {
	loss, d, logs := g.zeros(1, 1), g.alloc(scores.Rows, scores.Cols), g.alloc(1, scores.Cols).Data
	for i := range d.Rows {
		p, want := d.Row(i), targets.Row(i)
		Softmax(p, scores.Row(i))
		f32.Log(logs, p)
		loss.Data[0] -= weight * f32.DotProduct(want, logs)
		f32.Scale(p, p, f32.Sum(want))
		f32.Sub(p, p, want)
	}
	return g.record(loss, func(dy Matrix, dx []Matrix) { f32.Scale(dx[0].Data, d.Data, weight*dy.Data[0]) }, scores)
}

// Divergence returns weight times the summed Kullback-Leibler divergence of
// the softmax of some rows from the uniform distribution.
func Divergence(g *Graph, scores Value, rows []int, weight float32) Value {
	loss, d, p := g.zeros(1, 1), g.zeros(scores.Rows, scores.Cols), g.alloc(1, scores.Cols).Data
	for _, i := range rows {
		Softmax(p, scores.Row(i))
		logs := d.Row(i)
		f32.Log(logs, p)
		loss.Data[0] += weight * (f32.DotProduct(p, logs) + float32(math.Log(float64(len(p)))))
		throughSoftmax(logs, logs, p)
	}
	return g.record(loss, func(dy Matrix, dx []Matrix) { f32.Scale(dx[0].Data, d.Data, weight*dy.Data[0]) }, scores)
}

// Distance returns weight times the sum of the squares of x less a target.
func Distance(g *Graph, x Value, target Matrix, weight float32) Value {
	loss, d := g.alloc(1, 1), g.alloc(x.Rows, x.Cols)
	f32.Sub(d.Data, x.Data, target.Data)
	loss.Data[0] = weight * f32.SumOfSquares(d.Data)
	return g.record(loss, func(dy Matrix, dx []Matrix) { f32.Scale(dx[0].Data, d.Data, 2*weight*dy.Data[0]) }, x)
}

// Cosines returns scale times the cosine of each row of a with each row of b.
// Like the losses that it feeds, it runs only on the processor.
func Cosines(g *Graph, a, b Value, scale float32) Value {
	var units, lengths [2]Matrix
	for side, x := range []Value{a, b} {
		units[side], lengths[side] = g.alloc(x.Rows, x.Cols), g.alloc(x.Rows, 1)
		for i := range x.Rows {
			lengths[side].Data[i] = float32(math.Sqrt(float64(f32.SumOfSquares(x.Row(i))) + 1e-12))
			f32.Scale(units[side].Row(i), x.Row(i), 1/lengths[side].Data[i])
		}
	}
	y := g.zeros(a.Rows, b.Rows)
	g.cpu.product(kernel.TransB, y, units[0], units[1])
	f32.Scale(y.Data, y.Data, scale)
	return g.record(y, func(dy Matrix, dx []Matrix) {
		g.cpu.product(0, dx[0], dy, units[1])
		g.cpu.product(kernel.TransA, dx[1], dy, units[0])
		for side, d := range dx {
			for i, length := range lengths[side].Data {
				row, unit := d.Row(i), units[side].Row(i)
				f32.AddScaled(row, -f32.DotProduct(row, unit), unit)
				f32.Scale(row, row, scale/length)
			}
		}
	}, a, b)
}
