package cuda

import (
	"unsafe"

	"github.com/tphakala/simd/f16"

	"ensue/internal/nn"
)

// A weightKey names one copy of a parameter on the device.
type weightKey struct {
	param *nn.Param
	form  form
}

// A form is a layout of a parameter on the device. A tied table is there in two forms.
type form int

const (
	asTable form = iota
	asOutputs
	asVector
)

// table returns a table of embeddings, with a row for each entry.
func (s *Stream) table(p *nn.Param) matrix { return s.weight(p, asTable) }

// outputs returns a layer's weights, with a row for each output.
// Rows of zeros follow, which give the padding of the layer's product.
func (s *Stream) outputs(p *nn.Param) matrix { return s.weight(p, asOutputs) }

// vector returns a bias or a gain, which is kept in float32.
func (s *Stream) vector(p *nn.Param) span[floats] {
	m := s.weight(p, asVector)
	return span[floats]{data: m.data, size: int64(m.packs())}
}

// weight returns a parameter on the device. The first stream to need it in a form copies it there.
func (s *Stream) weight(p *nn.Param, f form) matrix {
	key := weightKey{param: p, form: f}
	if m, ok := s.weights.Load(key); ok {
		return m.(matrix)
	}
	s.uploading.Lock()
	defer s.uploading.Unlock()
	if m, ok := s.weights.Load(key); ok {
		return m.(matrix)
	}
	m, bytes := f.layOut(p)
	m.data = s.alloc(len(bytes))
	// The copy is made on this stream and waited for. A plain copy may return
	// before it has landed, and other streams would not wait for it.
	s.current(func() {
		if len(bytes) > 0 {
			s.cu.MemcpyHtoDAsync(m.data, &bytes[0], uint64(len(bytes)), s.stream)
			s.cu.StreamSynchronize(s.stream)
		}
	})
	s.weights.Store(key, m)
	return m
}

// layOut returns the shape and the bytes that a parameter has on the device.
func (f form) layOut(p *nn.Param) (matrix, []byte) {
	if f == asVector {
		m := matrix{rows: 1, cols: int32(p.Cols)}
		padded := make([]float32, m.stride())
		copy(padded, p.Data)
		return m, unsafe.Slice((*byte)(unsafe.Pointer(&padded[0])), 4*len(padded))
	}
	var src nn.Matrix
	var rows int
	if f == asTable {
		src = p.Entries()
		rows = src.Rows
	} else {
		src = p.Outputs()
		rows = (src.Rows + packSize - 1) / packSize * packSize
	}
	m := matrix{rows: int32(rows), cols: int32(src.Cols)}
	bytes := make([]byte, m.bytes())
	m.encode(bytes, src)
	return m, bytes
}

// encode writes the rows of src to dst, laid out as m is.
func (m matrix) encode(dst []byte, src nn.Matrix) {
	all := unsafe.Slice((*f16.Float16)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst)/halfBytes)
	for i := range src.Rows {
		row := all[i*m.stride():][:m.stride()]
		f16.FromFloat32Slice(row[:src.Cols], src.Row(i))
		clear(row[src.Cols:])
	}
}
