package nn

import (
	"slices"

	"ensue/internal/nn/kernel"
)

// A schedule orders the rows of sequences by time, so that one product serves
// a step of them all. Within a step the sequences lie longest first, so a
// sequence has the same place in each of its steps.
type schedule struct {
	// rows has the row of the input that lies at each position of the schedule.
	rows []int
	// starts has the first position of each step, and then the number of positions.
	starts []int
	// sequences has the sequence that lies at each place of a step.
	sequences []int
}

// newSchedule orders sequences of the given lengths, which lie end to end in the input.
func newSchedule(lengths []int) schedule {
	sequences := make([]int, len(lengths))
	firstRows := make([]int, len(lengths))
	total := 0
	for i, n := range lengths {
		sequences[i] = i
		firstRows[i] = total
		total += n
	}
	slices.SortStableFunc(sequences, func(a, b int) int { return lengths[b] - lengths[a] })

	rows := make([]int, 0, total)
	starts := []int{0}
	for t := 0; len(rows) < total; t++ {
		for _, s := range sequences {
			if lengths[s] <= t {
				break
			}
			rows = append(rows, firstRows[s]+t)
		}
		starts = append(starts, len(rows))
	}
	return schedule{rows: rows, starts: starts, sequences: sequences}
}

// steps is the length of the longest sequence.
func (s schedule) steps() int { return len(s.starts) - 1 }

// step returns the first position of step t, and the number of sequences that reach that step.
func (s schedule) step(t int) (first, n int) {
	return s.starts[t], s.starts[t+1] - s.starts[t]
}

// A looper applies one layer at every step. A step has few rows, so laying out
// the weights anew at each step would cost more than the step's product.
type looper struct {
	Linear
	// weights is unused if the layer has 8-bit weights, which are packed already.
	weights kernel.Factor
}

func (g host) looper(l Linear) *looper {
	if l.W.packed != nil {
		return &looper{Linear: l}
	}
	return &looper{Linear: l, weights: kernel.NewFactor(1, g.cpu.mode(kernel.Plain), l.W.Matrix)}
}

func (l *looper) apply(y, x Matrix) {
	if l.W.packed != nil {
		l.W.packed.Apply(y, x)
		return
	}
	fillRows(y, l.B.Data)
	l.weights.Gemm(1, y, x)
}

func (l *looper) release() {
	if l.W.packed == nil {
		l.weights.Release()
	}
}
