package kernel

import "golang.org/x/sys/cpu"

// available lists the instruction sets of this processor, fastest first.
func available() []isa {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []isa{portable}
	}
	set := isa{
		name: "avx2", tile: byQuarters(quarterAVX2), tileInt8: tileBytesAVX2, toBytes: toBytesAVX2, transpose: transposeAVX2,
		curve: curveAVX2, standardize: standardizeAVX2, relate: relateAVX2, extremes: extremesAVX2, softmax: softmaxAVX2,
	}
	sets := []isa{set, portable}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512BW {
		return sets
	}
	set.name, set.tile, set.tileInt8 = "avx512", tileAVX512, tileBytesAVX512
	if cpu.X86.HasAVX512BF16 {
		set.tileHalf, set.halve, set.zip = tileBF16, halveAVX512, zipAVX512
	}
	sets = append([]isa{set}, sets...)
	if cpu.X86.HasAVX512VNNI {
		set.name, set.tileInt8 = "vnni", tileVNNI
		sets = append([]isa{set}, sets...)
	}
	return sets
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
func tileBytesAVX512(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)

//go:noescape
func tileBytesAVX2(depth int, a *uint32, rowStride int, b *uint32, c *float32, cStride int, rows, cols *float32)

//go:noescape
func halveAVX512(dst *uint32, src *float32, n int)

//go:noescape
func zipAVX512(dst *uint32, src *float32, stride, pairs int)

//go:noescape
func toBytesAVX2(dst *uint32, src *float32, n int, lo, scale float32)

//go:noescape
func transposeAVX2(panel, src *uint32, stride, depth int)

//go:noescape
func curveAVX2(dst, src *float32, n int, c *curve)

//go:noescape
func standardizeAVX2(unit, a, b *float32, n int) float32

//go:noescape
func relateAVX2(z, left, right *float32, width int, table *float32, stride int, rows *int32, n int)

//go:noescape
func extremesAVX2(src *float32, n int) (lo, hi float32)

//go:noescape
func softmaxAVX2(panel *float32, n int, scale float32)
