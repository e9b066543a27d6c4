package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// A GRU is one recurrent layer. Its gates lie in the order reset, update, candidate.
type GRU struct{ in, loop Linear }

// GRU declares a recurrent layer.
func (ps *Params) GRU(name string, in, width int) GRU {
	return GRU{ps.Linear(name+".in", in, 3*width), ps.Linear(name+".loop", width, 3*width)}
}

// Apply reads sequences of the given lengths, which lie one after another in x.
// Each starts from its row of start, or from zero if start has no rows.
func (l GRU) Apply(g *Graph, x Value, lengths []int, start Value) Value {
	return g.dev.Gate(l.loop, l.in.Apply(g, x), lengths, start)
}

// Reverse returns sequences with their rows in the opposite order.
func Reverse(g *Graph, x Value, lengths []int) Value {
	var rows Bags
	rows.Grow(x.Rows, x.Rows)
	for _, n := range lengths {
		first := rows.Len()
		for t := range n {
			rows.Put(first + n - 1 - t)
		}
	}
	return Pool(g, x, &rows)
}

func (g host) Gate(loop Linear, in Value, lengths []int, start Value) Value {
	w := loop.W.Rows
	rows, steps, order := interleave(lengths)
	// All but y are in the order of rows. The last third of gates is the loop's part of the candidate.
	y, gates, candidates, last := g.alloc(in.Rows, w), g.alloc(in.Rows, 3*w), g.alloc(in.Rows, w), g.zeros(in.Rows, w)
	product := g.looper(loop)
	defer product.release()
	for t := range len(steps) - 1 {
		lo, n := steps[t], steps[t+1]-steps[t]
		for i := lo; i < lo+n; i++ {
			if t > 0 {
				copy(last.Row(i), y.Row(rows[i]-1))
			} else if start.Rows > 0 {
				copy(last.Row(i), start.Row(order[i]))
			}
		}
		product.apply(gates.View(lo, 0, n, 3*w), last.View(lo, 0, n, w))
		for i := lo; i < lo+n; i++ {
			z, x, c, h := gates.Row(i), in.Row(rows[i]), candidates.Row(i), y.Row(rows[i])
			f32.Add(z[:2*w], z[:2*w], x[:2*w])
			f32.Sigmoid(z[:2*w], z[:2*w])
			f32.FMA(c, z[:w], z[2*w:], x[2*w:])
			f32.Tanh(c, c)
			f32.Sub(h, last.Row(i), c)
			f32.FMA(h, h, z[w:2*w], c)
		}
	}
	inputs := []Value{in, start}
	if start.Rows == 0 {
		inputs = inputs[:1]
	}
	return g.record(y, func(dy Matrix, dx []Matrix) {
		dz, dh := g.alloc(in.Rows, 3*w), g.zeros(len(lengths), w)
		back := kernel.NewFactor(1, g.cpu.mode(kernel.TransB), loop.W.Matrix)
		defer back.Release()
		for t := len(steps) - 2; t >= 0; t-- {
			lo, n := steps[t], steps[t+1]-steps[t]
			for s := range n {
				i := lo + s
				z, d, din, h, above, before := gates.Row(i), dz.Row(i), dx[0].Row(rows[i]), dh.Row(s), dy.Row(rows[i]), last.Row(i)
				for j, c := range candidates.Row(i) {
					reset, update, toH := z[j], z[w+j], h[j]+above[j]
					toC := toH * (1 - update) * (1 - c*c)
					d[j], d[w+j], d[2*w+j] = toC*z[2*w+j]*reset*(1-reset), toH*(before[j]-c)*update*(1-update), toC*reset
					din[2*w+j], h[j] = toC, toH*update
				}
				copy(din, d[:2*w])
			}
			back.Gemm(1, dh.View(0, 0, n, w), dz.View(lo, 0, n, 3*w))
		}
		loop.learn(g, last, dz)
		for s := 0; start.Rows > 0 && s < len(order); s++ {
			copy(dx[1].Row(order[s]), dh.Row(s))
		}
	}, inputs...)
}
