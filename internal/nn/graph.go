// Package nn holds the layers of ensue's networks and the loop that fits them.
//
// A layer hands its work to a Device as soon as it is called, so that training
// and serving share one forward pass, and so that what is computed next may
// depend on it. In training the layer also becomes a node of a gorgonia graph,
// which orders the backward pass and sums the gradients.
//
// No built-in gorgonia op touches a forward value: several of them, such as
// Slice, Concat and SoftMax, give wrong results without an error.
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
	// So few rows fill the kernel's tiles and stay in the cache.
	g := &Graph{Batch: 120, cpu: cpu}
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

// Fetch returns the numbers of a value, which are there after Wait and last as
// long as the value. If they are changed, the value must not be used again.
func (g *Graph) Fetch(x Value) Matrix { return g.dev.Fetch(x) }

// Wait returns when the device has done all that it was given.
func (g *Graph) Wait() { g.dev.Wait() }

// Read fetches one value and waits for it.
func (g *Graph) Read(x Value) Matrix {
	m := g.Fetch(x)
	g.Wait()
	return m
}

const slabSize = 1 << 20

// alloc returns a matrix that may hold anything.
func (g *Graph) alloc(rows, cols int) Matrix {
	// Whole cache lines, and never nothing: gorgonia needs two elements.
	n := (rows*cols + 16) &^ 15
	if g.slab < len(g.slabs) && g.used > 0 && g.used+n > len(g.slabs[g.slab]) {
		g.slab, g.used = g.slab+1, 0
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

// A backward function adds to dx, which has a matrix for each input, and to
// the gradients of the layer's parameters. It must not change dy.
type backward func(dy Matrix, dx []Matrix)

// record makes y the output of a layer with the given inputs. Its closure is
// allocated even if it is not kept, so busy layers return early when serving.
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
