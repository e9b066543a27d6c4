package kernel

import "math"

// Attend sets y to softmax(q·kᵀ/√cols)·v, for one head of one sentence. If kept
// has rows, it gets the weights: a row for each key, and a column for each query.
//
// A panel holds the scores of 32 queries in its columns. So the softmax needs no
// sum across a vector, and the second product reads the panel as it lies.
func Attend(y, q, k, v, kept Matrix) {
	n, size := q.Rows, q.Cols
	padded, panels := ceilDiv(n, tileRows)*tileRows, ceilDiv(size, tileCols)
	s := getScratch(padded*size + (size+padded+panels*n+tileCols)*tileCols)
	defer scratches.Put(s)
	rest := floats(s.units)
	take := func(n int) (part []float32) {
		part, rest = rest[:n], rest[n:]
		return part
	}
	keys, queries, scores := take(padded*size), take(size*tileCols), take(padded*tileCols)
	values, out := take(panels*n*tileCols), take(tileCols*tileCols)

	// Padding is cleared, since stale bits can be denormal numbers, which are slow.
	clear(keys[n*size:])
	if size%tileCols != 0 {
		clear(values)
	}
	for i := range n {
		copy(keys[i*size:], k.Row(i))
		for p, row := 0, v.Row(i); len(row) > 0; p++ {
			row = row[copy(values[(p*n+i)*tileCols:][:tileCols], row):]
		}
	}
	for first := 0; first < n; first += tileCols {
		cols := min(tileCols, n-first)
		if cols < tileCols {
			clear(queries)
		}
		transpose(bits(queries), bits(q.Data[first*q.Stride:]), cols, size, q.Stride)
		clear(scores)
		for r := 0; r < n; r += tileRows {
			active.tile(size, &bits(keys)[r*size], size, 1, &bits(queries)[0], &scores[r*tileCols], tileCols)
		}
		s.softmaxColumns(scores, n, cols, float32(1/math.Sqrt(float64(size))))
		for i := range kept.Rows {
			copy(kept.Row(i)[first:], scores[i*tileCols:][:cols])
		}
		for p := range panels {
			clear(out)
			for r := 0; r < cols; r += tileRows {
				active.tile(n, &bits(scores)[r], 1, tileCols, &bits(values)[p*n*tileCols], &out[r*tileCols], tileCols)
			}
			for i := range cols {
				copy(y.Row(first + i)[p*tileCols:], out[i*tileCols:][:tileCols])
			}
		}
	}
}

// transpose lays out up to 32 rows of the given depth as the columns of a panel.
func transpose(panel, src []uint32, rows, depth, stride int) {
	for r := 0; r < rows; {
		k, band := 0, 1
		if r+8 <= rows && depth >= 8 && active.transpose != nil {
			k, band = depth&^7, 8
			_, _ = panel[k*tileCols-1], src[(r+7)*stride+k-1]
			active.transpose(&panel[r], &src[r*stride], stride, k)
		}
		for end := r + band; r < end; r++ {
			for at, x := range src[r*stride+k : r*stride+depth] {
				panel[(k+at)*tileCols+r] = x
			}
		}
	}
}
