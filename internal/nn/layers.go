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
func (l Linear) Apply(g *Graph, x Value) Value { return g.dev.Linear(l, x) }

func (g host) Linear(l Linear, x Value) Value {
	y := g.alloc(x.Rows, l.W.Cols)
	l.forward(g, y, x.Matrix)
	if !g.Training() {
		return Value{Matrix: y}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		if l.W.Cols == 1 {
			dw := g.grad(l.W).Data
			for i, d := range dy.Data {
				f32.Scale(dx[0].Row(i), l.W.Data, d)
				f32.AddScaled(dw, d, x.Row(i))
			}
			g.grad(l.B).Data[0] += f32.Sum(dy.Data)
			return
		}
		g.cpu.product(kernel.TransB, dx[0], dy, l.W.Matrix)
		l.learn(g, x.Matrix, dy)
	}, x)
}

func (l Linear) forward(g host, y, x Matrix) {
	if l.W.packed != nil {
		l.W.packed.Apply(y, x)
		return
	}
	// A product would pad one output to 32.
	if l.W.Cols == 1 {
		for i := range y.Rows {
			y.Row(i)[0] = f32.DotProduct(x.Row(i), l.W.Data) + l.B.Data[0]
		}
		return
	}
	for i := range y.Rows {
		copy(y.Row(i), l.B.Data)
	}
	g.cpu.product(0, y, x, l.W.Matrix)
}

func (l Linear) learn(g host, x, dy Matrix) {
	g.cpu.product(kernel.TransA, g.grad(l.W), x, dy)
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
func (n Norm) Apply(g *Graph, a, b Value) Value { return g.dev.Norm(n, a, b) }

func (g host) Norm(n Norm, a, b Value) Value {
	y, cols := g.alloc(a.Rows, a.Cols), float32(a.Cols)
	unit, scale := y, g.alloc(a.Rows, 1).Data
	if g.Training() {
		unit = g.alloc(a.Rows, a.Cols)
	}
	for i := range y.Rows {
		scale[i] = kernel.Standardize(unit.Row(i), a.Row(i), b.Row(i))
		f32.FMA(y.Row(i), unit.Row(i), n.Gain.Data, n.Bias.Data)
	}
	if !g.Training() {
		return Value{Matrix: y}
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

// GELU returns x·Φ(x).
func GELU(g *Graph, x Value) Value { return g.dev.GELU(x) }

func (g host) GELU(x Value) Value {
	y := g.alloc(x.Rows, x.Cols)
	kernel.GELU(y.Data, x.Data)
	if !g.Training() {
		return Value{Matrix: y}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		kernel.GELUSlope(dx[0].Data, x.Data)
		f32.Mul(dx[0].Data, dx[0].Data, dy.Data)
	}, x)
}

// Add returns a+b.
func Add(g *Graph, a, b Value) Value { return g.dev.Add(a, b) }

func (g host) Add(a, b Value) Value {
	y := g.alloc(a.Rows, a.Cols)
	f32.Add(y.Data, a.Data, b.Data)
	return g.record(y, func(dy Matrix, dx []Matrix) {
		copy(dx[0].Data, dy.Data)
		copy(dx[1].Data, dy.Data)
	}, a, b)
}

// Join sets values of one height side by side.
func Join(g *Graph, xs ...Value) Value { return g.dev.Join(xs) }

func (g host) Join(xs []Value) Value {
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
