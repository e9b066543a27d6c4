package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// MaxWeight bounds an 8-bit weight. Processors without VNNI add two products
// in 16 bits, and 2·255·64 is the most that fits.
const MaxWeight = 64

// Int8 is a dense layer with 8-bit weights, packed for repeated use.
type Int8 struct {
	in, out int
	// panels holds the weights where the processor multiplies bytes, and
	// whole holds them as floats elsewhere.
	panels []uint32
	whole  Matrix
	// columns holds, for each 32 outputs, their scales, weight sums and biases.
	columns []float32
}

// NewInt8 packs in×out weights, given with a scale and a bias for each output.
func NewInt8(in, out int, weights []int8, scale, bias []float32) *Int8 {
	panels, depth := ceilDiv(out, tileCols), ceilDiv(in, 4)
	w := &Int8{in: in, out: out, columns: make([]float32, 3*panels*tileCols)}
	if active.tileInt8 != nil {
		w.panels = make([]uint32, panels*depth*tileCols)
	} else {
		w.whole = New(in, out)
	}
	sums := make([]int32, out)
	for k := range in {
		for j, q := range weights[k*out:][:out] {
			sums[j] += int32(q)
			if w.panels != nil {
				w.panels[(j/tileCols*depth+k/4)*tileCols+j%tileCols] |= uint32(uint8(q)) << (k % 4 * 8)
			} else {
				w.whole.Data[k*out+j] = float32(q)
			}
		}
	}
	for j := range out {
		c := w.column(j)
		c[0], c[tileCols], c[2*tileCols] = scale[j], scale[j]*float32(sums[j]), bias[j]
	}
	return w
}

func (w *Int8) column(j int) []float32 {
	return w.columns[j/tileCols*3*tileCols+j%tileCols:]
}

// Apply sets y to x·weights + bias. It rounds each row of x to 256 levels
// between that row's own extremes.
func (w *Int8) Apply(threads int, y, x Matrix) {
	if w.panels == nil {
		w.applyFloat(threads, y, x)
		return
	}
	Parallel(threads, ceilDiv(x.Rows, tileCols), func(i int) {
		rows := min(tileCols, x.Rows-i*tileCols)
		w.block(y.View(i*tileCols, 0, rows, w.out), x.View(i*tileCols, 0, rows, w.in))
	})
}

func levels(row []float32) (lo, step float32) {
	lo = f32.Min(row)
	return lo, max((f32.Max(row)-lo)/255, 1e-20)
}

func level(x, lo, scale float32) uint32 {
	return uint32(math.RoundToEven(float64((x - lo) * scale)))
}

func (w *Int8) block(y, x Matrix) {
	depth := ceilDiv(w.in, 4)
	s := getScratch(depth * tileCols)
	defer scratches.Put(s)
	for i := range x.Rows {
		row, dst := x.Row(i), s.units[i*depth:][:depth]
		lo, step := levels(row)
		s.rows[2*i], s.rows[2*i+1] = step, lo
		k := len(row) &^ 15
		if k > 0 {
			active.toBytes(&dst[0], &row[0], k, lo, 1/step)
		}
		clear(dst[k/4:])
		for ; k < len(row); k++ {
			dst[k/4] |= level(row[k], lo, 1/step) << (k % 4 * 8)
		}
	}
	for col := 0; col < w.out; col += tileCols {
		b, columns := &w.panels[col*depth], &w.columns[3*col]
		for r := 0; r < x.Rows; r += tileRows {
			a, c := &s.units[r*depth], y.View(r, col, min(tileRows, x.Rows-r), min(tileCols, w.out-col))
			if c.Rows == tileRows && c.Cols == tileCols {
				active.tileInt8(depth, a, depth, b, &c.Data[0], c.Stride, &s.rows[2*r], columns)
				continue
			}
			active.tileInt8(depth, a, depth, b, &s.edge[0], tileCols, &s.rows[2*r], columns)
			for n := range c.Rows {
				copy(c.Row(n), s.edge[n*tileCols:])
			}
		}
	}
}

// applyFloat does the same sums in floats, so that all processors agree.
func (w *Int8) applyFloat(threads int, y, x Matrix) {
	q := New(x.Rows, x.Cols)
	for i := range x.Rows {
		lo, step := levels(x.Row(i))
		dst := q.Row(i)
		for k, v := range x.Row(i) {
			dst[k] = float32(level(v, lo, 1/step))
		}
		clear(y.Row(i))
	}
	Gemm(threads, 0, y, q, w.whole)
	for i := range x.Rows {
		lo, step := levels(x.Row(i))
		row := y.Row(i)
		for j, sum := range row {
			c := w.column(j)
			row[j] = float32(sum*c[0]*step) + float32(lo*c[tileCols]) + c[2*tileCols]
		}
	}
}
