package device

import (
	"math"
	"math/rand/v2"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A sample makes up inputs on a graph.
type sample struct {
	g *nn.Graph
	r *rand.Rand
}

// matrix returns random numbers that 16-bit floats hold exactly, so that a GPU starts from the same input.
func (s sample) matrix(rows, cols int) nn.Matrix {
	m := kernel.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(math.Round(s.r.NormFloat64()*128) / 128)
	}
	return m
}

func (s sample) value(rows, cols int) nn.Value { return s.g.Input(s.matrix(rows, cols)) }

// bags returns n bags, some of them empty, of rows below a limit.
func (s sample) bags(n, limit int) *nn.Bags {
	b := new(nn.Bags)
	for range n {
		for range s.r.IntN(4) {
			b.Add(s.r.IntN(limit), s.r.Float32())
		}
		b.Put()
	}
	return b
}

// cells returns n random cells of a matrix of the given shape.
func (s sample) cells(n, rows, cols int) (cells []nn.Cell) {
	for range n {
		cells = append(cells, nn.Cell{Row: int32(s.r.IntN(rows)), Col: int32(s.r.IntN(cols))})
	}
	return cells
}

// read fetches some values and waits for them.
func (s sample) read(values ...nn.Value) (out []nn.Matrix) {
	for _, v := range values {
		out = append(out, s.g.Fetch(v))
	}
	s.g.Wait()
	return out
}

// row returns x as a matrix of one row.
func row(x []float32) nn.Matrix { return nn.Matrix{Rows: 1, Cols: len(x), Stride: len(x), Data: x} }
