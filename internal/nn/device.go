package nn

import "ensue/internal/nn/kernel"

// Matrix is a row-major view of float32 values.
type Matrix = kernel.Matrix

// A Device does the products, which are nearly all of a network's arithmetic.
// It is safe for concurrent use.
type Device interface {
	// Product adds a·b to c.
	Product(mode kernel.Mode, c, a, b Matrix)
	// Project sets y to the output of an 8-bit layer.
	Project(y, x Matrix, w *kernel.Int8)
}

// CPU is the processor. Its results do not depend on the number of threads.
type CPU struct {
	Threads int
	// Half allows bfloat16 operands, which are precise enough for training.
	Half bool
}

// Product implements Device.
func (d CPU) Product(mode kernel.Mode, c, a, b Matrix) {
	if d.Half {
		mode |= kernel.Half
	}
	kernel.Gemm(d.Threads, mode, c, a, b)
}

// Project implements Device.
func (d CPU) Project(y, x Matrix, w *kernel.Int8) { w.Apply(y, x) }
