package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// A GRU is one recurrent layer. Its gates lie in the order reset, update, candidate.
type GRU struct {
	// in reads the input, and loop reads the output of the step before.
	in, loop Linear
}

// GRU declares a recurrent layer.
func (ps *Params) GRU(name string, in, width int) GRU {
	return GRU{
		in:   ps.Linear(name+".in", in, 3*width),
		loop: ps.Linear(name+".loop", width, 3*width),
	}
}

// Apply reads sequences of the given lengths, which lie one after another in x.
// Each starts from its row of start, or from zero if start has no rows.
func (l GRU) Apply(g *Graph, x Value, lengths []int, start Value) Value {
	return g.dev.Gate(l.loop, l.in.Apply(g, x), lengths, start)
}

// A gruPass is one application of a GRU, with what its backward pass needs.
type gruPass struct {
	schedule
	loop Linear
	// outputs is in the order of the input.
	outputs Matrix
	// The other matrices are in the order of the schedule. A row of gates has the
	// reset gate, the update gate, and the loop's part of the candidate.
	gates, candidates, lastOutputs Matrix
}

func (g host) Gate(loop Linear, in Value, lengths []int, start Value) Value {
	w := loop.W.Rows
	p := gruPass{
		schedule:    newSchedule(lengths),
		loop:        loop,
		outputs:     g.alloc(in.Rows, w),
		gates:       g.alloc(in.Rows, 3*w),
		candidates:  g.alloc(in.Rows, w),
		lastOutputs: g.zeros(in.Rows, w),
	}
	p.forward(g, in.Matrix, start.Matrix)
	if !g.Training() {
		return Value{Matrix: p.outputs}
	}
	// Only the copy escapes to the heap, so serving does not pay for it.
	kept := p
	back := func(dy Matrix, dx []Matrix) { kept.backward(g, dy, dx) }
	if start.Rows == 0 {
		return g.record(p.outputs, back, in)
	}
	return g.record(p.outputs, back, in, start)
}

func (p *gruPass) forward(g host, in, start Matrix) {
	w := p.loop.W.Rows
	product := g.looper(p.loop)
	defer product.release()
	for t := range p.steps() {
		first, n := p.step(t)
		for i := first; i < first+n; i++ {
			if t > 0 {
				copy(p.lastOutputs.Row(i), p.outputs.Row(p.rows[i]-1))
			} else if start.Rows > 0 {
				copy(p.lastOutputs.Row(i), start.Row(p.sequences[i]))
			}
		}
		product.apply(p.gates.View(first, 0, n, 3*w), p.lastOutputs.View(first, 0, n, w))
		for i := first; i < first+n; i++ {
			z := p.gates.Row(i)
			x := in.Row(p.rows[i])
			f32.Add(z[:2*w], z[:2*w], x[:2*w])
			f32.Sigmoid(z[:2*w], z[:2*w])
			reset, update, looped := z[:w], z[w:2*w], z[2*w:]

			candidate := p.candidates.Row(i)
			f32.FMA(candidate, reset, looped, x[2*w:])
			f32.Tanh(candidate, candidate)

			output := p.outputs.Row(p.rows[i])
			f32.Sub(output, p.lastOutputs.Row(i), candidate)
			f32.FMA(output, output, update, candidate)
		}
	}
}

// backward fills the gradient of the input, and of the start if dx has a matrix for it.
func (p *gruPass) backward(g host, dy Matrix, dx []Matrix) {
	w := p.loop.W.Rows
	dGates := g.alloc(dy.Rows, 3*w)
	// dOutputs has, for each sequence, the gradient that comes back from its later steps.
	dOutputs := g.zeros(len(p.sequences), w)
	back := kernel.NewFactor(1, g.cpu.mode(kernel.TransB), p.loop.W.Matrix)
	defer back.Release()
	for t := p.steps() - 1; t >= 0; t-- {
		first, n := p.step(t)
		for place := range n {
			i := first + place
			z := p.gates.Row(i)
			dz := dGates.Row(i)
			dIn := dx[0].Row(p.rows[i])
			dOutput := dOutputs.Row(place)
			above := dy.Row(p.rows[i])
			last := p.lastOutputs.Row(i)
			for j, candidate := range p.candidates.Row(i) {
				reset, update := z[j], z[w+j]
				toOutput := dOutput[j] + above[j]
				toCandidate := toOutput * (1 - update) * (1 - candidate*candidate)
				dz[j] = toCandidate * z[2*w+j] * reset * (1 - reset)
				dz[w+j] = toOutput * (last[j] - candidate) * update * (1 - update)
				dz[2*w+j] = toCandidate * reset
				dIn[2*w+j] = toCandidate
				dOutput[j] = toOutput * update
			}
			copy(dIn, dz[:2*w])
		}
		back.Gemm(1, dOutputs.View(0, 0, n, w), dGates.View(first, 0, n, 3*w))
	}
	p.loop.learn(g, p.lastOutputs, dGates)
	if len(dx) > 1 {
		for place, sequence := range p.sequences {
			copy(dx[1].Row(sequence), dOutputs.Row(place))
		}
	}
}
