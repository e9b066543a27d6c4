package kernel

import "math"

// Processors without VNNI add the products of a group of 16 inputs in two sums
// of 16 bits: one for inputs 0, 1, 4, 5 and so on, and one for the rest. These
// cannot overflow if the positive weights of each add up to mostWeight at most,
// and the negative ones too. That costs under a bit of precision, and saves a
// quarter of the instructions.
const (
	group      = 16
	mostWeight = math.MaxInt16 / 255
)

// Int8 is a dense layer with 8-bit weights, packed for repeated use.
type Int8 struct {
	in, out, depth int
	// panels holds the weights where the processor multiplies bytes, and
	// whole holds them as floats elsewhere.
	panels []uint32
	whole  Matrix
	// columns holds, for each 32 outputs, their scales, their scaled weight
	// sums, their biases, and 128 times their weight sums as integers.
	columns []float32
}

// NewInt8 packs in×out signed bytes, given with a scale and a bias for each
// output. Every processor rounds them alike, so that all agree.
func NewInt8(in, out int, weights []byte, scale, bias []float32) *Int8 {
	panels := ceilDiv(out, tileCols)
	w := &Int8{in: in, out: out, depth: ceilDiv(in, group) * group / 4, columns: make([]float32, 4*panels*tileCols)}
	if active.tileInt8 != nil {
		w.panels = make([]uint32, panels*w.depth*tileCols)
	} else {
		w.whole = New(in, out)
	}
	// A panel's columns are gathered together, which keeps the reads in the cache.
	stored, fitted := make([]int8, tileCols*4*w.depth), make([]int8, 4*w.depth)
	for first := 0; first < out; first += tileCols {
		cols := min(tileCols, out-first)
		for k := range in {
			for j, b := range weights[k*out+first:][:cols] {
				stored[j*4*w.depth+k] = int8(b)
			}
		}
		for j := first; j < first+cols; j++ {
			shrink, sum := fit(fitted, stored[(j-first)*4*w.depth:])
			w.setColumn(j, fitted)
			c := w.column(j)
			c[0], c[2*tileCols], c[3*tileCols] = scale[j]/shrink, bias[j], math.Float32frombits(uint32(128*sum))
			c[tileCols] = c[0] * float32(sum)
		}
	}
	return w
}

// fit sets dst to a column shrunk to obey mostWeight. It returns the factor and the new sum.
func fit(dst, column []int8) (shrink float32, sum int32) {
	copy(dst, column)
	factor := int32(1 << 16)
	for {
		most := int32(0)
		sum = 0
		for at := 0; at < len(dst); at += group {
			for q := dst[at : at+group]; len(q) > group-4; q = q[2:] {
				var net, size int32
				for _, x := range [...]int8{q[0], q[1], q[4], q[5], q[8], q[9], q[12], q[13]} {
					net, size = net+int32(x), size+max(int32(x), -int32(x))
				}
				most, sum = max(most, (size+max(net, -net))/2), sum+net
			}
		}
		if most <= mostWeight {
			return float32(factor) / (1 << 16), sum
		}
		// The margin is for rounding, and nearly always spares another try.
		factor = factor * (mostWeight - 1) / most
		for k := range dst {
			dst[k] = int8((int32(column[k])*factor + 1<<15) >> 16)
		}
	}
}

func (w *Int8) setColumn(j int, q []int8) {
	if w.panels == nil {
		for k, x := range q[:w.in] {
			w.whole.Data[k*w.out+j] = float32(x)
		}
		return
	}
	panel := w.panels[j/tileCols*w.depth*tileCols+j%tileCols:]
	for k := range w.depth {
		b := q[4*k:][:4]
		panel[k*tileCols] = uint32(uint8(b[0])) | uint32(uint8(b[1]))<<8 | uint32(uint8(b[2]))<<16 | uint32(uint8(b[3]))<<24
	}
}

// Outputs returns the weights as they were rounded, with a row for each output.
func (w *Int8) Outputs() Matrix {
	m := New(w.out, w.in)
	for j := range w.out {
		row, scale := m.Row(j), w.column(j)[0]
		for k := range row {
			if w.panels == nil {
				row[k] = scale * w.whole.Row(k)[j]
			} else {
				row[k] = scale * float32(int8(w.panels[(j/tileCols*w.depth+k/4)*tileCols+j%tileCols]>>(k%4*8)))
			}
		}
	}
	return m
}

func (w *Int8) column(j int) []float32 {
	return w.columns[j/tileCols*4*tileCols+j%tileCols:]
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

func levels(row []float32) (lo, step float32) {
	lo, hi := extremes(row)
	return lo, max((hi-lo)/255, 1e-20)
}

func level(x, lo, scale float32) uint32 {
	return uint32(math.RoundToEven(float64((x - lo) * scale)))
}

func (w *Int8) block(y, x Matrix) {
	depth := w.depth
	s := getScratch(depth * mostRows)
	defer scratches.Put(s)
	for i := range x.Rows {
		row, dst := x.Row(i), s.units[i*depth:][:depth]
		lo, step := levels(row)
		s.rows[2*i], s.rows[2*i+1] = step, lo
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
	for col := 0; col < w.out; col += tileCols {
		b, columns, cols := &w.panels[col*depth], &w.columns[4*col], min(tileCols, w.out-col)
		for r := 0; r < x.Rows; r += tileRows {
			if r+tileRows <= x.Rows && cols == tileCols {
				_ = y.Data[(r+tileRows-1)*y.Stride+col+tileCols-1]
				active.tileInt8(depth, &s.units[r*depth], depth, b, &y.Data[r*y.Stride+col], y.Stride, &s.rows[2*r], columns)
				continue
			}
			active.tileInt8(depth, &s.units[r*depth], depth, b, &s.edge[0], tileCols, &s.rows[2*r], columns)
			for n := range min(tileRows, x.Rows-r) {
				copy(y.Data[(r+n)*y.Stride+col:][:cols], s.edge[n*tileCols:])
			}
		}
	}
}

// applyFloat does the same sums in floats, so that all processors agree.
func (w *Int8) applyFloat(y, x Matrix) {
	s := getScratch(x.Rows * x.Cols)
	defer scratches.Put(s)
	q := Matrix{x.Rows, x.Cols, x.Cols, floats(s.units)}
	for i := range x.Rows {
		lo, step := levels(x.Row(i))
		for k, v := range x.Row(i) {
			q.Data[i*q.Stride+k] = float32(level(v, lo, 1/step))
		}
		clear(y.Row(i))
	}
	Gemm(1, 0, y, q, w.whole)
	for i := range x.Rows {
		lo, step := levels(x.Row(i))
		row := y.Row(i)
		for j, sum := range row {
			c := w.column(j)
			row[j] = float32(sum*c[0]*step) + float32(lo*c[tileCols]) + c[2*tileCols]
		}
	}
}
