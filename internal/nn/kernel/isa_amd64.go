package kernel

import "golang.org/x/sys/cpu"

// available lists the instruction sets of this processor, fastest first.
func available() []isa {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []isa{portable}
	}
	// Each set starts as a copy of the next slower set.
	avx2 := isa{
		name:        "avx2",
		tile:        byQuarters(quarterAVX2),
		tileInt8:    tileBytesAVX2,
		toBytes:     toBytesAVX2,
		transpose:   transposeAVX2,
		curve:       curveAVX2,
		standardize: standardizeAVX2,
		relate:      relateAVX2,
		extremes:    extremesAVX2,
		softmax:     softmaxAVX2,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512BW {
		return []isa{avx2, portable}
	}

	avx512 := avx2
	avx512.name = "avx512"
	avx512.tile = tileAVX512
	avx512.tileInt8 = tileBytesAVX512
	if cpu.X86.HasAVX512BF16 {
		avx512.tileHalf = tileBF16
		avx512.halve = halveAVX512
		avx512.zip = zipAVX512
	}
	if !cpu.X86.HasAVX512VNNI {
		return []isa{avx512, avx2, portable}
	}

	vnni := avx512
	vnni.name = "vnni"
	vnni.tileInt8 = tileVNNI
	return []isa{vnni, avx512, avx2, portable}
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
