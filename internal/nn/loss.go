package nn

import (
	"math"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// recordLoss makes loss the output of a layer that reads x. The forward pass
// has found the gradient of the loss already: it is weight times d.
func (g *Graph) recordLoss(loss Matrix, x Value, d Matrix, weight float32) Value {
	return g.record(loss, func(dy Matrix, dx []Matrix) {
		f32.Scale(dx[0].Data, d.Data, weight*dy.Data[0])
	}, x)
}

// A Choice is a softmax over N consecutive scores, and any score that Right
// lists is a right answer. Right counts from Start, and is not empty.
type Choice struct {
	Start, N int
	Right    []int
}

// RowChoice is a choice among the columns of one row of scores.
func RowChoice(scores Value, row int, right ...int) Choice {
	return Choice{Start: row * scores.Cols, N: scores.Cols, Right: right}
}

// CrossEntropy returns weight times the summed negative log-likelihood of the
// choices, which must not overlap.
func CrossEntropy(g *Graph, scores Value, choices []Choice, weight float32) Value {
	loss := g.zeros(1, 1)
	d := g.zeros(scores.Rows, scores.Cols)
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
	return g.recordLoss(loss, scores, d, weight)
}

// Match returns weight times the summed cross-entropy of each row's softmax
// against a row of targets, which is a distribution or all zeros.
func Match(g *Graph, scores Value, targets Matrix, weight float32) Value {
	loss := g.zeros(1, 1)
	d := g.alloc(scores.Rows, scores.Cols)
	logs := g.alloc(1, scores.Cols).Data
	for i := range d.Rows {
		p := d.Row(i)
		want := targets.Row(i)
		Softmax(p, scores.Row(i))
		f32.Log(logs, p)
		loss.Data[0] -= weight * f32.DotProduct(want, logs)
		f32.Scale(p, p, f32.Sum(want))
		f32.Sub(p, p, want)
	}
	return g.recordLoss(loss, scores, d, weight)
}

// Divergence returns weight times the summed Kullback-Leibler divergence of
// the softmax of some rows from the uniform distribution.
func Divergence(g *Graph, scores Value, rows []int, weight float32) Value {
	loss := g.zeros(1, 1)
	d := g.zeros(scores.Rows, scores.Cols)
	p := g.alloc(1, scores.Cols).Data
	for _, i := range rows {
		Softmax(p, scores.Row(i))
		logs := d.Row(i)
		f32.Log(logs, p)
		loss.Data[0] += weight * (f32.DotProduct(p, logs) + float32(math.Log(float64(len(p)))))
		throughSoftmax(logs, logs, p)
	}
	return g.recordLoss(loss, scores, d, weight)
}

// Distance returns weight times the sum of the squared differences between x and a target.
func Distance(g *Graph, x Value, target Matrix, weight float32) Value {
	loss := g.alloc(1, 1)
	d := g.alloc(x.Rows, x.Cols)
	f32.Sub(d.Data, x.Data, target.Data)
	loss.Data[0] = weight * f32.SumOfSquares(d.Data)
	return g.recordLoss(loss, x, d, 2*weight)
}

// Cosines returns scale times the cosine of each row of a with each row of b.
// Like the losses that it feeds, it runs only on the processor.
func Cosines(g *Graph, a, b Value, scale float32) Value {
	left := g.directionsOf(a.Matrix)
	right := g.directionsOf(b.Matrix)
	y := g.zeros(a.Rows, b.Rows)
	g.cpu.product(kernel.TransB, y, left.units, right.units)
	f32.Scale(y.Data, y.Data, scale)
	return g.record(y, func(dy Matrix, dx []Matrix) {
		g.cpu.product(kernel.Plain, dx[0], dy, right.units)
		g.cpu.product(kernel.TransA, dx[1], dy, left.units)
		left.backward(dx[0], scale)
		right.backward(dx[1], scale)
	}, a, b)
}

// directions has the rows of a matrix scaled to unit length, and the lengths that they had.
type directions struct {
	units   Matrix
	lengths []float32
}

func (g *Graph) directionsOf(x Matrix) directions {
	d := directions{units: g.alloc(x.Rows, x.Cols), lengths: g.alloc(x.Rows, 1).Data}
	for i := range d.lengths {
		d.lengths[i] = float32(math.Sqrt(float64(f32.SumOfSquares(x.Row(i))) + 1e-12))
		f32.Scale(d.units.Row(i), x.Row(i), 1/d.lengths[i])
	}
	return d
}

// backward turns grad, the gradient of the unit rows, into scale times the gradient of the original rows.
func (d directions) backward(grad Matrix, scale float32) {
	for i, length := range d.lengths {
		row := grad.Row(i)
		unit := d.units.Row(i)
		f32.AddScaled(row, -f32.DotProduct(row, unit), unit)
		f32.Scale(row, row, scale/length)
	}
}
