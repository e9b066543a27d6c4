package kernel

import "math"

// panel returns the packed form of the j-th 32 columns of the right operand.
func (p *product) panel(j int) []uint32 {
	return p.panels[j*p.depth*tileCols:][:p.depth*tileCols]
}

// packPanel fills panel j from the right operand.
func (p *product) packPanel(j int) {
	dst := p.panel(j)
	cols := min(tileCols, p.c.Cols-j*tileCols)
	if p.mode&TransB == 0 {
		p.packColumns(dst, p.b.View(0, j*tileCols, p.b.Rows, cols))
		return
	}
	src := p.b.View(j*tileCols, 0, cols, p.b.Cols)
	if !p.half && cols == tileCols {
		transpose(dst, bits(src.Data), cols, p.depth, src.Stride)
		return
	}
	// The rows must be rounded or padded before they are transposed.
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
		packed := dst[i*p.depth:][:p.depth]
		row := src.Row(i)
		if !p.half {
			copy(packed, bits(row))
			continue
		}
		k := len(row) &^ 15
		if k > 0 {
			active.halve(&packed[0], &row[0], k)
		}
		for ; k < len(row); k++ {
			setHalf(&packed[k/2], k, row[k])
		}
	}
}

// setHalf rounds x, which is element k along the depth, to bfloat16 and stores it in its unit.
// An even k takes the low half and clears the high half, so an odd depth ends in a zero.
func setHalf(unit *uint32, k int, x float32) {
	h := (math.Float32bits(x) + 0x8000) >> 16
	if k&1 == 0 {
		*unit = h
	} else {
		*unit |= h << 16
	}
}

// transpose lays out up to 32 rows of the given depth as the columns of a panel.
func transpose(panel, src []uint32, rows, depth, stride int) {
	for r := 0; r < rows; {
		// The assembly does a band of eight rows, up to a multiple of 8 in depth. The loop below does the rest.
		band := 1
		done := 0
		if r+8 <= rows && depth >= 8 && active.transpose != nil {
			band = 8
			done = depth &^ 7
			_ = panel[done*tileCols-1]
			_ = src[(r+7)*stride+done-1]
			active.transpose(&panel[r], &src[r*stride], stride, done)
		}
		for end := r + band; r < end; r++ {
			for at, x := range src[r*stride+done : r*stride+depth] {
				panel[(done+at)*tileCols+r] = x
			}
		}
	}
}
