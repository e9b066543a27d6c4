package nn

import (
	"math"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Attention is self-attention within consecutive runs of rows of the given
// lengths. A row of qkv holds a query, a key and a value.
func Attention(g *Graph, qkv Value, lengths []int, heads int) Value {
	return g.dev.Attention(qkv, lengths, heads)
}

func (g host) Attention(qkv Value, lengths []int, heads int) Value {
	width := qkv.Cols / 3
	y := g.alloc(qkv.Rows, width)
	var kept []Matrix
	eachHead(lengths, width, heads, func(h head) {
		var attended Matrix
		if g.Training() {
			attended = g.alloc(h.rows, h.rows)
			kept = append(kept, attended)
		}
		kernel.Attend(h.of(y), h.queries(qkv.Matrix), h.keys(qkv.Matrix), h.values(qkv.Matrix), attended)
	})
	if !g.Training() {
		return Value{Matrix: y}
	}
	return g.record(y, attentionBackward(g, y, qkv.Matrix, lengths, heads, kept), qkv)
}

// attentionBackward returns the backward pass of Attention. In kept are the attention
// weights of each head, with a row for each key and a column for each query.
func attentionBackward(g host, y, qkv Matrix, lengths []int, heads int, kept []Matrix) backward {
	return func(dy Matrix, dx []Matrix) {
		dqkv := dx[0]
		eachHead(lengths, y.Cols, heads, func(h head) {
			attended := kept[0]
			kept = kept[1:]
			dScores := g.zeros(h.rows, h.rows)
			mean := g.alloc(1, h.rows).Data
			g.cpu.product(kernel.Plain, h.values(dqkv), attended, h.of(dy))

			// The gradient of the weights becomes the gradient of the scores as it passes through the softmax.
			g.cpu.product(kernel.TransB, dScores, h.values(qkv), h.of(dy))
			for i := range mean {
				mean[i] = f32.DotProduct(h.of(dy).Row(i), h.of(y).Row(i))
			}
			for i := range dScores.Rows {
				f32.Sub(dScores.Row(i), dScores.Row(i), mean)
			}
			f32.Mul(dScores.Data, dScores.Data, attended.Data)
			f32.Scale(dScores.Data, dScores.Data, float32(1/math.Sqrt(float64(h.cols))))

			g.cpu.product(kernel.TransA, h.queries(dqkv), dScores, h.keys(qkv))
			g.cpu.product(kernel.Plain, h.keys(dqkv), dScores, h.queries(qkv))
		})
	}
}

// A head is the place of one attention head of one run of rows.
type head struct {
	row, rows int
	col, cols int
	// width is the number of columns of all the heads together.
	width int
}

// of returns the head's part of the layer's output, or of the output's gradient.
func (h head) of(m Matrix) Matrix { return m.View(h.row, h.col, h.rows, h.cols) }

// These return the head's parts of the layer's input, or of the input's gradient.
func (h head) queries(qkv Matrix) Matrix { return qkv.View(h.row, h.col, h.rows, h.cols) }
func (h head) keys(qkv Matrix) Matrix    { return qkv.View(h.row, h.width+h.col, h.rows, h.cols) }
func (h head) values(qkv Matrix) Matrix  { return qkv.View(h.row, 2*h.width+h.col, h.rows, h.cols) }

func eachHead(lengths []int, width, heads int, f func(head)) {
	cols := width / heads
	row := 0
	for _, n := range lengths {
		for i := range heads {
			f(head{row: row, rows: n, col: i * cols, cols: cols, width: width})
		}
		row += n
	}
}
