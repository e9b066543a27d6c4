package nn

import (
	"math"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// Attention is self-attention within consecutive runs of rows of the given
// lengths. A row of qkv holds a query, a key and a value.
func Attention(g *Graph, qkv Value, lengths []int, heads int) Value {
	width := qkv.Cols / 3
	size := width / heads
	scale := float32(1 / math.Sqrt(float64(size)))
	// each visits every run and head. part(m, i) is its i-th block of m.
	each := func(f func(n int, part func(m Matrix, i int) Matrix)) {
		row := 0
		for _, n := range lengths {
			for h := range heads {
				f(n, func(m Matrix, i int) Matrix { return m.View(row, i*width+h*size, n, size) })
			}
			row += n
		}
	}
	y := g.zeros(qkv.Rows, width)
	var kept []Matrix
	each(func(n int, part func(Matrix, int) Matrix) {
		g.Scope(func() {
			// Rows are padded to whole vectors, which Exp does fastest.
			p := g.zeros(n, (n+7)&^7)
			all := p.Data
			p.Cols = n
			g.dev.Product(kernel.TransB, p, part(qkv.Matrix, 0), part(qkv.Matrix, 1))
			for i := range n {
				row := all[i*p.Stride:][:p.Stride]
				f32.Affine(row, row, scale, -scale*f32.Max(row[:n]))
			}
			f32.Exp(all, all)
			for i := range n {
				f32.Scale(p.Row(i), p.Row(i), 1/f32.Sum(p.Row(i)))
			}
			g.dev.Product(0, part(y, 0), p, part(qkv.Matrix, 2))
			if g.Training() {
				kept = append(kept, p)
			}
		})
	})
	return g.record(y, func(dy Matrix, dx []Matrix) {
		each(func(n int, part func(Matrix, int) Matrix) {
			p, dp := kept[0], g.zeros(n, n)
			kept = kept[1:]
			g.dev.Product(kernel.TransA, part(dx[0], 2), p, part(dy, 0))
			g.dev.Product(kernel.TransB, dp, part(dy, 0), part(qkv.Matrix, 2))
			for i := range n {
				d := dp.Row(i)
				f32.Affine(d, d, scale, -scale*f32.DotProduct(d, p.Row(i)))
				f32.Mul(d, d, p.Row(i))
			}
			g.dev.Product(0, part(dx[0], 0), dp, part(qkv.Matrix, 1))
			g.dev.Product(kernel.TransA, part(dx[0], 1), dp, part(qkv.Matrix, 0))
		})
	}, qkv)
}
