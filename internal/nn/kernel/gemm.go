package kernel

import (
	"fmt"

	"github.com/tphakala/simd/f32"
)

// Mode selects the form of a product.
type Mode uint8

// Plain multiplies the operands as they are, in float32.
const Plain Mode = 0

const (
	// TransA transposes the left operand.
	TransA Mode = 1 << iota
	// TransB transposes the right operand.
	TransB
	// Half lets a processor with bfloat16 round the operands to it, which
	// about doubles the speed. Sums stay in float32.
	Half
)

const (
	// leastParallel is the fewest multiplications that are shared among threads.
	leastParallel = 1 << 21
	// blockRows is how many rows share one trip of a panel from the outer cache.
	blockRows = 64
)

// Gemm adds a·b to c.
func Gemm(threads int, mode Mode, c, a, b Matrix) {
	if c.Rows*b.Rows*b.Cols < leastParallel {
		threads = 1
	}
	f := NewFactor(threads, mode, b)
	defer f.Release()
	f.Gemm(threads, c, a)
}

// A Factor is a right operand, laid out once for many products.
type Factor struct {
	// product lacks its left operand, and knows only the width of its result.
	product
	// rows is the height of the operand, after any transposition.
	rows int
	// scratch owns the memory of the panels.
	scratch *scratch
}

// NewFactor packs a copy of b. The caller must release it.
func NewFactor(threads int, mode Mode, b Matrix) Factor {
	rows, cols := b.Rows, b.Cols
	if mode&TransB != 0 {
		rows, cols = cols, rows
	}
	p := product{mode: mode, c: Matrix{Cols: cols}, b: b, depth: rows, tile: active.tile}
	if mode&Half != 0 && active.tileHalf != nil {
		p.half = true
		p.depth = ceilDiv(rows, 2)
		p.tile = active.tileHalf
	}
	panels := ceilDiv(cols, tileCols)
	s := getScratch(panels * p.depth * tileCols)
	p.panels = s.units
	switch {
	case threads > 1:
		// Only the copy escapes to the heap, so a single thread allocates nothing.
		shared := p
		Parallel(threads, panels, shared.packPanel)
	case rows > 0:
		for j := range panels {
			p.packPanel(j)
		}
	}
	return Factor{product: p, rows: rows, scratch: s}
}

// Release gives up the factor's memory.
func (f *Factor) Release() { scratches.Put(f.scratch) }

// Gemm adds a times the factor to c.
func (f *Factor) Gemm(threads int, c, a Matrix) {
	p := f.product
	rows, inner := a.Rows, a.Cols
	if p.mode&TransA != 0 {
		rows, inner = inner, rows
	}
	if rows != c.Rows || p.c.Cols != c.Cols || inner != f.rows {
		panic(fmt.Sprintf("kernel: %d×%d times %d×%d into %d×%d", rows, inner, f.rows, p.c.Cols, c.Rows, c.Cols))
	}
	if c.Cols == 0 || inner == 0 {
		return
	}
	p.c, p.a = c, a
	blocks := ceilDiv(rows, blockRows)
	if threads > 1 {
		// As in NewFactor, the copy keeps p off the heap.
		shared := p
		Parallel(threads, blocks, shared.block)
		return
	}
	for i := range blocks {
		p.block(i)
	}
}

// A product is the work of adding a·b to c.
type product struct {
	mode Mode
	// half is set if the operands are rounded to bfloat16.
	half    bool
	c, a, b Matrix
	// depth is the inner dimension, in 32-bit units.
	depth int
	tile  tileFunc
	// panels is b, packed.
	panels []uint32
}

// block does the i-th blockRows rows of the product. Blocks may run at the same time.
func (p *product) block(i int) {
	first := i * blockRows
	rows := min(blockRows, p.c.Rows-first)
	s := getScratch(p.depth * blockRows)
	defer scratches.Put(s)
	rowStride, depthStride := p.packLeft(s.units, first, rows)

	for col := 0; col < p.c.Cols; col += tileCols {
		b := &p.panel(col / tileCols)[0]
		cols := min(tileCols, p.c.Cols-col)
		for r := 0; r < rows; r += tileRows {
			band := r / tileCols * tileCols * p.depth
			a := &s.units[band+r%tileCols*rowStride]
			c := p.c.View(first+r, col, min(tileRows, rows-r), cols)
			if c.Rows == tileRows && cols == tileCols {
				p.tile(p.depth, a, rowStride, depthStride, b, &c.Data[0], c.Stride)
				continue
			}
			clear(s.edge[:])
			p.tile(p.depth, a, rowStride, depthStride, b, &s.edge[0], tileCols)
			for n := range c.Rows {
				f32.Add(c.Row(n), c.Row(n), s.edge[n*tileCols:][:cols])
			}
		}
	}
}

// packLeft packs some rows of the left operand in bands of 32, and returns the strides within a band.
func (p *product) packLeft(dst []uint32, first, rows int) (rowStride, depthStride int) {
	transposed := p.mode&TransA != 0
	for r := 0; r < rows; r += tileCols {
		band := dst[r*p.depth:][:tileCols*p.depth]
		n := min(tileCols, rows-r)
		if transposed {
			p.packColumns(band, p.a.View(0, first+r, p.a.Rows, n))
		} else {
			p.packRows(band, p.a.View(first+r, 0, n, p.a.Cols))
		}
	}
	if transposed {
		return 1, tileCols
	}
	return p.depth, 1
}
