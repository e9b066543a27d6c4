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
		// The rest of "point_out" is a particle.
		plain[i], _, _ = strings.Cut(w, "_")
	}
	all, vectors := r.Lookup(nn.NewGraph(nn.CPU{}), plain), make([][]float32, len(words))
	for i := range vectors {
		vectors[i] = all.Row(i)
	}
	return vectors
}

// gloveVectors returns the vector of each word in a file of GloVe's text format, or nil for one that it lacks.
func gloveVectors(path string, words []string) ([][]float32, error) {
	ids := map[string]int{}
	for i, w := range words {
		ids[w] = i
	}
	vectors, width, found := make([][]float32, len(words)), 0, false
	err := input.EachLine(path, func(number int, line string) error {
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
		// Word2vec and fastText put two counts first.
		if len(fields) == 0 || width == 0 && len(fields) == 2 {
			return nil
		} else if width == 0 {
			width = len(fields) - 1
		}
		if width < 2 || len(fields) <= width {
			return fmt.Errorf("line %d has %d numbers; each line must be a word and its vector, with spaces between", number, len(fields)-1)
		}
		// A few of GloVe's own words have spaces in them.
		i, wanted := ids[strings.Join(fields[:len(fields)-width], " ")]
		if !wanted || vectors[i] != nil {
			return nil
		}
		for _, field := range fields[len(fields)-width:] {
			x, err := strconv.ParseFloat(field, 32)
			if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
				return fmt.Errorf("line %d has %q in place of a number", number, field)
			}
			vectors[i], found = append(vectors[i], float32(x)), true
		}
		return nil
	})
	if err == nil && !found {
		err = fmt.Errorf("%s has none of the corpus's words; name a text file with a word and its vector on each line", path)
	}
	return vectors, err
}

// fitWidth centres some vectors, of which any may be nil, and returns their
// principal components with a mean square of one. Narrow ones stay narrow.
func fitWidth(vectors [][]float32, width int) ([][]float32, error) {
	var known []int
	for i, v := range vectors {
		if v != nil {
			known = append(known, i)
		}
	}
	cols := len(vectors[known[0]])
	x, mean := kernel.New(len(known), cols), make([]float32, cols)
	for _, i := range known {
		f32.AddScaled(mean, 1/float32(len(known)), vectors[i])
	}
	for row, i := range known {
		f32.Sub(x.Row(row), vectors[i], mean)
	}
	squares, threads := kernel.New(cols, cols), runtime.GOMAXPROCS(0)
	kernel.Gemm(threads, kernel.TransA, squares, x, x)
	symmetric := mat.NewSymDense(cols, nil)
	for at, s := range squares.Data {
		symmetric.SetSym(at/cols, at%cols, float64(s))
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric, true) {
		return nil, errors.New("the word vectors have no principal components; check them for huge numbers")
	}
	var all mat.Dense
	eigen.VectorsTo(&all)
	axes := kernel.New(cols, min(cols, width))
	for at := range axes.Data {
		axes.Data[at] = float32(all.At(at/axes.Cols, cols-1-at%axes.Cols))
	}
	y, out := kernel.New(x.Rows, axes.Cols), make([][]float32, len(vectors))
	kernel.Gemm(threads, 0, y, x, axes)
	f32.Scale(y.Data, y.Data, 1/max(f32.StdDev(y.Data), 1e-9))
	for row, i := range known {
		out[i] = y.Row(row)
	}
	return out, nil
}
