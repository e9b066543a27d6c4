package main

import "ensue/internal/nn"

// A trace has the calls that a network made on its device. It can make them again
// on another device, and peer.py makes them in PyTorch. Since peer.py reads the
// fields of every struct by their order, the exported fields must not be reordered.
type trace struct {
	Name string
	// Items counts what the network read, and Unit says whether they are words or documents.
	Items   int
	Unit    string
	Steps   []step
	Weights map[string]matrix
	// Seconds is the time of one replay on the GPU.
	Seconds float64

	// values is the number of the latest value.
	values int
}

// A step is one call on a device.
type step struct {
	Op string
	// In and Out have the numbers of values, which count from one. Zero is no value.
	In   []int
	Out  []int
	Args args
	// Want is what the processor returned to the host.
	Want []float32

	run call
}

// A call does a step on a device, and returns the values that it made.
type call func(d nn.Device, in []nn.Value) []nn.Value

// args has the arguments of a step that are not values, by the names that peer.py knows.
type args map[string]any

type matrix struct {
	Rows, Cols int
	Data       []float32
}

// replay makes every call of the trace on a device.
func (t *trace) replay(d nn.Device) {
	values := make([]nn.Value, t.values+1)
	var in []nn.Value
	for _, s := range t.Steps {
		in = in[:0]
		for _, id := range s.In {
			in = append(in, values[id])
		}
		for i, v := range s.run(d, in) {
			values[s.Out[i]] = v
		}
	}
}
