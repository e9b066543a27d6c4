package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func onEachSet(t *testing.T, f func(t *testing.T, r *rand.Rand)) {
	for _, set := range available() {
		t.Run(set.name, func(t *testing.T) {
			use(t, set)
			f(t, rand.New(rand.NewPCG(1, 1)))
		})
	}
}

func near(t *testing.T, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestGELU(t *testing.T) {
	onEachSet(t, func(t *testing.T, _ *rand.Rand) {
		m := New(3, 2001)
		x, y, slope := m.Row(0), m.Row(1), m.Row(2)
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
			scale := Standardize(m.Row(0), m.Row(1), m.Row(2))
			var mean, square float64
			for i := range n {
				x := float64(m.Row(1)[i] + m.Row(2)[i])
				mean, square = mean+x/float64(n), square+x*x/float64(n)
			}
			near(t, scale, 1/math.Sqrt(square-mean*mean), 1e-4)
			for i, got := range m.Row(0) {
				near(t, got, (float64(m.Row(1)[i]+m.Row(2)[i])-mean)*float64(scale), 1e-4)
			}
		}
	})
}

func TestRelate(t *testing.T) {
	onEachSet(t, func(t *testing.T, r *rand.Rand) {
		for _, w := range []int{7, 32, 160} {
			sides, table, z := random(r, 2, 2*w), random(r, 9, w), make([]float32, w)
			a, b := sides.Row(0), sides.Row(1)
			Relate(z, a, b, table, []int32{8, 0, 3})
			for i, got := range z {
				near(t, got, float64(max(0, a[i]+b[i]+a[w+i]*b[w+i]+table.Row(8)[i]+table.Row(0)[i]+table.Row(3)[i])), 1e-5)
			}
		}
	})
}

func TestAttend(t *testing.T) {
	onEachSet(t, func(t *testing.T, r *rand.Rand) {
		for _, d := range [][2]int{{1, 32}, {13, 32}, {32, 32}, {75, 64}, {41, 20}} {
			n, size := d[0], d[1]
			y, q, k, v, kept := random(r, n, size), random(r, n, size), random(r, n, size), random(r, n, size), random(r, n, n)
			q.Row(0)[0] = 900 // Its exponential would overflow.
			Attend(y, q, k, v, kept)
			for i := range n {
				weights, total := make([]float64, n), 0.0
				for j := range n {
					for c := range size {
						weights[j] += float64(q.Row(i)[c]) * float64(k.Row(j)[c])
					}
					weights[j] = math.Exp(weights[j] / math.Sqrt(float64(size)))
					total += weights[j]
				}
				want := make([]float64, size)
				for j, w := range weights {
					near(t, kept.Row(j)[i], w/total, 1e-4)
					for c := range want {
						want[c] += w / total * float64(v.Row(j)[c])
					}
				}
				for c, got := range y.Row(i) {
					near(t, got, want[c], 2e-4)
				}
			}
		}
	})
}
