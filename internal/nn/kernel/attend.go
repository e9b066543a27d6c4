package kernel

import "math"

// Attend sets y to softmax(q·kᵀ/√cols)·v, for one head of one sentence. If kept
// has rows, it gets the weights: a row for each key, and a column for each query.
//
// A panel holds the scores of 32 queries in its columns. So the softmax needs no
// sum across a vector, and the second product reads the panel as it lies.
func Attend(y, q, k, v, kept Matrix) {
	n, size := q.Rows, q.Cols
	padded := ceilDiv(n, tileRows) * tileRows
	panels := ceilDiv(size, tileCols)

	s := getScratch(padded*size + (size+padded+panels*n+tileCols)*tileCols)
	defer scratches.Put(s)
	rest := floats(s.units)
	take := func(count int) []float32 {
		part := rest[:count]
		rest = rest[count:]
		return part
	}
	keys := take(padded * size)
	queries := take(size * tileCols)
	scores := take(padded * tileCols)
	values := take(panels * n * tileCols)
	out := take(tileCols * tileCols)

	// Padding is cleared, since stale bits can be denormal numbers, which are slow.
	clear(keys[n*size:])
	if size%tileCols != 0 {
		clear(values)
	}
	for i := range n {
		copy(keys[i*size:], k.Row(i))
		row := v.Row(i)
		for p := 0; len(row) > 0; p++ {
			copied := copy(values[(p*n+i)*tileCols:][:tileCols], row)
			row = row[copied:]
		}
	}

	scale := float32(1 / math.Sqrt(float64(size)))
	for first := 0; first < n; first += tileCols {
		// Score the next 32 queries against every key.
		cols := min(tileCols, n-first)
		if cols < tileCols {
			clear(queries)
		}
		transpose(bits(queries), bits(q.Data[first*q.Stride:]), cols, size, q.Stride)
		clear(scores)
		for r := 0; r < n; r += tileRows {
			active.tile(size, &bits(keys)[r*size], size, 1, &bits(queries)[0], &scores[r*tileCols], tileCols)
		}
		s.softmaxColumns(scores, n, cols, scale)
		for i := range kept.Rows {
			copy(kept.Row(i)[first:], scores[i*tileCols:][:cols])
		}

		// Sum the values by those weights, a panel at a time.
		for p := range panels {
			panel := &bits(values)[p*n*tileCols]
			clear(out)
			for r := 0; r < cols; r += tileRows {
				active.tile(n, &bits(scores)[r], 1, tileCols, panel, &out[r*tileCols], tileCols)
			}
			for i := range cols {
				copy(y.Row(first + i)[p*tileCols:], out[i*tileCols:][:tileCols])
			}
		}
	}
}
