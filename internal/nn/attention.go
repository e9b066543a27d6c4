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
		var p Matrix
		if g.Training() {
			p = g.alloc(h.rows, h.rows)
			kept = append(kept, p)
		}
		kernel.Attend(h.of(y, 0), h.of(qkv.Matrix, 0), h.of(qkv.Matrix, 1), h.of(qkv.Matrix, 2), p)
	})
	if !g.Training() {
		return Value{Matrix: y}
	}
	return g.record(y, attentionBackward(g, y, qkv.Matrix, lengths, heads, kept), qkv)
}

// attentionBackward takes the weights of each head, which have a column for each query.
func attentionBackward(g host, y, qkv Matrix, lengths []int, heads int, kept []Matrix) backward {
	return func(dy Matrix, dx []Matrix) {
		eachHead(lengths, y.Cols, heads, func(h head) {
			p, dp, mean := kept[0], g.zeros(h.rows, h.rows), g.alloc(1, h.rows).Data
			kept = kept[1:]
			g.cpu.product(0, h.of(dx[0], 2), p, h.of(dy, 0))
			g.cpu.product(kernel.TransB, dp, h.of(qkv, 2), h.of(dy, 0))
			for i := range mean {
				mean[i] = f32.DotProduct(h.of(dy, 0).Row(i), h.of(y, 0).Row(i))
			}
			for i := range dp.Rows {
				f32.Sub(dp.Row(i), dp.Row(i), mean)
			}
			f32.Mul(dp.Data, dp.Data, p.Data)
			f32.Scale(dp.Data, dp.Data, float32(1/math.Sqrt(float64(h.size))))
			g.cpu.product(kernel.TransA, h.of(dx[0], 0), dp, h.of(qkv, 1))
			g.cpu.product(0, h.of(dx[0], 1), dp, h.of(qkv, 0))
		})
	}
}

// A head is the place of one head of one run.
type head struct{ row, rows, col, size, width int }

// of returns the head's part of the i-th block of columns of m.
func (h head) of(m Matrix, i int) Matrix { return m.View(h.row, i*h.width+h.col, h.rows, h.size) }

func eachHead(lengths []int, width, heads int, f func(head)) {
	row, size := 0, width/heads
	for _, n := range lengths {
		for i := range heads {
			f(head{row, n, i * size, size, width})
		}
		row += n
	}
}
