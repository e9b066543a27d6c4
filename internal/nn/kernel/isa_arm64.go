package kernel

import "golang.org/x/sys/cpu"

// available lists the instruction sets of this processor, fastest first.
func available() []isa {
	neon := isa{name: "neon", tile: byQuarters(quarterNEON)}
	if !cpu.ARM64.HasASIMDDP {
		return []isa{neon, portable}
	}
	dot := neon
	dot.name = "neon-dot"
	dot.tileInt8 = tileDot
	dot.toBytes = toBytesNEON
	return []isa{dot, neon, portable}
}

// tileDot builds a tile of bytes from its quarters.
func tileDot(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32) {
	for j := 0; j < tileCols; j += quarterCols {
		for i := 0; i < tileRows; i += quarterRows {
			left := advance(a, i*rowStride)
			right := advance(b, j)
			out := advance(c, i*cStride+j)
			quarterDot(depth, left, rowStride, right, out, cStride, advance(rows, 2*i), advance(cols, j))
		}
	}
}

//go:noescape
func quarterNEON(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int)

//go:noescape
func quarterDot(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)

//go:noescape
func toBytesNEON(dst *uint32, src *float32, n int, lo, scale float32)
