package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// The routines between the products each make one pass over memory where the
// processor has a fused form. Elsewhere they chain the routines of the vector library.

// A curve is clamp(x, lo, hi)·(½ + u·P(u²)), where u is x clamped to ±reach.
// The assembly depends on the order of its fields.
type curve struct {
	// p has the coefficients of P, lowest power first.
	p             [8]float32
	reach, lo, hi float32
}

// The polynomials were fitted to minimise the greatest error, and so that
// the second factor of the curve reaches 0 and 1 at the ends.
var (
	gelu = curve{
		p: [8]float32{
			0.398420036, -0.065453507, 0.00925782789, -0.000940448896,
			6.5527267e-05, -2.93881499e-06, 7.57087975e-08, -8.46047898e-10,
		},
		reach: 4.25,
		lo:    -4.25,
		hi:    math.MaxFloat32,
	}
	geluSlope = curve{
		p: [8]float32{
			0.795805444, -0.259709479, 0.0542380095, -0.00715911941,
			0.000602985643, -3.12506633e-05, 9.03240716e-07, -1.10977389e-08,
		},
		reach: 4.25,
		lo:    1,
		hi:    1,
	}
)

// GELU sets y to x·Φ(x), within 0.0001. The two may be one slice.
func GELU(y, x []float32) { gelu.apply(y, x) }

// GELUSlope sets y to the derivative of GELU, within 0.001.
func GELUSlope(y, x []float32) { geluSlope.apply(y, x) }

// apply sets each element of y to the curve at the same element of x.
func (c *curve) apply(y, x []float32) {
	n := len(x) &^ 7
	if n == 0 || active.curve == nil {
		c.applyPortable(y, x)
		return
	}
	active.curve(&y[:n][0], &x[0], n, c)
	if n == len(x) {
		return
	}
	// The last few go through the assembly too, so that no value depends on its place.
	s := getScratch(0)
	copy(s.rows[:8], x[n:])
	active.curve(&s.rows[0], &s.rows[0], 8, c)
	copy(y[n:len(x)], s.rows[:])
	scratches.Put(s)
}

func (c *curve) applyPortable(y, x []float32) {
	s := getScratch(0)
	defer scratches.Put(s)
	const chunk = len(s.edge) / 4
	u := s.edge[:chunk]
	square := s.edge[chunk : 2*chunk]
	p := s.edge[2*chunk : 3*chunk]
	for at := 0; at < len(x); at += chunk {
		part := x[at:min(at+chunk, len(x))]
		f32.Clamp(u, part, -c.reach, c.reach)
		f32.Mul(square, u, u)
		f32.Affine(p, square, c.p[7], c.p[6])
		for k := 5; k >= 0; k-- {
			f32.Mul(p, p, square)
			f32.AddScalar(p, p, c.p[k])
		}
		f32.Mul(p, p, u)
		f32.AddScalar(p, p, 0.5)
		f32.Clamp(u, part, c.lo, c.hi)
		f32.Mul(y[at:at+len(part)], u, p)
	}
}

// Standardize sets unit to a+b less its mean and over its deviation. It returns
// the inverse of that deviation.
func Standardize(unit, a, b []float32) float32 {
	n := len(unit)
	if active.standardize != nil && n%16 == 0 {
		return active.standardize(&unit[0], &a[:n][0], &b[:n][0], n)
	}
	f32.Add(unit, a, b)
	f32.AddScalar(unit, unit, -f32.Sum(unit)/float32(n))
	scale := float32(1 / math.Sqrt(float64(f32.DotProduct(unit, unit)/float32(n))+1e-12))
	f32.Scale(unit, unit, scale)
	return scale
}

// Relate sets z to relu(a + b + c∘d + the listed rows of table), where left is
// [a c] and right is [b d].
func Relate(z, left, right []float32, table Matrix, rows []int32) {
	w := len(z)
	if active.relate != nil && w%32 == 0 && len(rows) > 0 {
		for _, r := range rows {
			_ = table.Row(int(r))[w-1]
		}
		active.relate(&z[0], &left[:2*w][0], &right[:2*w][0], w, &table.Data[0], table.Stride, &rows[0], len(rows))
		return
	}
	f32.FMA(z, left[w:], right[w:], left[:w])
	f32.Add(z, z, right[:w])
	for _, r := range rows {
		f32.Add(z, z, table.Row(int(r)))
	}
	f32.ReLU(z, z)
}

// extremes returns the least and the greatest value of a row.
func extremes(row []float32) (lo, hi float32) {
	if active.extremes != nil && len(row)%32 == 0 {
		return active.extremes(&row[0], len(row))
	}
	return f32.Min(row), f32.Max(row)
}

// softmaxColumns scales each of the first cols columns of an [n][32] panel,
// and replaces the column with its softmax. It overwrites s.rows.
func (s *scratch) softmaxColumns(panel []float32, n, cols int, scale float32) {
	if active.softmax != nil {
		for j := 0; j < cols; j += 8 {
			active.softmax(&panel[j], n, scale*math.Log2E)
		}
		return
	}
	panel = panel[:n*tileCols]
	row := func(i int) []float32 { return panel[i*tileCols:][:tileCols] }
	top := s.rows[:tileCols]
	sum := s.rows[tileCols : 2*tileCols]
	copy(top, panel)
	for i := range n {
		for j, x := range row(i) {
			top[j] = max(top[j], x)
		}
	}
	for i := range n {
		f32.Sub(row(i), row(i), top)
	}
	f32.Scale(panel, panel, scale)
	f32.Clamp(panel, panel, -40, 0)
	f32.Exp(panel, panel)
	clear(sum)
	for i := range n {
		f32.Add(sum, sum, row(i))
	}
	for i := range n {
		f32.Div(row(i), row(i), sum)
	}
}
