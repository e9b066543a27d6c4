package nn

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/tphakala/simd/f32"
)

// LoadBERT copies in the embeddings of a Hugging Face model.safetensors, and as many
// of its first layers as the encoder has. After an error the encoder must not be used.
func (e *Encoder) LoadBERT(file []byte) error {
	tensors, err := safetensors.Deserialize(file)
	if err != nil {
		return err
	}
	r := checkpointReader{tensors: tensors}
	c := e.config
	e.pieces.Data = r.floats("embeddings.word_embeddings.weight", c.Pieces, c.Width)
	e.positions.Data = r.floats("embeddings.position_embeddings.weight", c.Positions, c.Width)
	// Every piece is in the first of the two segments, so that segment's embedding is folded into the positions.
	segment := r.floats("embeddings.token_type_embeddings.weight", 2, c.Width)[:c.Width]
	for row := range slices.Chunk(e.positions.Data, c.Width) {
		f32.Add(row, row, segment)
	}
	r.norm(e.norm, "embeddings")
	for i, b := range e.blocks {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		r.linear(b.qkv, layer+"attention.self.query", layer+"attention.self.key", layer+"attention.self.value")
		r.linear(b.mix, layer+"attention.output.dense")
		r.linear(b.up, layer+"intermediate.dense")
		r.linear(b.down, layer+"output.dense")
		r.norm(b.norm1, layer+"attention.output")
		r.norm(b.norm2, layer+"output")
	}
	return r.err
}

// A checkpointReader copies named tensors into layers.
type checkpointReader struct {
	tensors safetensors.SafeTensors
	// err is the latest failure. A tensor that cannot be read counts as zeros.
	err error
}

// floats returns the numbers of a tensor, which must have as many as the shape does.
func (r *checkpointReader) floats(name string, shape ...int) []float32 {
	n := 1
	for _, size := range shape {
		n *= size
	}
	out := make([]float32, n)
	t, ok := r.tensors.Tensor(name)
	if !ok || t.DType() != safetensors.F32 || len(t.Data()) != 4*n {
		r.err = fmt.Errorf("no float32 tensor %s of shape %v", name, shape)
		return out
	}
	if _, err := binary.Decode(t.Data(), binary.LittleEndian, out); err != nil {
		r.err = err
	}
	return out
}

func (r *checkpointReader) norm(n Norm, name string) {
	n.Gain.Data = r.floats(name+".LayerNorm.weight", n.Gain.Cols)
	n.Bias.Data = r.floats(name+".LayerNorm.bias", n.Bias.Cols)
}

// linear sets the named layers side by side in l. It transposes them, since the file has a row for each output.
func (r *checkpointReader) linear(l Linear, names ...string) {
	in := l.W.Rows
	out := l.W.Cols / len(names)
	for part, name := range names {
		first := part * out
		copy(l.B.Data[first:], r.floats(name+".bias", out))
		for at, w := range r.floats(name+".weight", out, in) {
			output, input := at/in, at%in
			l.W.Row(input)[first+output] = w
		}
	}
}
