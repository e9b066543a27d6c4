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
	l := Linear{ps.add(name+".w", weights, in, out, float32(0.7/math.Sqrt(float64(in)))), ps.Vector(name+".b", out, 0)}
	l.W.bias = l.B
	return l
}

// Apply returns x·W + B.
func (l Linear) Apply(g *Graph, x Value) Value {
	y := g.alloc(x.Rows, l.W.Cols)
	l.forward(g, y, x.Matrix)
	return g.record(y, func(dy Matrix, dx []Matrix) {
		g.dev.Product(kernel.TransB, dx[0], dy, l.W.Matrix)
		l.learn(g, x.Matrix, dy)
	}, x)
}

func (l Linear) forward(g *Graph, y, x Matrix) {
	if l.W.packed != nil {
		g.dev.Project(y, x, l.W.packed)
		return
	}
	for i := range y.Rows {
		copy(y.Row(i), l.B.Data)
	}
	g.dev.Product(0, y, x, l.W.Matrix)
}

func (l Linear) learn(g *Graph, x, dy Matrix) {
	g.dev.Product(kernel.TransA, g.grad(l.W), x, dy)
	db := g.grad(l.B).Data
	for i := range dy.Rows {
		f32.Add(db, db, dy.Row(i))
	}
}

// Norm is layer normalisation.
type Norm struct{ Gain, Bias *Param }

// Norm declares a layer normalisation.
func (ps *Params) Norm(name string, cols int) Norm {
	return Norm{ps.Vector(name+".gain", cols, 1), ps.Vector(name+".bias", cols, 0)}
}

// Apply normalises each row of a+b.
func (n Norm) Apply(g *Graph, a, b Value) Value {
	y, cols := g.alloc(a.Rows, a.Cols), float32(a.Cols)
	unit, scale := y, g.alloc(a.Rows, 1).Data
	if g.Training() {
		unit = g.alloc(a.Rows, a.Cols)
	}
	for i := range y.Rows {
		u := unit.Row(i)
		f32.Add(u, a.Row(i), b.Row(i))
		f32.AddScalar(u, u, -f32.Sum(u)/cols)
		scale[i] = float32(1 / math.Sqrt(float64(f32.DotProduct(u, u)/cols)+1e-12))
		f32.Scale(u, u, scale[i])
		f32.FMA(y.Row(i), u, n.Gain.Data, n.Bias.Data)
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		gain, bias := g.grad(n.Gain).Data, g.grad(n.Bias).Data
		for i := range y.Rows {
			u, d := unit.Row(i), dx[0].Row(i)
			f32.FMA(gain, dy.Row(i), u, gain)
			f32.Add(bias, bias, dy.Row(i))
			f32.Mul(d, dy.Row(i), n.Gain.Data)
			mean := f32.Sum(d) / cols
			f32.AddScaled(d, -f32.DotProduct(d, u)/cols, u)
			f32.Affine(d, d, scale[i], -mean*scale[i])
			copy(dx[1].Row(i), d)
		}
	}, a, b)
}

// GELU returns x·Φ(x). Φ is taken as the sigmoid of an odd quintic, which
// keeps the result within 0.0001 of the exact one.
func GELU(g *Graph, x Value) Value {
	const c1, c3, c5 = 1.59501577, 7.40112920e-2, -7.03033577e-4
	y, tmp := g.alloc(x.Rows, x.Cols), g.alloc(4, x.Cols)
	u, square, phi, t := tmp.Row(0), tmp.Row(1), tmp.Row(2), tmp.Row(3)
	var slope Matrix
	if g.Training() {
		slope = g.alloc(x.Rows, x.Cols)
	}
	for i := range x.Rows {
		f32.Clamp(u, x.Row(i), -6, 6)
		f32.Mul(square, u, u)
		f32.Affine(phi, square, c5, c3)
		f32.Mul(phi, phi, square)
		f32.AddScalar(phi, phi, c1)
		f32.Mul(phi, phi, u)
		f32.Sigmoid(phi, phi)
		f32.Mul(y.Row(i), x.Row(i), phi)
		if g.Training() {
			s := slope.Row(i)
			f32.Affine(s, square, 5*c5, 3*c3)
			f32.Mul(s, s, square)
			f32.AddScalar(s, s, c1)
			f32.Affine(t, phi, -1, 1)
			f32.Mul(s, s, t)
			f32.FMA(s, s, y.Row(i), phi)
		}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) { f32.Mul(dx[0].Data, dy.Data, slope.Data) }, x)
}

// Add returns a+b.
func Add(g *Graph, a, b Value) Value {
	y := g.alloc(a.Rows, a.Cols)
	f32.Add(y.Data, a.Data, b.Data)
	return g.record(y, func(dy Matrix, dx []Matrix) {
		copy(dx[0].Data, dy.Data)
		copy(dx[1].Data, dy.Data)
	}, a, b)
}

// Join sets values of one height side by side.
func Join(g *Graph, xs ...Value) Value {
	cols := 0
	for _, x := range xs {
		cols += x.Cols
	}
	y := g.alloc(xs[0].Rows, cols)
	for i := range y.Rows {
		row := y.Row(i)
		for _, x := range xs {
			row = row[copy(row, x.Row(i)):]
		}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i := range y.Rows {
			row := dy.Row(i)
			for _, d := range dx {
				row = row[copy(d.Row(i), row):]
			}
		}
	}, xs...)
}

// Dropout zeroes a share of x while training, and scales up the rest.
func Dropout(g *Graph, x Value, share float32) Value {
	if !g.Training() {
		return x
	}
	// Each row's mask is a window on one strip, which saves most of the draws.
	strip := g.alloc(1, 8*x.Cols).Data
	for i := range strip {
		strip[i] = 0
		if g.rand.Float32() >= share {
			strip[i] = 1 / (1 - share)
		}
	}
	y, starts := g.alloc(x.Rows, x.Cols), make([]int, x.Rows)
	for i := range starts {
		starts[i] = g.rand.IntN(7 * x.Cols)
		f32.Mul(y.Row(i), x.Row(i), strip[starts[i]:][:x.Cols])
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i, at := range starts {
			f32.Mul(dx[0].Row(i), dy.Row(i), strip[at:][:x.Cols])
		}
	}, x)
}
