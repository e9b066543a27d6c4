package cuda

import (
	"cmp"
	"math/bits"

	"ensue/internal/nn"
)

// A loop is a CUDA graph of some steps of a recurrent layer. A step is a small
// product and a small kernel, which take less time to run than to launch.
type loop struct {
	graph handle
	sweep span[sweep]
	last  matrix
}

// A graph's sizes are fixed, so they are rounded up to powers of two.
type loopKey struct {
	weights          *nn.Param
	sequences, steps int
}

const mostSteps = 16

func roundUp(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// Recur implements nn.Device.
func (s *Stream) Recur(layer nn.Linear, in nn.Value, lengths []int, start nn.State) nn.State {
	output, memory := s.values.matrix(in.Rows, layer.W.Rows), s.values.matrix(in.Rows, layer.W.Rows)
	s.sweep(recur, layer, sweep{in: of(in), output: output, memory: memory, start: of(start.Memory)}, lengths, start.Output)
	return nn.State{Output: value(output), Memory: value(memory)}
}

// Gate implements nn.Device.
func (s *Stream) Gate(layer nn.Linear, in nn.Value, lengths []int, start nn.Value) nn.Value {
	output := s.values.matrix(in.Rows, layer.W.Rows)
	s.sweep(gate, layer, sweep{in: of(in), output: output}, lengths, start)
	return value(output)
}

// sweep runs a recurrent layer, of which cell is one step.
func (s *Stream) sweep(cell kernel[recurArgs], layer nn.Linear, w sweep, lengths []int, start nn.Value) {
	ends, longest, end := make([]int32, len(lengths)), 0, 0
	for i, n := range lengths {
		longest, end = max(longest, n), end+n
		ends[i] = int32(end)
	}
	key := loopKey{layer.W, max(roundUp(len(lengths)), 8), min(roundUp(longest), mostSteps)}
	l := s.loops[key]
	if l == nil {
		l = s.newLoop(cell, layer, key)
		s.loops[key] = l
	}
	w.ends = send(s, ends)
	last := l.last.slice(0, len(lengths))
	add.launch(s, last.threads(), addArgs{y: last, a: of(start)})
	for ; int(w.first) < longest; w.first += int32(key.steps) {
		aim.launch(s, 1, aimArgs{l.sweep, w})
		s.queue = append(s.queue, func() { s.cu.GraphLaunch(l.graph, s.stream) })
	}
}

func (s *Stream) newLoop(cell kernel[recurArgs], layer nn.Linear, key loopKey) *loop {
	l := &loop{last: s.kept.matrix(key.sequences, layer.W.Rows)}
	l.sweep, _ = reserve[sweep](&s.kept, 1)
	gates, weights := s.kept.matrix(key.sequences, layer.W.Cols), s.outputs(layer.W)
	gates.bias = s.vector(layer.B).data

	// cuBLAS loads a kernel on its first use, which is best kept out of a capture.
	add.launch(s, l.last.threads(), addArgs{y: l.last})
	s.multiply(gates, l.last, weights)
	s.Wait()

	for step := range int32(key.steps) {
		s.multiply(gates, l.last, weights)
		cell.launch(s, key.sequences*l.last.stride(), recurArgs{l.sweep, gates, l.last, step})
	}
	l.graph = s.capture()
	return l
}

// capture turns the queue into a graph, and does not run it.
func (s *Stream) capture() (exec handle) {
	s.alone(func() {
		var graph handle
		s.cu.StreamBeginCapture(s.stream, captureRelaxed)
		failed := try(func() {
			for _, launch := range s.queue {
				launch()
			}
		})
		// A capture must end even if it failed, or the stream could not be closed.
		if err := cmp.Or(failed, try(func() { s.cu.StreamEndCapture(s.stream, &graph) })); err != nil {
			panic(err)
		}
		defer s.cu.GraphDestroy(graph)
		s.cu.GraphInstantiate(&exec, graph, 0)
	})
	s.queue = s.queue[:0]
	return exec
}
