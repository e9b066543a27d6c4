package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(t *testing.T, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestGELU(t *testing.T) {
	onEachSet(t, func(t *testing.T, _ *rand.Rand) {
		const n = 2001
		x := make([]float32, n)
		y := make([]float32, n)
		slope := make([]float32, n)
		for i := range x {
			x[i] = float32(i-1000) / 100
		}
		GELU(y, x)
		GELUSlope(slope, x)
		for i := range x {
			v := float64(x[i])
			phi := (1 + math.Erf(v/math.Sqrt2)) / 2
			near(t, y[i], v*phi, 1e-4)
			near(t, slope[i], phi+v*math.Exp(-v*v/2)/math.Sqrt(2*math.Pi), 1e-3)
		}
	})
}

func TestStandardize(t *testing.T) {
	onEachSet(t, func(t *testing.T, r *rand.Rand) {
		for _, n := range []int{5, 16, 384} {
			m := random(r, 3, n)
			unit := m.Row(0)
			a := m.Row(1)
			b := m.Row(2)
			scale := Standardize(unit, a, b)
			var mean, square float64
			for i := range n {
				x := float64(a[i] + b[i])
				mean += x / float64(n)
				square += x * x / float64(n)
			}
			near(t, scale, 1/math.Sqrt(square-mean*mean), 1e-4)
			for i, got := range unit {
				near(t, got, (float64(a[i]+b[i])-mean)*float64(scale), 1e-4)
			}
		}
	})
}

func TestRelate(t *testing.T) {
	features := []int32{8, 0, 3}
	onEachSet(t, func(t *testing.T, r *rand.Rand) {
		for _, width := range []int{7, 32, 160} {
			sides := random(r, 2, 2*width)
			left := sides.Row(0)
			right := sides.Row(1)
			table := random(r, 9, width)
			z := make([]float32, width)
			Relate(z, left, right, table, features)
			for i, got := range z {
				sum := left[i] + right[i] + left[width+i]*right[width+i]
				for _, feature := range features {
					sum += table.Row(int(feature))[i]
				}
				near(t, got, float64(max(0, sum)), 1e-5)
			}
		}
	})
}

// attentionWeights returns the weight that a query gives to each key.
func attentionWeights(query []float32, keys Matrix) []float64 {
	weights := make([]float64, keys.Rows)
	total := 0.0
	for j := range weights {
		score := 0.0
		for c, x := range keys.Row(j) {
			score += float64(query[c]) * float64(x)
		}
		weights[j] = math.Exp(score / math.Sqrt(float64(keys.Cols)))
		total += weights[j]
	}
	for j := range weights {
		weights[j] /= total
	}
	return weights
}

func TestAttend(t *testing.T) {
	sizes := []struct{ rows, cols int }{{1, 32}, {13, 32}, {32, 32}, {75, 64}, {41, 20}}
	onEachSet(t, func(t *testing.T, r *rand.Rand) {
		for _, size := range sizes {
			y := random(r, size.rows, size.cols)
			queries := random(r, size.rows, size.cols)
			keys := random(r, size.rows, size.cols)
			values := random(r, size.rows, size.cols)
			kept := random(r, size.rows, size.rows)
			// The exponentials of this query's scores would overflow.
			queries.Row(0)[0] = 900
			Attend(y, queries, keys, values, kept)
			for i := range size.rows {
				want := make([]float64, size.cols)
				for j, weight := range attentionWeights(queries.Row(i), keys) {
					near(t, kept.Row(j)[i], weight, 1e-4)
					for c := range want {
						want[c] += weight * float64(values.Row(j)[c])
					}
				}
				for c, got := range y.Row(i) {
					near(t, got, want[c], 2e-4)
				}
			}
		}
	})
}
