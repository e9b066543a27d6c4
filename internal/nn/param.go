package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

type paramKind uint8

const (
	vector  paramKind = iota // small, and always stored as floats
	weights                  // of a Linear layer: 8 bits, with a scale for each column
	table                    // of embeddings: 8 bits, with a scale for each row
	tied                     // a table that is also an output layer: stored as one, and used as both
)

// A Param is a matrix that training changes.
type Param struct {
	Name string
	// Matrix has no data before Init, or after Import of an 8-bit tensor.
	Matrix
	// Rate multiplies the learning rate.
	Rate float32

	kind      paramKind
	mean, std float32
	bias      *Param
	bytes     []byte
	scale     []float32
	packed    *kernel.Int8
}

// Params is the set of a network's parameters.
type Params struct{ All []*Param }

func (ps *Params) add(name string, kind paramKind, rows, cols int, std float32) *Param {
	p := &Param{Name: name, Matrix: Matrix{Rows: rows, Cols: cols, Stride: cols}, Rate: 1, kind: kind, std: std}
	ps.All = append(ps.All, p)
	return p
}

// Table declares embeddings. A step of training changes only the rows it read.
func (ps *Params) Table(name string, rows, cols int, std float32) *Param {
	return ps.add(name, table, rows, cols, std)
}

// Vector declares one row of numbers that start at the given value.
func (ps *Params) Vector(name string, cols int, value float32) *Param {
	p := ps.add(name, vector, 1, cols, 0)
	p.mean = value
	return p
}

// Init gives every parameter its random first value.
func (ps *Params) Init(seed uint64) {
	r := rand.New(rand.NewPCG(seed, 0))
	for _, p := range ps.All {
		p.Data = make([]float32, p.Rows*p.Cols)
		for i := range p.Data {
			p.Data[i] = p.mean + p.std*float32(r.NormFloat64())
		}
	}
}

// addRow adds weight times a row of a table to dst.
func (p *Param) addRow(dst []float32, row int, weight float32) {
	if p.bytes == nil {
		f32.AddScaled(dst, weight, p.Row(row))
		return
	}
	weight *= p.scale[row]
	for j, q := range p.bytes[row*p.Cols:][:len(dst)] {
		dst[j] += float32(weight * signed[q])
	}
}

// Entries returns a table as floats, as Embed reads it.
func (p *Param) Entries() Matrix {
	m := p.Matrix
	if p.bytes != nil {
		m.Data = p.floats(p.bytes, p.scale)
	}
	return m
}

// Outputs returns the weights of a Linear or Tied layer as the processor
// multiplies by them, with a row for each output.
func (p *Param) Outputs() Matrix {
	switch {
	case p.packed != nil:
		return p.packed.Outputs()
	case p.kind == tied:
		return p.Matrix
	}
	m := kernel.New(p.Cols, p.Rows)
	for at, x := range p.Data {
		m.Row(at % p.Cols)[at/p.Cols] = x
	}
	return m
}

// signed holds the value of each byte. A lookup is faster than a conversion.
var signed = func() (values [256]float32) {
	for b := range values {
		values[b] = float32(int8(b))
	}
	return values
}()

// A Tensor is the stored form of a parameter: Floats, or Bytes and Scale.
type Tensor struct {
	Name   string    `msgpack:"name"`
	Rows   int       `msgpack:"rows"`
	Cols   int       `msgpack:"cols"`
	Floats []float32 `msgpack:"floats,omitempty"`
	Bytes  []byte    `msgpack:"bytes,omitempty"`
	Scale  []float32 `msgpack:"scale,omitempty"`
}

// Export returns the parameters as floats, sharing their memory.
func (ps *Params) Export() []Tensor {
	out := make([]Tensor, len(ps.All))
	for i, p := range ps.All {
		out[i] = Tensor{Name: p.Name, Rows: p.Rows, Cols: p.Cols, Floats: p.Data}
	}
	return out
}

