package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// available lists the instruction sets of this processor, fastest first.
func available() []isa {
	var sets []isa
	if cpu.X86.HasAVX512F {
		set := isa{name: "avx512", tile: tileAVX512}
		if cpu.X86.HasAVX512BF16 {
			set.tileHalf, set.halve, set.zip = tileBF16, halveAVX512, zipAVX512
		}
		if cpu.X86.HasAVX512VNNI {
			set.tileInt8, set.toBytes = tileVNNI, toBytesAVX512
			sets = append(sets, set)
			set.name = "avx512bw"
		}
		if cpu.X86.HasAVX512BW {
			set.tileInt8, set.toBytes = tilePairs, toBytesAVX512
		}
		sets = append(sets, set)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, isa{name: "avx2", tile: tileAVX2})
	}
	return append(sets, portable)
}

// tileAVX2 works in quarters, since AVX2 has too few registers for a tile.
func tileAVX2(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int) {
	for i := 0; i < tileRows; i += 4 {
		for j := 0; j < tileCols; j += 16 {
			quarterAVX2(depth, advance(a, i*rowStride), rowStride, depthStride,
				advance(b, j), advance(c, i*cStride+j), cStride)
		}
	}
}

func advance[T uint32 | float32](p *T, n int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), 4*n))
}

//go:noescape
func quarterAVX2(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int)

//go:noescape
func tileAVX512(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int)

//go:noescape
func tileBF16(depth int, a *uint32, rowStride, depthStride int, b *uint32, c *float32, cStride int)

//go:noescape
func tileVNNI(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)

//go:noescape
func halveAVX512(dst *uint32, src *float32, n int)

//go:noescape
func zipAVX512(dst *uint32, src *float32, stride, pairs int)

//go:noescape
func toBytesAVX512(dst *uint32, src *float32, n int, lo, scale float32)

//go:noescape
func tilePairs(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)
