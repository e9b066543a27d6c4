package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Norm is layer normalisation.
type Norm struct{ Gain, Bias *Param }

// Norm declares a layer normalisation.
func (ps *Params) Norm(name string, cols int) Norm {
	return Norm{Gain: ps.Vector(name+".gain", cols, 1), Bias: ps.Vector(name+".bias", cols, 0)}
}

// Apply normalises each row of a+b.
func (n Norm) Apply(g *Graph, a, b Value) Value { return g.dev.Norm(n, a, b) }

func (g host) Norm(n Norm, a, b Value) Value {
	y := g.alloc(a.Rows, a.Cols)
	scale := g.alloc(a.Rows, 1).Data
	// unit has the rows before their gain and bias. Only training needs to keep it apart from y.
	unit := y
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
		cols := float32(y.Cols)
		dGain := g.grad(n.Gain).Data
		dBias := g.grad(n.Bias).Data
		for i := range y.Rows {
			u := unit.Row(i)
			d := dx[0].Row(i)
			f32.FMA(dGain, dy.Row(i), u, dGain)
			f32.Add(dBias, dBias, dy.Row(i))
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

// Tanh returns the hyperbolic tangent of x.
func Tanh(g *Graph, x Value) Value { return g.dev.Tanh(x) }

func (g host) Tanh(x Value) Value {
	y := g.alloc(x.Rows, x.Cols)
	f32.Tanh(y.Data, x.Data)
	return g.record(y, func(dy Matrix, dx []Matrix) {
		d := dx[0].Data
		f32.Mul(d, y.Data, y.Data)
		f32.SubFromScalar(d, d, 1)
		f32.Mul(d, d, dy.Data)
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
			copied := copy(row, x.Row(i))
			row = row[copied:]
		}
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i := range y.Rows {
			row := dy.Row(i)
			for _, d := range dx {
				copied := copy(d.Row(i), row)
				row = row[copied:]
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
	const stripRows = 8
	strip := g.alloc(1, stripRows*x.Cols).Data
	for i := range strip {
		strip[i] = 0
		if g.rand.Float32() >= share {
			strip[i] = 1 / (1 - share)
		}
	}
	y := g.alloc(x.Rows, x.Cols)
	starts := make([]int, x.Rows)
	for i := range starts {
		starts[i] = g.rand.IntN((stripRows - 1) * x.Cols)
		f32.Mul(y.Row(i), x.Row(i), strip[starts[i]:][:x.Cols])
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		for i, at := range starts {
			f32.Mul(dx[0].Row(i), dy.Row(i), strip[at:][:x.Cols])
		}
	}, x)
}
