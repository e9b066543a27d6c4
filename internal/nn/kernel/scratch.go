package kernel

import (
	"sync"
	"unsafe"
)

// scratch is working memory. It is pooled, so that a product allocates nothing.
type scratch struct {
	// units holds one packed operand.
	units []uint32
	// edge takes a tile that would overhang the edge of the result.
	edge [tileRows * tileCols]float32
	// rows holds the step and the least value of each row that an 8-bit layer has rounded.
	// The routines in rows.go borrow edge and rows for their temporary values.
	rows [2 * mostRows]float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// getScratch returns a scratch with n units, which may hold anything. The caller puts it back in scratches.
func getScratch(n int) *scratch {
	s := scratches.Get().(*scratch)
	if cap(s.units) < n {
		s.units = make([]uint32, n)
	}
	s.units = s.units[:n]
	return s
}

// bits returns the memory of some floats as units.
func bits(f []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(f))), len(f))
}

// floats returns the memory of some units as floats.
func floats(u []uint32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(u))), len(u))
}
