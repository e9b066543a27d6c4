package train

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/mat"

	"ensue/internal/ingest/input"
	"ensue/internal/model/annotator"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// encoderVectors returns a reader's embedding of each word.
func encoderVectors(r *annotator.Reader, words []string) [][]float32 {
	plain := make([]string, len(words))
	for i, w := range words {
		// In a word such as "point_out", what follows the underscore is a particle.
		plain[i], _, _ = strings.Cut(w, "_")
	}
	embeddings := r.Lookup(nn.NewGraph(nn.CPU{}), plain)
	vectors := make([][]float32, len(words))
	for i := range vectors {
		vectors[i] = embeddings.Row(i)
	}
	return vectors
}

// gloveVectors returns the vector of each word in a file of GloVe's text format.
// A word that the file lacks has nil.
func gloveVectors(path string, words []string) ([][]float32, error) {
	ids := map[string]int{}
	for i, w := range words {
		ids[w] = i
	}
	vectors := make([][]float32, len(words))
	// The first vector of the file sets the width.
	width := 0
	found := false
	err := input.EachLine(path, func(number int, line string) error {
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
		// Word2vec and fastText start with a line of two counts.
		isHeader := width == 0 && len(fields) == 2
		if len(fields) == 0 || isHeader {
			return nil
		}
		if width == 0 {
			width = len(fields) - 1
		}
		if width < 2 || len(fields) <= width {
			return fmt.Errorf("line %d has %d numbers; each line must be a word and its vector, with spaces between",
				number, len(fields)-1)
		}
		// A few of GloVe's own words have spaces in them.
		wordEnd := len(fields) - width
		i, wanted := ids[strings.Join(fields[:wordEnd], " ")]
		if !wanted || vectors[i] != nil {
			return nil
		}
		vector, err := parseVector(fields[wordEnd:], number)
		if err != nil {
			return err
		}
		vectors[i] = vector
		found = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("%s has none of the corpus's words; "+
			"name a text file with a word and its vector on each line", path)
	}
	return vectors, nil
}

// parseVector reads the numbers on a line, which must all be finite.
func parseVector(fields []string, line int) ([]float32, error) {
	vector := make([]float32, len(fields))
	for i, field := range fields {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("line %d has %q in place of a number", line, field)
		}
		vector[i] = float32(x)
	}
	return vector, nil
}

// fitWidth returns the first principal components of some vectors, scaled to a mean square of one.
// Vectors that are narrower than width keep their own width. A nil vector stays nil, but not all may be nil.
func fitWidth(vectors [][]float32, width int) ([][]float32, error) {
	var known [][]float32
	for _, v := range vectors {
		if v != nil {
			known = append(known, v)
		}
	}
	centred := centre(known)
	axes, err := principalAxes(centred, width)
	if err != nil {
		return nil, err
	}
	projected := kernel.New(centred.Rows, axes.Cols)
	kernel.Gemm(runtime.GOMAXPROCS(0), 0, projected, centred, axes)
	f32.Scale(projected.Data, projected.Data, 1/max(f32.StdDev(projected.Data), 1e-9))

	out := make([][]float32, len(vectors))
	row := 0
	for i, v := range vectors {
		if v != nil {
			out[i] = projected.Row(row)
			row++
		}
	}
	return out, nil
}

// centre returns a matrix with a row for each vector, less the mean of the vectors.
func centre(vectors [][]float32) kernel.Matrix {
	mean := make([]float32, len(vectors[0]))
	for _, v := range vectors {
		f32.AddScaled(mean, 1/float32(len(vectors)), v)
	}
	centred := kernel.New(len(vectors), len(mean))
	for row, v := range vectors {
		f32.Sub(centred.Row(row), v, mean)
	}
	return centred
}

// principalAxes returns, as columns, up to most directions along which some centred rows vary, the widest first.
func principalAxes(centred kernel.Matrix, most int) (kernel.Matrix, error) {
	size := centred.Cols
	products := kernel.New(size, size)
	kernel.Gemm(runtime.GOMAXPROCS(0), kernel.TransA, products, centred, centred)
	symmetric := mat.NewSymDense(size, nil)
	for row := range size {
		for col, product := range products.Row(row) {
			symmetric.SetSym(row, col, float64(product))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric, true) {
		return kernel.Matrix{}, errors.New("the word vectors have no principal components; check them for huge numbers")
	}
	// Gonum puts the eigenvector with the largest value last.
	var eigenvectors mat.Dense
	eigen.VectorsTo(&eigenvectors)
	axes := kernel.New(size, min(size, most))
	for row := range size {
		for col := range axes.Cols {
			axes.Row(row)[col] = float32(eigenvectors.At(row, size-1-col))
		}
	}
	return axes, nil
}
