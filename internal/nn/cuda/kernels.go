package cuda

import (
	_ "embed"

	"ensue/internal/nn"
)

//go:embed kernels.ptx
var ptx string

// This file mirrors kernels.cu, which explains each type. A test compares the
// two field by field.

const (
	// block and warp are numbers of threads, and normLanes is how many threads share a row of a norm.
	block     = 256
	warp      = 32
	normLanes = 16
	// packSize is the number of halves that a kernel reads in one access.
	packSize = 8
	// halfBytes is the size of a 16-bit float.
	halfBytes = 2
)

// A kernel takes one argument, of type A. It is an index into kernels.
type kernel[A any] int

type kernelInfo struct {
	name string
	// threads is the size of the kernel's blocks.
	threads int
	// args is the zero value of the kernel's argument, whose layout the tests check.
	args any
}

var kernels []kernelInfo

func declare[A any](name string, threads int) kernel[A] {
	var args A
	kernels = append(kernels, kernelInfo{name: name, threads: threads, args: args})
	return kernel[A](len(kernels) - 1)
}

var (
	pool        = declare[poolArgs]("pool", block)
	add         = declare[addArgs]("add", block)
	gelu        = declare[geluArgs]("gelu", block)
	squash      = declare[squashArgs]("squash", block)
	paste       = declare[pasteArgs]("paste", block)
	standardize = declare[standardizeArgs]("standardize", block)
	fetch       = declare[fetchArgs]("fetch", block)
	attend32    = declare[attendArgs]("attend32", warp)
	attend64    = declare[attendArgs]("attend64", warp)
	recall      = declare[recallArgs]("recall", warp)
	relate      = declare[relateArgs]("relate", block)
	boost       = declare[boostArgs]("boost", block)
	dots        = declare[dotsArgs]("dots", block)
	aim         = declare[aimArgs]("aim", 1)
	recur       = declare[recurArgs]("recur", block)
	gate        = declare[recurArgs]("gate", block)
	normalize   = declare[normalizeArgs]("normalize", block)
	soften      = declare[softenArgs]("soften", block)
	chances     = declare[chancesArgs]("chances", block)
	blend       = declare[blendArgs]("blend", block)
	top         = declare[topArgs]("top", block)
)

type span[T any] struct {
	data address
	size int64
}

type lists[T any] struct {
	items span[T]
	ends  span[int32]
}

type floats = [packSize]float32

type matrix struct {
	data, bias address
	rows, cols int32
}

// packs is the number of packs in a row.
func (m matrix) packs() int { return int(m.cols+packSize-1) / packSize }

// stride is the number of halves in a row, with its padding.
func (m matrix) stride() int { return packSize * m.packs() }

func (m matrix) bytes() int { return halfBytes * int(m.rows) * m.stride() }

// threads is the size of a launch that has a thread for each pack.
func (m matrix) threads() int { return int(m.rows) * m.packs() }

// slice returns so many rows from first on.
func (m matrix) slice(first, rows int) matrix {
	m.data += address(halfBytes * first * m.stride())
	m.rows = int32(rows)
	return m
}

type (
	tile  struct{ query, first, end int32 }
	peak  struct{ score, chance float32 } //nolint:unused // Only the kernels read it.
	sweep struct {
		in, output, memory, start matrix
		ends                      span[int32]
		first                     int32
	}
	distribution struct {
		scores matrix
		peaks  span[peak]
	}
)

type (
	poolArgs struct {
		y, x matrix
		bags lists[nn.Term]
	}
	addArgs    struct{ y, a, b matrix }
	geluArgs   struct{ y, x matrix }
	squashArgs struct{ y, x matrix }
	pasteArgs  struct {
		y, x        matrix
		first, cols int32
	}
	standardizeArgs struct {
		y, a, b    matrix
		gain, bias span[floats]
	}
	fetchArgs struct {
		out span[float32]
		x   matrix
	}
	attendArgs struct {
		y, qkv matrix
		tiles  span[tile]
		heads  int32
	}
	recallArgs struct {
		y, queries, memory matrix
		ranges             span[nn.Range]
	}
	relateArgs struct {
		z, x, y, table matrix
		left, right    span[int32]
		features       lists[int32]
		first          int32
	}
	boostArgs struct {
		y, amounts matrix
		boosts     span[nn.Boost]
		amount     int32
	}
	dotsArgs struct {
		y, x, table matrix
		cells       span[nn.Cell]
	}
	aimArgs struct {
		at    span[sweep]
		sweep sweep
	}
	recurArgs struct {
		sweep       span[sweep]
		gates, last matrix
		step        int32
	}
	normalizeArgs struct{ d distribution }
	softenArgs    struct {
		y matrix
		d distribution
	}
	chancesArgs struct {
		out   span[float32]
		d     distribution
		cells span[nn.Cell]
	}
	blendArgs struct {
		columns span[float32]
		d       distribution
		rows    lists[nn.Term]
	}
	topArgs struct {
		out             span[nn.Place]
		totals, columns span[float32]
		groups, extra   lists[nn.Term]
		cols, places    int32
	}
)
