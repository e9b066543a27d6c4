package kernel

// Matrix is a row-major view of float32 values.
type Matrix struct {
	Rows, Cols int
	// Stride is the distance between the starts of two rows.
	Stride int
	Data   []float32
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float32, rows*cols)}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride : i*m.Stride+m.Cols]
}

// View returns the part of m that starts at (row, col). It shares m's memory.
func (m Matrix) View(row, col, rows, cols int) Matrix {
	if rows == 0 {
		return Matrix{Cols: cols, Stride: m.Stride}
	}
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[row*m.Stride+col:]}
}
