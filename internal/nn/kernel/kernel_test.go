package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(r *rand.Rand, rows, cols int) Matrix {
	// A view, so that the stride differs from the width.
	m := New(rows, cols+3)
	for i := range m.Data {
		m.Data[i] = r.Float32()*2 - 1
	}
	return m.View(0, 1, rows, cols)
}

// use makes an instruction set the active set until the test ends.
func use(tb testing.TB, set isa) {
	old := active
	active = set
	tb.Cleanup(func() { active = old })
}

// onEachSet runs a subtest for each instruction set of this processor, with the same random numbers.
func onEachSet(t *testing.T, f func(t *testing.T, r *rand.Rand)) {
	for _, set := range available() {
		t.Run(set.name, func(t *testing.T) {
			use(t, set)
			f(t, rand.New(rand.NewPCG(1, 1)))
		})
	}
}

func TestGemm(t *testing.T) {
	const everyFlag = TransA | TransB | Half
	sizes := []struct{ m, n, k int }{{1, 1, 1}, {8, 32, 16}, {7, 33, 17}, {40, 64, 1}, {133, 70, 231}}
	onEachSet(t, func(t *testing.T, r *rand.Rand) {
		for _, size := range sizes {
			for mode := range everyFlag + 1 {
				checkGemm(t, r, mode, size.m, size.n, size.k)
			}
		}
	})
}

// checkGemm checks the product of an m×k and a k×n matrix, and that nothing beside the result is touched.
func checkGemm(t *testing.T, r *rand.Rand, mode Mode, m, n, k int) {
	operand := func(rows, cols int, trans Mode) (Matrix, func(i, j int) float64) {
		if mode&trans != 0 {
			x := random(r, cols, rows)
			return x, func(i, j int) float64 { return float64(x.Row(j)[i]) }
		}
		x := random(r, rows, cols)
		return x, func(i, j int) float64 { return float64(x.Row(i)[j]) }
	}
	a, atA := operand(m, k, TransA)
	b, atB := operand(k, n, TransB)
	c := random(r, m, n)
	before := slices.Clone(c.Data)
	Gemm(3, mode, c, a, b)
	tolerance := 1e-4
	if mode&Half != 0 {
		tolerance = 0.008 * math.Sqrt(float64(k))
	}
	for at, got := range c.Data {
		want := float64(before[at])
		i, j := at/c.Stride, at%c.Stride
		if j < n {
			for l := range k {
				want += atA(i, l) * atB(l, j)
			}
		}
		if !(math.Abs(float64(got)-want) <= tolerance) {
			t.Fatalf("mode %d, %d×%d×%d: element %d is %v, want %v", mode, m, n, k, at, got, want)
		}
	}
}

// randomInt8 returns a layer whose biases are 1, and its weights as floats.
func randomInt8(in, out int) (*Int8, Matrix) {
	const step = 0.001
	r := rand.New(rand.NewPCG(2, 2))
	bytes := make([]byte, in*out)
	weights := New(in, out)
	for i := range bytes {
		weight := r.IntN(129) - 64
		// The first two columns would overflow 16 bits if they were not shrunk.
		switch i % out {
		case 0:
			weight = math.MaxInt8
		case 1:
			weight = math.MinInt8
		}
		bytes[i] = byte(weight)
		weights.Data[i] = float32(weight) * step
	}
	scale := slices.Repeat([]float32{step}, out)
	bias := slices.Repeat([]float32{1}, out)
	return NewInt8(in, out, bytes, scale, bias), weights
}

func TestInt8(t *testing.T) {
	const rows, in, out = mostRows + 13, 387, 70
	x := random(rand.New(rand.NewPCG(3, 3)), rows, in)
	// Nearly all of the first row is at the top level, which gives the greatest sums.
	for k := range in - 1 {
		x.Row(0)[k] = 1
	}
	var first []float32
	for _, set := range available() {
		use(t, set)
		layer, weights := randomInt8(in, out)
		got := New(rows, out)
		layer.Apply(got, x)
		want := New(rows, out)
		Gemm(1, Plain, want, x, weights)
		for i := range want.Data {
			off := math.Abs(float64(got.Data[i] - want.Data[i] - 1))
			tolerance := 0.045 + 0.01*math.Abs(float64(want.Data[i]))
			if !(off < tolerance) {
				t.Fatalf("%s: element %d is off by %v", set.name, i, off)
			}
		}

		alone := New(1, out)
		layer.Apply(alone, x.View(11, 0, 1, in))
		if !slices.Equal(alone.Data, got.Row(11)) {
			t.Errorf("%s: a row's result depends on its batch", set.name)
		}

		if first == nil {
			first = got.Data
		}
		if !slices.Equal(first, got.Data) {
			t.Errorf("%s disagrees with %s", set.name, available()[0].name)
		}
	}
}

func BenchmarkProduct(b *testing.B) {
	const m, k, n = 480, 384, 768
	r := rand.New(rand.NewPCG(1, 1))
	x := random(r, m, k)
	w := random(r, k, n)
	y := New(m, n)
	run := func(name string, f func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
			b.ReportMetric(2*m*k*n*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
	for _, set := range available() {
		use(b, set)
		run(set.name+"/float32", func() { Gemm(1, Plain, y, x, w) })
		run(set.name+"/float32-dx", func() { Gemm(1, TransB, x, y, w) })
		run(set.name+"/float32-dw", func() { Gemm(1, TransA, w, x, y) })
		if set.tileHalf != nil {
			run(set.name+"/bfloat16", func() { Gemm(1, Half, y, x, w) })
			run(set.name+"/bfloat16-dx", func() { Gemm(1, Half|TransB, x, y, w) })
			run(set.name+"/bfloat16-dw", func() { Gemm(1, Half|TransA, w, x, y) })
		}
		if set.tileInt8 != nil {
			layer, _ := randomInt8(k, n)
			run(set.name+"/int8", func() { layer.Apply(y, x) })
		}
	}
}
