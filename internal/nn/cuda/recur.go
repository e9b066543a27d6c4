package cuda

import (
	"math/bits"

	"ensue/internal/nn"
)

// A loop is a CUDA graph of some steps of a recurrent layer. A step is a small
// product and a small kernel, which take less time to run than to launch.
type loop struct {
	graph handle
	// sweep is where the graph finds its inputs and outputs, since its own arguments are fixed.
	sweep span[sweep]
	// last has each sequence's latest output.
	last matrix
}

// A loopKey names a loop. A graph's sizes are fixed, so they are
// rounded up to powers of two, and a few graphs serve every batch.
type loopKey struct {
	weights          *nn.Param
	sequences, steps int
}

const (
	leastSequences = 8
	// mostSteps is the length of the longest graph. Longer sequences launch it again.
	mostSteps = 16
)

// roundUp returns the least power of two that is n or more.
func roundUp(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// Recur implements nn.Device.
func (s *Stream) Recur(layer nn.Linear, in nn.Value, lengths []int, start nn.State) nn.State {
	output := s.values.matrix(in.Rows, layer.W.Rows)
	memory := s.values.matrix(in.Rows, layer.W.Rows)
	work := sweep{in: of(in), output: output, memory: memory, start: of(start.Memory)}
	s.sweep(recur, layer, work, lengths, start.Output)
	return nn.State{Output: value(output), Memory: value(memory)}
}

// Gate implements nn.Device.
func (s *Stream) Gate(layer nn.Linear, in nn.Value, lengths []int, start nn.Value) nn.Value {
	output := s.values.matrix(in.Rows, layer.W.Rows)
	s.sweep(gate, layer, sweep{in: of(in), output: output}, lengths, start)
	return value(output)
}

// sweep queues a recurrent layer over whole sequences. The kernel cell does one step.
func (s *Stream) sweep(cell kernel[recurArgs], layer nn.Linear, work sweep, lengths []int, start nn.Value) {
	ends := make([]int32, len(lengths))
	var longest, end int
	for i, n := range lengths {
		longest = max(longest, n)
		end += n
		ends[i] = int32(end)
	}
	key := loopKey{
		weights:   layer.W,
		sequences: max(roundUp(len(lengths)), leastSequences),
		steps:     min(roundUp(longest), mostSteps),
	}
	l := s.loops[key]
	if l == nil {
		l = s.newLoop(cell, layer, key)
		s.loops[key] = l
	}
	work.ends = send(s, ends)
	last := l.last.slice(0, len(lengths))
	add.launch(s, last.threads(), addArgs{y: last, a: of(start)})
	for first := 0; first < longest; first += key.steps {
		work.first = int32(first)
		aim.launch(s, 1, aimArgs{at: l.sweep, sweep: work})
		s.queue = append(s.queue, func() { s.cu.GraphLaunch(l.graph, s.stream) })
	}
}

// newLoop captures the graph for a key. It first runs all that is queued, so that the graph has only its own steps.
func (s *Stream) newLoop(cell kernel[recurArgs], layer nn.Linear, key loopKey) *loop {
	l := &loop{last: s.kept.matrix(key.sequences, layer.W.Rows)}
	l.sweep, _ = reserve[sweep](&s.kept, 1)
	gates := s.kept.matrix(key.sequences, layer.W.Cols)
	weights := s.outputs(layer.W)
	gates.bias = s.vector(layer.B).data

	// cuBLAS loads a kernel on its first use, which is best kept out of a capture.
	add.launch(s, l.last.threads(), addArgs{y: l.last})
	s.multiply(gates, l.last, weights)
	s.Wait()

	for step := range int32(key.steps) {
		s.multiply(gates, l.last, weights)
		args := recurArgs{sweep: l.sweep, gates: gates, last: l.last, step: step}
		cell.launch(s, key.sequences*l.last.stride(), args)
	}
	l.graph = s.capture()
	return l
}

// capture turns the queue into a graph, and does not run it.
func (s *Stream) capture() (exec handle) {
	s.alone(func() {
		var graph handle
		s.cu.StreamBeginCapture(s.stream, captureRelaxed)
		launchErr := try(s.launchQueue)
		// A capture must end even if it failed, or the stream could not be closed.
		endErr := try(func() { s.cu.StreamEndCapture(s.stream, &graph) })
		if launchErr != nil {
			panic(launchErr)
		}
		if endErr != nil {
			panic(endErr)
		}
		defer s.cu.GraphDestroy(graph)
		s.cu.GraphInstantiate(&exec, graph, 0)
	})
	s.queue = s.queue[:0]
	return exec
}
