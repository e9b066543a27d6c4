package kernel

import (
	"fmt"
	"math"

	"github.com/tphakala/simd/f32"
)

// Mode selects the form of a product.
type Mode uint8

const (
	// TransA transposes the left operand.
	TransA Mode = 1 << iota
	// TransB transposes the right operand.
	TransB
	// Half lets a processor with bfloat16 round the operands to it, which
	// about doubles the speed. Sums stay in float32.
	Half
)

// Gemm adds a·b to c.
func Gemm(threads int, mode Mode, c, a, b Matrix) {
	if c.Rows*b.Rows*b.Cols < 1<<21 {
		threads = 1
	}
	f := NewFactor(threads, mode, b)
	defer f.Release()
	f.Gemm(threads, c, a)
}

// A Factor is a right operand, laid out once for many products.
type Factor struct {
	product
	rows    int
	scratch *scratch
}

// NewFactor copies b.
func NewFactor(threads int, mode Mode, b Matrix) Factor {
	k, n := b.Rows, b.Cols
	if mode&TransB != 0 {
		k, n = n, k
	}
	p := product{mode: mode, c: Matrix{Cols: n}, b: b, depth: k, tile: active.tile}
	if mode&Half != 0 && active.tileHalf != nil {
		p.half, p.depth, p.tile = true, ceilDiv(k, 2), active.tileHalf
	}
	panels := ceilDiv(n, tileCols)
	s := getScratch(panels * p.depth * tileCols)
	p.panels = s.units
	if threads > 1 {
		shared := p
		Parallel(threads, panels, shared.packPanel)
	}
	for j := 0; threads <= 1 && k > 0 && j < panels; j++ {
		p.packPanel(j)
	}
	return Factor{p, k, s}
}

// Release gives up the factor's memory.
func (f *Factor) Release() { scratches.Put(f.scratch) }

// Gemm adds a times the factor to c.
func (f *Factor) Gemm(threads int, c, a Matrix) {
	p, m, k := f.product, a.Rows, a.Cols
	if p.mode&TransA != 0 {
		m, k = k, m
	}
	if m != c.Rows || p.c.Cols != c.Cols || k != f.rows {
		panic(fmt.Sprintf("kernel: %d×%d times %d×%d into %d×%d", m, k, f.rows, p.c.Cols, c.Rows, c.Cols))
	}
	if p.c, p.a = c, a; c.Cols == 0 || k == 0 {
		return
	}
	if threads > 1 {
		shared := p
		Parallel(threads, ceilDiv(m, blockRows), shared.block)
		return
	}
	for i := range ceilDiv(m, blockRows) {
		p.block(i)
	}
}

type product struct {
	mode    Mode
	half    bool
	c, a, b Matrix
	depth   int
	tile    tileFunc
	panels  []uint32
}

func (p *product) panel(j int) []uint32 {
	return p.panels[j*p.depth*tileCols:][:p.depth*tileCols]
}

func (p *product) packPanel(j int) {
	dst, cols := p.panel(j), min(tileCols, p.c.Cols-j*tileCols)
	if p.mode&TransB == 0 {
		p.packColumns(dst, p.b.View(0, j*tileCols, p.b.Rows, cols))
		return
	}
	src := p.b.View(j*tileCols, 0, cols, p.b.Cols)
	if !p.half && cols == tileCols {
		transpose(dst, bits(src.Data), cols, p.depth, src.Stride)
		return
	}
	s := getScratch(p.depth * tileCols)
	defer scratches.Put(s)
	p.packRows(s.units, src)
	transpose(dst, s.units, tileCols, p.depth, p.depth)
}

// packColumns lays out up to 32 columns as [depth][32], padded with zeros.
func (p *product) packColumns(dst []uint32, src Matrix) {
	if src.Cols < tileCols {
		clear(dst)
	}
	if !p.half {
		for k := range src.Rows {
			copy(dst[k*tileCols:], bits(src.Row(k)))
		}
		return
	}
	k := 0
	if src.Cols == tileCols && src.Rows > 1 {
		k = src.Rows &^ 1
		active.zip(&dst[0], &src.Data[0], src.Stride, k/2)
	}
	for ; k < src.Rows; k++ {
		for j, x := range src.Row(k) {
			setHalf(&dst[k/2*tileCols+j], k, x)
		}
	}
}

// packRows lays out up to 32 rows as [32][depth], padded with zeros.
func (p *product) packRows(dst []uint32, src Matrix) {
	clear(dst[src.Rows*p.depth:])
	for i := range src.Rows {
		d, row := dst[i*p.depth:][:p.depth], src.Row(i)
		if !p.half {
			copy(d, bits(row))
			continue
		}
		k := len(row) &^ 15
		if k > 0 {
			active.halve(&d[0], &row[0], k)
		}
		for ; k < len(row); k++ {
			setHalf(&d[k/2], k, row[k])
		}
	}
}

// setHalf stores element k of a pair. The even one clears the odd one.
func setHalf(unit *uint32, k int, x float32) {
	h := (math.Float32bits(x) + 0x8000) >> 16
	if k&1 == 0 {
		*unit = h
	} else {
		*unit |= h << 16
	}
}

// blockRows is how many rows share one trip of a panel from the outer cache.
const blockRows = 64

func (p *product) block(i int) {
	row := i * blockRows
	rows := min(blockRows, p.c.Rows-row)
	s := getScratch(p.depth * blockRows)
	defer scratches.Put(s)
	rowStride, depthStride := p.depth, 1
	if p.mode&TransA != 0 {
		rowStride, depthStride = 1, tileCols
	}
	for r := 0; r < rows; r += tileCols {
		dst, n := s.units[r*p.depth:][:tileCols*p.depth], min(tileCols, rows-r)
		if p.mode&TransA != 0 {
			p.packColumns(dst, p.a.View(0, row+r, p.a.Rows, n))
		} else {
			p.packRows(dst, p.a.View(row+r, 0, n, p.a.Cols))
		}
	}
	for col := 0; col < p.c.Cols; col += tileCols {
		b, cols := &p.panel(col / tileCols)[0], min(tileCols, p.c.Cols-col)
		for r := 0; r < rows; r += tileRows {
			a := &s.units[r/tileCols*tileCols*p.depth+r%tileCols*rowStride]
			c := p.c.View(row+r, col, min(tileRows, rows-r), cols)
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