// Quantize returns the parameters with every matrix rounded to 8 bits.
func (ps *Params) Quantize() []Tensor {
	out := ps.Export()
	for i, p := range ps.All {
		if p.kind == vector {
			continue
		}
		t := &out[i]
		t.Floats, t.Bytes, t.Scale = nil, make([]byte, len(p.Data)), make([]float32, p.groups())
		// A table is most of a file, and loses nothing by a bit less.
		levels := float32(63)
		if p.kind != table {
			levels = 127
		}
		for at, x := range p.Data {
			s := &t.Scale[p.group(at)]
			*s = max(*s, max(x, -x)/levels, 1e-20)
		}
		for at, x := range p.Data {
			t.Bytes[at] = byte(int8(math.Round(float64(x / t.Scale[p.group(at)]))))
		}
	}
	return out
}

// groups is the number of scales in the 8-bit form.
func (p *Param) groups() int {
	if p.kind == weights {
		return p.Cols
	}
	return p.Rows
}

// group returns the scale that an element has in the 8-bit form.
func (p *Param) group(at int) int {
	if p.kind == weights {
		return at % p.Cols
	}
	return at / p.Cols
}

// Import sets every parameter. A network with 8-bit tensors cannot train.
func (ps *Params) Import(tensors []Tensor) error {
	for _, p := range ps.All {
		i := slices.IndexFunc(tensors, func(t Tensor) bool { return t.Name == p.Name })
		if i < 0 {
			return fmt.Errorf("tensor %s is missing", p.Name)
		}
		t, n := tensors[i], p.Rows*p.Cols
		switch {
		case t.Rows == p.Rows && len(t.Floats) == n:
			p.Data = t.Floats
		case t.Rows == p.Rows && len(t.Bytes) == n && len(t.Scale) == p.groups() && p.kind != vector:
			p.bytes, p.scale = t.Bytes, t.Scale
		default:
			return fmt.Errorf("tensor %s is not %d×%d", p.Name, p.Rows, p.Cols)
		}
	}
	for _, p := range ps.All {
		switch {
		case p.bytes == nil || p.kind == table:
			continue
		case p.kind == tied:
			columns := make([]byte, len(p.bytes))
			for at, b := range p.bytes {
				columns[at%p.Cols*p.Rows+at/p.Cols] = b
			}
			p.Data, p.packed = p.floats(p.bytes, p.scale), kernel.NewInt8(p.Cols, p.Rows, columns, p.scale, p.bias.Data)
		case p.Cols == 1:
			p.Data = p.floats(p.bytes, p.scale)
		default:
			p.packed = kernel.NewInt8(p.Rows, p.Cols, p.bytes, p.scale, p.bias.Data)
		}
		p.bytes = nil
	}
	return nil
}

// Inherit copies stored tensors over the parameters of the same name and
// width, as floats that can train. A table may have gained or lost rows.
func (ps *Params) Inherit(tensors []Tensor) {
	for _, p := range ps.All {
		i := slices.IndexFunc(tensors, func(t Tensor) bool { return t.Name == p.Name && t.Cols == p.Cols })
		if i < 0 {
			continue
		}
		if t := tensors[i]; t.Bytes != nil {
			copy(p.Data, p.floats(t.Bytes, t.Scale))
		} else {
			copy(p.Data, t.Floats)
		}
	}
}

// floats undoes Quantize.
func (p *Param) floats(bytes []byte, scale []float32) []float32 {
	out := make([]float32, len(bytes))
	for at, b := range bytes {
		out[at] = float32(int8(b)) * scale[p.group(at)]
	}
	return out
}

// A gradient is one graph's sum for one parameter.
type gradient struct {
	Matrix
	// rows marks what is not zero: single rows of a table, or all of the rest.
	rows map[int]bool
}

func (g *Graph) gradientOf(p *Param) *gradient {
	d := g.grads[p]
	if d == nil {
		d = &gradient{kernel.New(p.Rows, p.Cols), map[int]bool{}}
		g.grads[p] = d
	}
	return d
}

// grad returns the gradient of a parameter that is not a table.
func (g *Graph) grad(p *Param) Matrix {
	d := g.gradientOf(p)
	d.rows[0] = true
	return d.Matrix
}

// row returns the gradient of one row of a table.
func (d *gradient) row(i int) []float32 {
	d.rows[i] = true
	return d.Row(i)
}
