// Package kernel multiplies matrices on the CPU.
//
// Every product is cut into tiles of 8 rows by 32 columns. A tile reads its
// right operand from a packed panel, [depth][32]uint32, and its left operand
// through two strides. A 32-bit unit holds one float32, two bfloat16 or four
// bytes, so that one loop serves all three number formats.
//
// An element of a product is summed in the same order wherever its row lies
// and however many threads run. A result thus never depends on its batch.
package kernel

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	tileRows = 8
	tileCols = 32
	// mostRows is how many rows an 8-bit layer rounds at a time.
	mostRows = 192
)

// Matrix is a row-major view of float32 values.
type Matrix struct {
	Rows, Cols int
	// Stride is the distance between the starts of two rows.
	Stride int
	Data   []float32
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix {
	return Matrix{rows, cols, cols, make([]float32, rows*cols)}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride : i*m.Stride+m.Cols]
}

// View returns the part of m that starts at (row, col). It shares m's memory.
func (m Matrix) View(row, col, rows, cols int) Matrix {
	if rows == 0 {
		return Matrix{0, cols, m.Stride, nil}
	}
	return Matrix{rows, cols, m.Stride, m.Data[row*m.Stride+col:]}
}

// Parallel calls f for each i below n, on at most the given number of threads.
func Parallel(threads, n int, f func(i int)) {
	if threads = min(threads, n); threads <= 1 {
		for i := range n {
			f(i)
		}
		return
	}
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			f(i)
		}
	}
	var wg sync.WaitGroup
	for range threads - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
}

// A tileFunc adds an 8×32 product to c. Strides count 32-bit units, and
// depthStride is 1 or 32.
type tileFunc func(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int)

// An isa is the set of routines for one instruction set. Only tile is required.
type isa struct {
	name string
	tile tileFunc

	tileHalf tileFunc
	// halve rounds n floats, a multiple of 16, to bfloat16.
	halve func(dst *uint32, src *float32, n int)
	// zip rounds pairs of 32-wide rows to bfloat16 and interleaves them.
	zip func(dst *uint32, src *float32, stride, pairs int)

	// tileInt8 sets c to rows[2i]·sum·cols[j] + rows[2i+1]·cols[32+j] + cols[64+j].
	// Its depth is a multiple of 4.
	tileInt8 func(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)
	// toBytes rounds (src-lo)·scale for n floats, a multiple of 16.
	toBytes func(dst *uint32, src *float32, n int, lo, scale float32)

	// transpose copies eight rows into eight columns of a panel.
	transpose func(panel, src *uint32, stride, depth int)

	// The rest are the fused forms of the routines in rows.go. Softmax takes
	// eight columns, and a scale for base 2.
	curve       func(dst, src *float32, n int, c *curve)
	standardize func(unit, a, b *float32, n int) float32
	relate      func(z, left, right *float32, width int, table *float32, stride int, rows *int32, n int)
	extremes    func(src *float32, n int) (lo, hi float32)
	softmax     func(panel *float32, n int, scale float32)
}

// byQuarters makes a tile of a routine for 4×16, where registers are too few for more.
func byQuarters(quarter tileFunc) tileFunc {
	return func(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int) {
		for i := 0; i < tileRows; i += 4 {
			for j := 0; j < tileCols; j += 16 {
				quarter(depth, advance(a, i*rowStride), rowStride, depthStride, advance(b, j), advance(c, i*cStride+j), cStride)
			}
		}
	}
}

func advance[T uint32 | float32](p *T, n int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), 4*n))
}

// active is the fastest instruction set that this processor has.
var active = available()[0]

// Name names the instruction set in use.
func Name() string { return active.name }

var portable = isa{name: "portable", tile: tilePortable}

func tilePortable(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int) {
	as := unsafe.Slice((*float32)(unsafe.Pointer(a)), (tileRows-1)*rowStride+(depth-1)*depthStride+1)
	bs := unsafe.Slice((*[tileCols]float32)(unsafe.Pointer(b)), depth)
	cs := unsafe.Slice(c, (tileRows-1)*cStride+tileCols)
	for i := range tileRows {
		for j := 0; j < tileCols; j += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for k := range bs {
				x, y := as[i*rowStride+k*depthStride], (*[8]float32)(bs[k][j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			for n, s := range [...]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
				cs[i*cStride+j+n] += s
			}
		}
	}
}

func bits(f []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(f))), len(f))
}

func floats(u []uint32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(u))), len(u))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// scratch is working memory for one packed operand and one ragged tile.
type scratch struct {
	units []uint32
	edge  [tileRows * tileCols]float32
	rows  [2 * mostRows]float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func getScratch(n int) *scratch {
	s := scratches.Get().(*scratch)
	if cap(s.units) < n {
		s.units = make([]uint32, n)
	}
	s.units = s.units[:n]
	return s
}
