package kernel

import "golang.org/x/sys/cpu"

// available lists the instruction sets of this processor, fastest first.
func available() []isa {
	set := isa{name: "neon", tile: byQuarters(quarterNEON)}
	sets := []isa{set, portable}
	if cpu.ARM64.HasASIMDDP {
		set.name, set.tileInt8, set.toBytes = "neon-dot", tileDot, toBytesNEON
		sets = append([]isa{set}, sets...)
	}
	return sets
}

func tileDot(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32) {
	for j := 0; j < tileCols; j += 16 {
		for i := 0; i < tileRows; i += 4 {
			quarterDot(depth, advance(a, i*rowStride), rowStride, advance(b, j), advance(c, i*cStride+j), cStride, advance(rows, 2*i), advance(cols, j))
		}
	}
}

//go:noescape
func quarterNEON(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int)

//go:noescape
func quarterDot(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)

//go:noescape
func toBytesNEON(dst *uint32, src *float32, n int, lo, scale float32)
