package nn

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// An LSTM is one recurrent layer. Its gates lie in the order input, forget,
// output, candidate.
type LSTM struct {
	// in reads the input, and loop reads the output of the step before.
	in, loop Linear
}

// A State has an LSTM's output and memory after each row that it has read. Only the output has a gradient.
type State struct{ Output, Memory Value }

// At returns the state after the given rows.
func (s State) At(g *Graph, rows []int) State {
	bags := Rows(rows)
	return State{Output: Pool(g, s.Output, bags), Memory: Pool(g, s.Memory, bags)}
}

// LSTM declares a recurrent layer.
func (ps *Params) LSTM(name string, in, width int) LSTM {
	return LSTM{
		in:   ps.Linear(name+".in", in, 4*width),
		loop: ps.Linear(name+".loop", width, 4*width),
	}
}

// Apply reads sequences of the given lengths, which lie one after another in
// x. Each starts from its row of start, which gets no gradient, or from zero if
// start has no rows.
func (l LSTM) Apply(g *Graph, x Value, lengths []int, start State) State {
	return g.dev.Recur(l.loop, l.in.Apply(g, x), lengths, start)
}

// An lstmPass is one application of an LSTM, with what its backward pass needs.
type lstmPass struct {
	schedule
	loop Linear
	// outputs and memories are in the order of the input.
	outputs, memories Matrix
	// The other matrices are in the order of the schedule. In squashed is the tanh of each memory.
	gates, lastOutputs, lastMemories, squashed Matrix
}

func (g host) Recur(loop Linear, in Value, lengths []int, start State) State {
	w := loop.W.Rows
	p := lstmPass{
		schedule:     newSchedule(lengths),
		loop:         loop,
		outputs:      g.alloc(in.Rows, w),
		memories:     g.alloc(in.Rows, w),
		gates:        g.alloc(in.Rows, 4*w),
		lastOutputs:  g.zeros(in.Rows, w),
		lastMemories: g.zeros(in.Rows, w),
		squashed:     g.alloc(in.Rows, w),
	}
	p.forward(g, in.Matrix, start)
	state := State{Output: Value{Matrix: p.outputs}, Memory: Value{Matrix: p.memories}}
	if g.Training() {
		// Only the copy escapes to the heap, so serving does not pay for it.
		kept := p
		state.Output = g.record(p.outputs, func(dy Matrix, dx []Matrix) { kept.backward(g, dy, dx[0]) }, in)
	}
	return state
}

func (p *lstmPass) forward(g host, in Matrix, start State) {
	w := p.loop.W.Rows
	product := g.looper(p.loop)
	defer product.release()
	for t := range p.steps() {
		first, n := p.step(t)
		for i := first; i < first+n; i++ {
			if t > 0 {
				copy(p.lastOutputs.Row(i), p.outputs.Row(p.rows[i]-1))
				copy(p.lastMemories.Row(i), p.memories.Row(p.rows[i]-1))
			} else if start.Output.Rows > 0 {
				copy(p.lastOutputs.Row(i), start.Output.Row(p.sequences[i]))
				copy(p.lastMemories.Row(i), start.Memory.Row(p.sequences[i]))
			}
		}
		product.apply(p.gates.View(first, 0, n, 4*w), p.lastOutputs.View(first, 0, n, w))
		for i := first; i < first+n; i++ {
			z := p.gates.Row(i)
			input, forget, output, candidate := z[:w], z[w:2*w], z[2*w:3*w], z[3*w:]
			f32.Add(z, z, in.Row(p.rows[i]))
			// The forget gate starts open, so that gradients reach far back.
			f32.AddScalar(forget, forget, 1)
			f32.Sigmoid(z[:3*w], z[:3*w])
			f32.Tanh(candidate, candidate)

			memory := p.memories.Row(p.rows[i])
			f32.Mul(memory, forget, p.lastMemories.Row(i))
			f32.FMA(memory, input, candidate, memory)
			f32.Tanh(p.squashed.Row(i), memory)
			f32.Mul(p.outputs.Row(p.rows[i]), output, p.squashed.Row(i))
		}
	}
}

func (p *lstmPass) backward(g host, dy, dIn Matrix) {
	w := p.loop.W.Rows
	dGates := g.alloc(dy.Rows, 4*w)
	// dOutputs and dMemories have, for each sequence, the gradients that come back from its later steps.
	dOutputs := g.zeros(len(p.sequences), w)
	dMemories := g.zeros(len(p.sequences), w)
	back := kernel.NewFactor(1, g.cpu.mode(kernel.TransB), p.loop.W.Matrix)
	defer back.Release()
	for t := p.steps() - 1; t >= 0; t-- {
		first, n := p.step(t)
		for place := range n {
			i := first + place
			z := p.gates.Row(i)
			dz := dGates.Row(i)
			dOutput := dOutputs.Row(place)
			dMemory := dMemories.Row(place)
			above := dy.Row(p.rows[i])
			lastMemory := p.lastMemories.Row(i)
			for j, tanh := range p.squashed.Row(i) {
				input, forget, output, candidate := z[j], z[w+j], z[2*w+j], z[3*w+j]
				toOutput := dOutput[j] + above[j]
				toMemory := dMemory[j] + toOutput*output*(1-tanh*tanh)
				dz[j] = toMemory * candidate * input * (1 - input)
				dz[w+j] = toMemory * lastMemory[j] * forget * (1 - forget)
				dz[2*w+j] = toOutput * tanh * output * (1 - output)
				dz[3*w+j] = toMemory * input * (1 - candidate*candidate)
				dOutput[j] = 0
				dMemory[j] = toMemory * forget
			}
			copy(dIn.Row(p.rows[i]), dz)
		}
		back.Gemm(1, dOutputs.View(0, 0, n, w), dGates.View(first, 0, n, 4*w))
	}
	p.loop.learn(g, p.lastOutputs, dGates)
}
