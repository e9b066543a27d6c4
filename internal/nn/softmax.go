package nn

import "github.com/tphakala/simd/f32"

// Softmax sets p to the softmax of scores. The two may be one slice.
func Softmax(p, scores []float32) {
	f32.AddScalar(p, scores, -f32.Max(scores))
	// The floor keeps denormal numbers, which are slow, out of the gradients.
	f32.Clamp(p, p, -30, 0)
	f32.Exp(p, p)
	f32.Scale(p, p, 1/f32.Sum(p))
}

// Soften returns the softmax of each row, as a value that other layers can read.
func Soften(g *Graph, x Value) Value { return g.dev.Soften(x) }

func (g host) Soften(x Value) Value {
	y := g.alloc(x.Rows, x.Cols)
	for i := range y.Rows {
		Softmax(y.Row(i), x.Row(i))
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i := range y.Rows {
			throughSoftmax(dx[0].Row(i), dy.Row(i), y.Row(i))
		}
	}, x)
}

// throughSoftmax sets d to the gradient of some scores, given their softmax p and its gradient dp.
func throughSoftmax(d, dp, p []float32) {
	f32.AddScalar(d, dp, -f32.DotProduct(dp, p))
	f32.Mul(d, d, p)
}
