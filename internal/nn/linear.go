package nn

import (
	"math"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Linear is an affine layer. W has a row for each input.
type Linear struct{ W, B *Param }

// Linear declares an affine layer.
func (ps *Params) Linear(name string, in, out int) Linear {
	std := float32(0.7 / math.Sqrt(float64(in)))
	w := ps.add(name+".w", weights, in, out, std)
	w.bias = ps.Vector(name+".b", out, 0)
	return Linear{W: w, B: w.bias}
}

// Apply returns x·W + B.
func (l Linear) Apply(g *Graph, x Value) Value { return g.dev.Linear(l, x) }

func (g host) Linear(l Linear, x Value) Value {
	y := g.alloc(x.Rows, l.W.Cols)
	l.forward(g, y, x.Matrix)
	if !g.Training() {
		return Value{Matrix: y}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) { l.backward(g, x.Matrix, dy, dx[0]) }, x)
}

func (l Linear) forward(g host, y, x Matrix) {
	if l.W.packed != nil {
		l.W.packed.Apply(y, x)
		return
	}
	// A single output takes dot products, since a matrix product would pad it to 32 outputs.
	if l.W.Cols == 1 {
		for i := range y.Rows {
			y.Row(i)[0] = f32.DotProduct(x.Row(i), l.W.Data) + l.B.Data[0]
		}
		return
	}
	fillRows(y, l.B.Data)
	g.cpu.product(kernel.Plain, y, x, l.W.Matrix)
}

func (l Linear) backward(g host, x, dy, dx Matrix) {
	if l.W.Cols == 1 {
		dw := g.grad(l.W).Data
		for i, d := range dy.Data {
			f32.Scale(dx.Row(i), l.W.Data, d)
			f32.AddScaled(dw, d, x.Row(i))
		}
		g.grad(l.B).Data[0] += f32.Sum(dy.Data)
		return
	}
	g.cpu.product(kernel.TransB, dx, dy, l.W.Matrix)
	l.learn(g, x, dy)
}

// learn adds to the gradients of the layer's parameters, given its input and the gradient of its output.
func (l Linear) learn(g host, x, dy Matrix) {
	g.cpu.product(kernel.TransA, g.grad(l.W), x, dy)
	addRows(g.grad(l.B).Data, dy)
}

// fillRows copies one row into every row of m.
func fillRows(m Matrix, row []float32) {
	for i := range m.Rows {
		copy(m.Row(i), row)
	}
}

// addRows adds every row of m to sum.
func addRows(sum []float32, m Matrix) {
	for i := range m.Rows {
		f32.Add(sum, sum, m.Row(i))
	}
}
