package nn

import (
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// An LSTM is one recurrent layer. Its gates lie in the order input, forget,
// output, candidate.
type LSTM struct{ in, loop Linear }

// A State has an LSTM's output and memory after each of some rows. Only the output has a gradient.
type State struct{ Output, Memory Value }

// At returns the state after the given rows.
func (s State) At(g *Graph, rows []int) State {
	bags := Rows(rows)
	return State{Pool(g, s.Output, bags), Pool(g, s.Memory, bags)}
}

// LSTM declares a recurrent layer.
func (ps *Params) LSTM(name string, in, width int) LSTM {
	return LSTM{ps.Linear(name+".in", in, 4*width), ps.Linear(name+".loop", width, 4*width)}
}

// Apply reads sequences of the given lengths, which lie one after another in
// x. Each starts from its row of start, which gets no gradient, or from zero if
// start has no rows.
func (l LSTM) Apply(g *Graph, x Value, lengths []int, start State) State {
	return g.dev.Recur(l.loop, l.in.Apply(g, x), lengths, start)
}

func (g host) Recur(loop Linear, in Value, lengths []int, start State) State {
	w := loop.W.Rows
	rows, steps, order := interleave(lengths)
	// All but y and cells are in the order of rows: by time, and then by sequence.
	y, cells := g.alloc(in.Rows, w), g.alloc(in.Rows, w)
	gates, lastH, lastC, squashed := g.alloc(in.Rows, 4*w), g.zeros(in.Rows, w), g.zeros(in.Rows, w), g.alloc(in.Rows, w)
	product := g.looper(loop)
	defer product.release()
	for t := range len(steps) - 1 {
		lo, n := steps[t], steps[t+1]-steps[t]
		for i := lo; i < lo+n; i++ {
			if t > 0 {
				copy(lastH.Row(i), y.Row(rows[i]-1))
				copy(lastC.Row(i), cells.Row(rows[i]-1))
			} else if start.Output.Rows > 0 {
				copy(lastH.Row(i), start.Output.Row(order[i]))
				copy(lastC.Row(i), start.Memory.Row(order[i]))
			}
		}
		product.apply(gates.View(lo, 0, n, 4*w), lastH.View(lo, 0, n, w))
		for i := lo; i < lo+n; i++ {
			z, c := gates.Row(i), cells.Row(rows[i])
			f32.Add(z, z, in.Row(rows[i]))
			// The forget gate starts open, so that gradients reach far back.
			f32.AddScalar(z[w:2*w], z[w:2*w], 1)
			f32.Sigmoid(z[:3*w], z[:3*w])
			f32.Tanh(z[3*w:], z[3*w:])
			f32.Mul(c, z[w:2*w], lastC.Row(i))
			f32.FMA(c, z[:w], z[3*w:], c)
			f32.Tanh(squashed.Row(i), c)
			f32.Mul(y.Row(rows[i]), z[2*w:3*w], squashed.Row(i))
		}
	}
	out := g.record(y, func(dy Matrix, dx []Matrix) {
		dz, dh, dc := g.alloc(in.Rows, 4*w), g.zeros(len(lengths), w), g.zeros(len(lengths), w)
		back := kernel.NewFactor(1, g.cpu.mode(kernel.TransB), loop.W.Matrix)
		defer back.Release()
		for t := len(steps) - 2; t >= 0; t-- {
			lo, n := steps[t], steps[t+1]-steps[t]
			for s := range n {
				i := lo + s
				z, d, h, c, above, before := gates.Row(i), dz.Row(i), dh.Row(s), dc.Row(s), dy.Row(rows[i]), lastC.Row(i)
				for j, tanh := range squashed.Row(i) {
					input, forget, output, candidate := z[j], z[w+j], z[2*w+j], z[3*w+j]
					toH := h[j] + above[j]
					toC := c[j] + toH*output*(1-tanh*tanh)
					d[j], d[w+j] = toC*candidate*input*(1-input), toC*before[j]*forget*(1-forget)
					d[2*w+j], d[3*w+j] = toH*tanh*output*(1-output), toC*input*(1-candidate*candidate)
					h[j], c[j] = 0, toC*forget
				}
				copy(dx[0].Row(rows[i]), d)
			}
			back.Gemm(1, dh.View(0, 0, n, w), dz.View(lo, 0, n, 4*w))
		}
		loop.learn(g, lastH, dz)
	}, in)
	return State{out, Value{Matrix: cells}}
}

// A looper applies one layer at every step. A step has few rows, so laying out
// the weights for each would cost more than its product.
type looper struct {
	Linear
	weights kernel.Factor
}

func (g host) looper(l Linear) *looper {
	if l.W.packed != nil {
		return &looper{Linear: l}
	}
	return &looper{l, kernel.NewFactor(1, g.cpu.mode(0), l.W.Matrix)}
}

func (l *looper) apply(y, x Matrix) {
	if l.W.packed != nil {
		l.W.packed.Apply(y, x)
		return
	}
	for i := range y.Rows {
		copy(y.Row(i), l.B.Data)
	}
	l.weights.Gemm(1, y, x)
}

func (l *looper) release() {
	if l.W.packed == nil {
		l.weights.Release()
	}
}

// interleave orders the rows of sequences by time, so that one product serves
// a step of them all. Step t is rows[steps[t]:steps[t+1]]. Within a step the
// sequences lie in the given order, longest first.
func interleave(lengths []int) (rows, steps, order []int) {
	first := make([]int, len(lengths)+1)
	for i, n := range lengths {
		first[i+1], order = first[i]+n, append(order, i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return lengths[b] - lengths[a] })
	steps = []int{0}
	for t := 0; len(rows) < first[len(lengths)]; t++ {
		for _, s := range order {
			if lengths[s] <= t {
				break
			}
			rows = append(rows, first[s]+t)
		}
		steps = append(steps, len(rows))
	}
	return rows, steps, order
}
