package kernel

import "math"

// Processors without VNNI add the products of a group of 16 inputs in two sums
// of 16 bits: one sum for inputs 0, 1, 4, 5 and so on, and another for the rest.
// A sum cannot overflow if its positive weights add up to mostWeight at most,
// and its negative weights likewise. That costs under a bit of precision, and
// saves a quarter of the instructions.
const (
	group      = 16
	mostWeight = math.MaxInt16 / 255
)

// mostRows is how many rows an 8-bit layer rounds at a time.
const mostRows = 192

// Each panel of an Int8 has four rows of 32 constants, with a column for each
// output. These are the offsets of the rows, which the assembly knows too.
const (
	// scaleAt has the scale of the output's weights.
	scaleAt = iota * tileCols
	// sumAt has the sum of the weights, times their scale.
	sumAt
	biasAt
	// signedSumAt has the bits of an integer, 128 times the sum of the weights,
	// for processors that subtract 128 from each input to make it signed.
	signedSumAt
	constantsPerPanel
)

// Int8 is a dense layer with 8-bit weights, packed for repeated use.
type Int8 struct {
	in, out int
	// depth is the number of units in a column, which is padded to whole groups.
	depth int
	// panels holds the weights if the processor multiplies bytes.
	// Otherwise it is nil, and whole holds the same whole numbers as floats.
	panels    []uint32
	whole     Matrix
	constants []float32
}

// NewInt8 packs in×out signed bytes, given with a scale and a bias for each
// output. Every processor rounds them alike, so that all agree.
func NewInt8(in, out int, weights []byte, scale, bias []float32) *Int8 {
	panels := ceilDiv(out, tileCols)
	height := ceilDiv(in, group) * group
	w := &Int8{in: in, out: out, depth: height / 4, constants: make([]float32, panels*constantsPerPanel)}
	if active.tileInt8 != nil {
		w.panels = make([]uint32, panels*w.depth*tileCols)
	} else {
		w.whole = New(in, out)
	}
	// A panel's columns are gathered together, which keeps the reads in the cache.
	gathered := make([]int8, tileCols*height)
	fitted := make([]int8, height)
	for first := 0; first < out; first += tileCols {
		cols := min(tileCols, out-first)
		for k := range in {
			for j, b := range weights[k*out+first:][:cols] {
				gathered[j*height+k] = int8(b)
			}
		}
		for j := first; j < first+cols; j++ {
			shrink, sum := fit(fitted, gathered[(j-first)*height:])
			w.setColumn(j, fitted)
			c := w.constantsOf(j)
			c[scaleAt] = scale[j] / shrink
			c[sumAt] = c[scaleAt] * float32(sum)
			c[biasAt] = bias[j]
			c[signedSumAt] = math.Float32frombits(uint32(128 * sum))
		}
	}
	return w
}

// fit sets dst to a column shrunk to obey mostWeight. It returns the factor by which it shrank, and the new sum.
func fit(dst, column []int8) (shrink float32, sum int32) {
	// The factor is in fixed point, so that every processor finds the same weights.
	const fractionBits = 16
	const one = 1 << fractionBits
	copy(dst, column)
	factor := int32(one)
	for {
		heaviest, sum := weigh(dst)
		if heaviest <= mostWeight {
			return float32(factor) / one, sum
		}
		// The margin is for rounding, and nearly always spares another try.
		factor = factor * (mostWeight - 1) / heaviest
		for k := range dst {
			dst[k] = int8((int32(column[k])*factor + one/2) >> fractionBits)
		}
	}
}

// weigh returns the most that the weights of one sign come to in any 16-bit sum, and the sum of the whole column.
func weigh(column []int8) (heaviest, sum int32) {
	for at := 0; at < len(column); at += group {
		// There are two turns, since the group's second sum starts two inputs after its first.
		for q := column[at : at+group]; len(q) > group-4; q = q[2:] {
			var net, size int32
			for _, x := range [...]int8{q[0], q[1], q[4], q[5], q[8], q[9], q[12], q[13]} {
				net += int32(x)
				size += max(int32(x), -int32(x))
			}
			heaviest = max(heaviest, (size+max(net, -net))/2)
			sum += net
		}
	}
	return heaviest, sum
}

// setColumn stores the weights of output j.
func (w *Int8) setColumn(j int, weights []int8) {
	if w.panels == nil {
		for k, x := range weights[:w.in] {
			w.whole.Data[k*w.out+j] = float32(x)
		}
		return
	}
	panel := w.panels[j/tileCols*w.depth*tileCols+j%tileCols:]
	for k := range w.depth {
		b := weights[4*k:][:4]
		low := uint32(uint8(b[0])) | uint32(uint8(b[1]))<<8
		high := uint32(uint8(b[2]))<<16 | uint32(uint8(b[3]))<<24
		panel[k*tileCols] = low | high
	}
}

