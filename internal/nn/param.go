package nn

import (
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn/kernel"
)

// A paramKind says how a parameter is stored and trained.
type paramKind uint8

const (
	// A vector is small, and is always stored as floats.
	vector paramKind = iota
	// The weights of a Linear layer are stored in 8 bits, with a scale for each column.
	weights
	// A table of embeddings is stored in 8 bits, with a scale for each row.
	table
	// A tied table is also an output layer. It is stored like a table, and used both ways.
	tied
)

// A Param is a matrix that training changes.
type Param struct {
	Name string
	// Matrix has no data before Init, or after Import of an 8-bit tensor.
	Matrix
	// Rate multiplies the learning rate.
	Rate float32
	// Decay, if it is not zero, is the weight decay of the weights of a Linear layer, in place of the usual one.
	Decay float32

	kind paramKind
	// mean and std give the normal distribution that Init draws from.
	mean, std float32
	// bias belongs to the same layer as these weights, and is packed with them.
	bias *Param
	// bytes and scale hold an imported 8-bit table.
	bytes []byte
	scale []float32
	// packed holds imported 8-bit weights, ready for products.
	packed *kernel.Int8
}

// Params is the set of a network's parameters.
type Params struct{ All []*Param }

func (ps *Params) add(name string, kind paramKind, rows, cols int, std float32) *Param {
	shape := Matrix{Rows: rows, Cols: cols, Stride: cols}
	p := &Param{Name: name, Matrix: shape, Rate: 1, kind: kind, std: std}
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
		input, output := at/p.Cols, at%p.Cols
		m.Row(output)[input] = x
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
