package nn

import "ensue/internal/nn/kernel"

// Matrix is a row-major view of float32 values.
type Matrix = kernel.Matrix

// A Device computes layers and holds their values, for one goroutine. Each
// method is described at the layer that calls it.
//
// A device may put work off until Wait, but is done with its arguments when a
// method returns. It reports a failure by panicking with an error, since a
// network can do nothing about one.
type Device interface {
	Input(m Matrix) Value
	Embed(table *Param, bags *Bags) Value
	Pool(x Value, bags *Bags) Value
	Linear(l Linear, x Value) Value
	Norm(n Norm, a, b Value) Value
	GELU(x Value) Value
	Tanh(x Value) Value
	Soften(x Value) Value
	Add(a, b Value) Value
	Join(xs []Value) Value
	Attention(qkv Value, lengths []int, heads int) Value
	Recur(loop Linear, in Value, lengths []int, start State) State
	Gate(loop Linear, in Value, lengths []int, start Value) Value
	Recall(queries, memory Value, ranges []Range) Value
	Relate(s PairScorer, x, y Value, pairs *Pairs) Value
	Scores(t Tied, x, amounts Value, boosts []Boost) Value
	Dots(t Tied, x Value, cells []Cell) Value
	Normalize(scores Value) Distribution
	// Overwrite copies src over a value of the same shape.
	Overwrite(dst, src Value)

	// The results of Fetch, Chances and Top are filled in by the next Wait.
	Fetch(x Value) Matrix
	Chances(d Distribution, cells []Cell) []float32
	Top(d Distribution, p Poll) []Place
	Wait()

	// Free frees the values that were made since Mark, and Reset frees every value.
	Mark() Mark
	Free(Mark)
	Reset()
}

// A Mark is a place in a device's memory.
type Mark struct{ Slab, Used int }

// CPU says how the processor multiplies. Results do not depend on the number of threads.
type CPU struct {
	Threads int
	// Half allows bfloat16 operands, which are precise enough for training.
	Half bool
}

// product adds a·b to c.
func (d CPU) product(mode kernel.Mode, c, a, b Matrix) {
	kernel.Gemm(d.Threads, d.mode(mode), c, a, b)
}

// mode adds the precision that d allows to the mode of a product.
func (d CPU) mode(mode kernel.Mode) kernel.Mode {
	if d.Half {
		return mode | kernel.Half
	}
	return mode
}

// host is the processor as a Device. It is the only device that trains, so each
// of its methods lies beside its layer, together with the backward pass.
type host struct{ *Graph }

func (g host) Input(m Matrix) Value {
	y := g.alloc(m.Rows, m.Cols)
	for i := range y.Rows {
		copy(y.Row(i), m.Row(i))
	}
	return g.record(y, func(Matrix, []Matrix) {})
}

func (host) Overwrite(dst, src Value) { copy(dst.Data, src.Data) }
func (host) Fetch(x Value) Matrix     { return x.Matrix }
func (host) Wait()                    {}
func (g host) Mark() Mark             { return Mark{Slab: g.slab, Used: g.used} }
func (g host) Free(m Mark)            { g.slab, g.used = m.Slab, m.Used }
func (g host) Reset()                 { g.Free(Mark{}) }
