package nn

import (
	"fmt"
	"math"
	"slices"

	"ensue/internal/nn/kernel"
)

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
		if p.kind != vector {
			out[i] = p.quantize()
		}
	}
	return out
}

func (p *Param) quantize() Tensor {
	levels := float32(127)
	if p.kind == table {
		// A table is most of a file, and loses nothing if it uses one bit fewer.
		levels = 63
	}
	bytes := make([]byte, len(p.Data))
	scales := make([]float32, p.groups())
	for at, x := range p.Data {
		scale := &scales[p.group(at)]
		*scale = max(*scale, max(x, -x)/levels, 1e-20)
	}
	for at, x := range p.Data {
		level := math.Round(float64(x / scales[p.group(at)]))
		bytes[at] = byte(int8(level))
	}
	return Tensor{Name: p.Name, Rows: p.Rows, Cols: p.Cols, Bytes: bytes, Scale: scales}
}

// groups is the number of scales in the 8-bit form.
func (p *Param) groups() int {
	if p.kind == weights {
		return p.Cols
	}
	return p.Rows
}

// group returns the index of the scale that an element has in the 8-bit form.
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
		if err := p.set(tensors[i]); err != nil {
			return err
		}
	}
	// Weights are packed together with their bias, so every parameter must be set first.
	for _, p := range ps.All {
		if p.bytes != nil && p.kind != table {
			p.pack()
		}
	}
	return nil
}

// set takes the numbers of a tensor, and shares their memory.
func (p *Param) set(t Tensor) error {
	n := p.Rows * p.Cols
	hasFloats := len(t.Floats) == n
	hasBytes := p.kind != vector && len(t.Bytes) == n && len(t.Scale) == p.groups()
	switch {
	case t.Rows == p.Rows && hasFloats:
		p.Data = t.Floats
	case t.Rows == p.Rows && hasBytes:
		p.bytes, p.scale = t.Bytes, t.Scale
	default:
		return fmt.Errorf("tensor %s is not %d×%d", p.Name, p.Rows, p.Cols)
	}
	return nil
}

// pack replaces the bytes of a layer's weights with the form that the layer multiplies by.
func (p *Param) pack() {
	switch {
	case p.kind == tied:
		// Lookups read the floats. The scores are a product with the transpose.
		transposed := make([]byte, len(p.bytes))
		for at, b := range p.bytes {
			row, col := at/p.Cols, at%p.Cols
			transposed[col*p.Rows+row] = b
		}
		p.Data = p.floats(p.bytes, p.scale)
		p.packed = kernel.NewInt8(p.Cols, p.Rows, transposed, p.scale, p.bias.Data)
	case p.Cols == 1:
		// A layer with one output takes dot products of floats.
		p.Data = p.floats(p.bytes, p.scale)
	default:
		p.packed = kernel.NewInt8(p.Rows, p.Cols, p.bytes, p.scale, p.bias.Data)
	}
	p.bytes = nil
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
