package cuda

import (
	"unsafe"

	"github.com/tphakala/simd/f16"

	"ensue/internal/nn"
)

// A parameter is copied to the device when it is first used, in the form that it is used in.
type weightKey struct {
	param *nn.Param
	form  form
}

type form int

const (
	asTable form = iota
	asOutputs
	asVector
)

// table returns embeddings.
func (s *Stream) table(p *nn.Param) matrix { return s.weight(p, asTable) }

// outputs returns a layer's weights, with a row for each output and for each column of padding.
func (s *Stream) outputs(p *nn.Param) matrix { return s.weight(p, asOutputs) }

// vector returns a bias or a gain, which stay floats.
func (s *Stream) vector(p *nn.Param) span[floats] {
	m := s.weight(p, asVector)
	return span[floats]{m.data, int64(m.packs())}
}

func (s *Stream) weight(p *nn.Param, f form) matrix {
	key := weightKey{p, f}
	if m, ok := s.weights.Load(key); ok {
		return m.(matrix)
	}
	s.uploading.Lock()
	defer s.uploading.Unlock()
	if m, ok := s.weights.Load(key); ok {
		return m.(matrix)
	}
	m, bytes := f.of(p)
	m.data = s.alloc(len(bytes))
	// A plain copy may return before it has landed, and other streams would not wait for it.
	s.current(func() {
		if len(bytes) > 0 {
			s.cu.MemcpyHtoDAsync(m.data, &bytes[0], uint64(len(bytes)), s.stream)
			s.cu.StreamSynchronize(s.stream)
		}
	})
	s.weights.Store(key, m)
	return m
}

func (f form) of(p *nn.Param) (matrix, []byte) {
	if f == asVector {
		m := matrix{rows: 1, cols: int32(p.Cols)}
		padded := make([]float32, m.stride())
		copy(padded, p.Data)
		return m, unsafe.Slice((*byte)(unsafe.Pointer(&padded[0])), 4*len(padded))
	}
	var src nn.Matrix
	var m matrix
	if f == asTable {
		src = p.Entries()
		m = matrix{rows: int32(src.Rows), cols: int32(src.Cols)}
	} else {
		src = p.Outputs()
		m = matrix{rows: int32(src.Rows+7) &^ 7, cols: int32(src.Cols)}
	}
	bytes := make([]byte, m.bytes())
	m.encode(bytes, src)
	return m, bytes
}

// encode writes the rows of src to dst, laid out as m is.
func (m matrix) encode(dst []byte, src nn.Matrix) {
	all := unsafe.Slice((*f16.Float16)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst)/2)
	for i := range src.Rows {
		row := all[i*m.stride():][:m.stride()]
		f16.FromFloat32Slice(row[:src.Cols], src.Row(i))
		clear(row[src.Cols:])
	}
}
