package kernel

import "unsafe"

// These are the sizes of a tile, and of the quarter that suits a processor with few registers.
const (
	tileRows    = 8
	tileCols    = 32
	quarterRows = tileRows / 2
	quarterCols = tileCols / 2
)

// A tileFunc adds an 8×32 product to c. Strides count 32-bit units, and
// depthStride is 1 or 32.
type tileFunc func(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int)

// An isa is the set of routines for one instruction set. Only tile is required.
type isa struct {
	name string
	tile tileFunc

	// tileHalf is tile for units that hold two bfloat16.
	tileHalf tileFunc
	// halve rounds n floats, a multiple of 16, to bfloat16.
	halve func(dst *uint32, src *float32, n int)
	// zip rounds pairs of 32-wide rows to bfloat16 and interleaves them.
	zip func(dst *uint32, src *float32, stride, pairs int)

	// tileInt8 is tile for units that hold four bytes. Its depth is a multiple of 4. It overwrites
	// element (i, j) of c with rows[2i]·sum·cols[scaleAt+j] + rows[2i+1]·cols[sumAt+j] + cols[biasAt+j].
	tileInt8 func(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)
	// toBytes rounds (src-lo)·scale for n floats, a multiple of 16.
	toBytes func(dst *uint32, src *float32, n int, lo, scale float32)

	// transpose copies eight rows into eight columns of a panel.
	transpose func(panel, src *uint32, stride, depth int)

	// The rest are the fused forms of the routines in rows.go. The fused softmax
	// takes eight columns at a time, and a scale for exponentials in base 2.
	curve       func(dst, src *float32, n int, c *curve)
	standardize func(unit, a, b *float32, n int) float32
	relate      func(z, left, right *float32, width int, table *float32, stride int, rows *int32, n int)
	extremes    func(src *float32, n int) (lo, hi float32)
	softmax     func(panel *float32, n int, scale float32)
}

// byQuarters builds a whole tile from a routine for a quarter, where registers are too few for more.
func byQuarters(quarter tileFunc) tileFunc {
	return func(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int) {
		for i := 0; i < tileRows; i += quarterRows {
			for j := 0; j < tileCols; j += quarterCols {
				left := advance(a, i*rowStride)
				right := advance(b, j)
				quarter(depth, left, rowStride, depthStride, right, advance(c, i*cStride+j), cStride)
			}
		}
	}
}

// advance returns the address that is n units past p.
func advance[T uint32 | float32](p *T, n int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), 4*n))
}

// active is the fastest instruction set that this processor has.
var active = available()[0]

// Name names the instruction set in use.
func Name() string { return active.name }

var portable = isa{name: "portable", tile: tilePortable}

// tilePortable is the tile in plain Go. It sums eight columns at a time, in variables that can stay in registers.
func tilePortable(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int) {
	as := unsafe.Slice((*float32)(unsafe.Pointer(a)), (tileRows-1)*rowStride+(depth-1)*depthStride+1)
	bs := unsafe.Slice((*[tileCols]float32)(unsafe.Pointer(b)), depth)
	cs := unsafe.Slice(c, (tileRows-1)*cStride+tileCols)
	for i := range tileRows {
		for j := 0; j < tileCols; j += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for k := range bs {
				x := as[i*rowStride+k*depthStride]
				y := (*[8]float32)(bs[k][j:])
				s0 += x * y[0]
				s1 += x * y[1]
				s2 += x * y[2]
				s3 += x * y[3]
				s4 += x * y[4]
				s5 += x * y[5]
				s6 += x * y[6]
				s7 += x * y[7]
			}
			for n, s := range [...]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
				cs[i*cStride+j+n] += s
			}
		}
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