// Outputs returns the weights as they were rounded, with a row for each output.
func (w *Int8) Outputs() Matrix {
	m := New(w.out, w.in)
	for j := range w.out {
		row := m.Row(j)
		scale := w.constantsOf(j)[scaleAt]
		for k := range row {
			if w.panels == nil {
				row[k] = scale * w.whole.Row(k)[j]
				continue
			}
			unit := w.panels[(j/tileCols*w.depth+k/4)*tileCols+j%tileCols]
			row[k] = scale * float32(int8(unit>>(k%4*8)))
		}
	}
	return m
}

// constantsOf returns a slice that has the constants of output j at scaleAt, sumAt, biasAt and signedSumAt.
func (w *Int8) constantsOf(j int) []float32 {
	return w.constants[j/tileCols*constantsPerPanel+j%tileCols:]
}

// Apply sets y to x·weights + bias. It rounds each row of x to 256 levels
// between that row's own extremes.
func (w *Int8) Apply(y, x Matrix) {
	if w.panels == nil {
		w.applyFloat(y, x)
		return
	}
	for i := 0; i < x.Rows; i += mostRows {
		rows := min(mostRows, x.Rows-i)
		w.block(y.View(i, 0, rows, w.out), x.View(i, 0, rows, w.in))
	}
}

// levels returns the lowest of a row's 256 levels, and the step between two levels.
func levels(row []float32) (lo, step float32) {
	lo, hi := extremes(row)
	return lo, max((hi-lo)/255, 1e-20)
}

// level returns the level that is nearest to x. The scale is the inverse of the step.
func level(x, lo, scale float32) uint32 {
	return uint32(math.RoundToEven(float64((x - lo) * scale)))
}

// block is Apply for at most mostRows rows.
func (w *Int8) block(y, x Matrix) {
	depth := w.depth
	s := getScratch(depth * mostRows)
	defer scratches.Put(s)
	s.roundRows(x, depth)

	for col := 0; col < w.out; col += tileCols {
		b := &w.panels[col*depth]
		constants := &w.constantsOf(col)[0]
		cols := min(tileCols, w.out-col)
		for r := 0; r < x.Rows; r += tileRows {
			a := &s.units[r*depth]
			steps := &s.rows[2*r]
			if r+tileRows <= x.Rows && cols == tileCols {
				_ = y.Data[(r+tileRows-1)*y.Stride+col+tileCols-1]
				active.tileInt8(depth, a, depth, b, &y.Data[r*y.Stride+col], y.Stride, steps, constants)
				continue
			}
			active.tileInt8(depth, a, depth, b, &s.edge[0], tileCols, steps, constants)
			for n := range min(tileRows, x.Rows-r) {
				copy(y.Data[(r+n)*y.Stride+col:][:cols], s.edge[n*tileCols:])
			}
		}
	}
}

// roundRows puts the levels of each row of x in depth units of s.units, and the row's step and least value in s.rows.
func (s *scratch) roundRows(x Matrix, depth int) {
	for i := range x.Rows {
		row := x.Row(i)
		dst := s.units[i*depth:][:depth]
		lo, step := levels(row)
		s.rows[2*i] = step
		s.rows[2*i+1] = lo
		k := len(row) &^ 15
		if k > 0 {
			active.toBytes(&dst[0], &row[0], k, lo, 1/step)
		}
		clear(dst[k/4:])
		for ; k < len(row); k++ {
			dst[k/4] |= level(row[k], lo, 1/step) << (k % 4 * 8)
		}
	}
	clear(s.rows[2*x.Rows:])
}

// applyFloat is Apply for a processor that cannot multiply bytes.
// It does the same sums in floats, so that all processors agree.
func (w *Int8) applyFloat(y, x Matrix) {
	s := getScratch(x.Rows * x.Cols)
	defer scratches.Put(s)
	rounded := Matrix{Rows: x.Rows, Cols: x.Cols, Stride: x.Cols, Data: floats(s.units)}
	for i := range x.Rows {
		lo, step := levels(x.Row(i))
		for k, v := range x.Row(i) {
			rounded.Data[i*rounded.Stride+k] = float32(level(v, lo, 1/step))
		}
		clear(y.Row(i))
	}
	Gemm(1, Plain, y, rounded, w.whole)
	for i := range x.Rows {
		lo, step := levels(x.Row(i))
		row := y.Row(i)
		for j, sum := range row {
			c := w.constantsOf(j)
			// The conversions stop the compiler from fusing a product with a sum, which would round differently.
			row[j] = float32(sum*c[scaleAt]*step) + float32(lo*c[sumAt]) + c[biasAt]
		}
	}
}
