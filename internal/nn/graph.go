package nn

import (
	"math/rand/v2"
	"sync"

	"gorgonia.org/gorgonia"
)

// A Value is the output of a layer. It is valid until its graph is reset.
type Value struct {
	// Matrix has data only on the processor. Graph.Read works on any device.
	Matrix
	// Buffer is what another device knows the value by.
	Buffer any
	node   *gorgonia.Node
}

// A Graph runs layers and owns their memory. It is for one goroutine.
type Graph struct {
	// Batch is about how many rows, such as words, a network should read in one pass.
	Batch int

	dev Device
	cpu CPU
	// slabs are reused after Reset. Memory is taken from slabs[slab][used:].
	slabs      [][]float32
	slab, used int

	// The rest is nil unless the graph trains.
	tape  *tape
	grads map[*Param]*gradient
	rand  *rand.Rand
}

// NewGraph returns a graph that runs forward on the processor.
func NewGraph(cpu CPU) *Graph {
	// These rows are enough to fill the kernel's tiles, and few enough to stay in the cache.
	const batch = 120
	g := &Graph{Batch: batch, cpu: cpu}
	g.dev = host{g}
	return g
}

// On returns a graph that runs forward on a device.
func On(dev Device, batch int) *Graph { return &Graph{Batch: batch, dev: dev} }

// Device returns the graph's device.
func (g *Graph) Device() Device { return g.dev }

// Training reports whether the graph records a backward pass.
func (g *Graph) Training() bool { return g.tape != nil }

// Rand is the training step's source of randomness.
func (g *Graph) Rand() *rand.Rand { return g.rand }

// Reset frees every value.
func (g *Graph) Reset() { g.dev.Reset() }

// Scope runs f, and then frees the values that f made. In training they are
// kept for the backward pass.
func (g *Graph) Scope(f func()) {
	mark := g.dev.Mark()
	f()
	if !g.Training() {
		g.dev.Free(mark)
	}
}

// Input returns a copy of m as a value. It has no gradient.
func (g *Graph) Input(m Matrix) Value { return g.dev.Input(m) }

// Fetch returns the numbers of a value. They are filled in by the next Wait, and last
// as long as the value. A caller that changes them must not use the value again.
func (g *Graph) Fetch(x Value) Matrix { return g.dev.Fetch(x) }

// Wait returns when the device has done all that it was given.
func (g *Graph) Wait() { g.dev.Wait() }

// Read fetches one value and waits for it.
func (g *Graph) Read(x Value) Matrix {
	m := g.Fetch(x)
	g.Wait()
	return m
}

// slabSize is the fewest floats that a graph takes from the heap at a time.
const slabSize = 1 << 20

// alloc returns a matrix that may hold anything.
func (g *Graph) alloc(rows, cols int) Matrix {
	// The room is whole cache lines, and never empty, since gorgonia needs two elements.
	const cacheLine = 16
	n := (rows*cols + cacheLine) &^ (cacheLine - 1)
	// A slab that is in use and too full is left behind. An unused slab that is too small is replaced.
	inUse := g.slab < len(g.slabs) && g.used > 0
	if inUse && g.used+n > len(g.slabs[g.slab]) {
		g.slab++
		g.used = 0
	}
	if g.slab == len(g.slabs) {
		g.slabs = append(g.slabs, nil)
	}
	if len(g.slabs[g.slab]) < n {
		g.slabs[g.slab] = make([]float32, max(n+n/4, slabSize))
	}
	data := g.slabs[g.slab][g.used : g.used+rows*cols : g.used+n]
	g.used += n
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data}
}

func (g *Graph) zeros(rows, cols int) Matrix {
	m := g.alloc(rows, cols)
	clear(m.Data)
	return m
}

// A backward function adds to dx, which has a matrix of zeros for each input,
// and to the gradients of the layer's parameters. It must not change dy.
type backward func(dy Matrix, dx []Matrix)

// record makes y the output of a layer with the given inputs. The closure back is
// allocated even when serving, which drops it, so the busiest layers return before they call record.
func (g *Graph) record(y Matrix, back backward, inputs ...Value) Value {
	if g.tape == nil {
		return Value{Matrix: y}
	}
	return Value{Matrix: y, node: g.tape.add(g, y, back, inputs)}
}

// Graphs lends out graphs that run forward on one core, so that their memory
// is reused. The zero value is ready, and safe for concurrent use.
type Graphs struct{ pool sync.Pool }

// With calls f with an empty graph.
func (gs *Graphs) With(f func(*Graph)) {
	g, ok := gs.pool.Get().(*Graph)
	if !ok {
		g = NewGraph(CPU{})
	}
	g.Reset()
	f(g)
	gs.pool.Put(g)
}
