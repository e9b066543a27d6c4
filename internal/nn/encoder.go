package nn

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/tphakala/simd/f32"
)

// EncoderConfig gives the sizes of a BERT encoder.
type EncoderConfig struct {
	Pieces    int `json:"vocab_size" msgpack:"pieces"`
	Positions int `json:"max_position_embeddings" msgpack:"positions"`
	Width     int `json:"hidden_size" msgpack:"width"`
	Inner     int `json:"intermediate_size" msgpack:"inner"`
	Heads     int `json:"num_attention_heads" msgpack:"heads"`
	Layers    int `json:"num_hidden_layers" msgpack:"layers"`
}

// An Encoder is a BERT transformer. It also reads each piece's shape, since
// the pieces themselves have lost their case.
type Encoder struct {
	config                   EncoderConfig
	pieces, positions, shape *Param
	norm                     Norm
	blocks                   []block
}

type block struct {
	qkv, mix, up, down Linear
	norm1, norm2       Norm
}

// Encoder declares an encoder that knows the given number of shapes.
func (ps *Params) Encoder(c EncoderConfig, shapes int) *Encoder {
	e := &Encoder{
		config:    c,
		pieces:    ps.Table("pieces", c.Pieces, c.Width, 0.05),
		positions: ps.Table("positions", c.Positions, c.Width, 0.05),
		shape:     ps.Table("shapes", shapes, c.Width, 0),
		norm:      ps.Norm("norm", c.Width),
	}
	for i := range c.Layers {
		name := fmt.Sprintf("layer%d.", i)
		e.blocks = append(e.blocks, block{
			qkv: ps.Linear(name+"qkv", c.Width, 3*c.Width), mix: ps.Linear(name+"mix", c.Width, c.Width),
			up: ps.Linear(name+"up", c.Width, c.Inner), down: ps.Linear(name+"down", c.Inner, c.Width),
			norm1: ps.Norm(name+"norm1", c.Width), norm2: ps.Norm(name+"norm2", c.Width),
		})
	}
	return e
}

const encoderDropout = 0.1

// Apply returns a row for each piece of sentences that lie end to end.
func (e *Encoder) Apply(g *Graph, pieces, shapes, lengths []int) Value {
	x := e.embed(g, pieces, shapes, lengths)
	for _, b := range e.blocks {
		g.Scope(func() {
			y := b.feed(g, b.attend(g, x, lengths, e.config.Heads))
			if g.Training() {
				x = y
			} else {
				// Every layer then works in the same memory, which stays cached.
				g.dev.Overwrite(x, y)
			}
		})
	}
	return x
}

// Lookup returns a row for each bag of pieces, from their embeddings alone.
func (e *Encoder) Lookup(g *Graph, pieces *Bags) Value { return Embed(g, e.pieces, pieces) }

func (e *Encoder) embed(g *Graph, pieces, shapes, lengths []int) Value {
	positions := make([]int, 0, len(pieces))
	for _, n := range lengths {
		for i := range n {
			positions = append(positions, i)
		}
	}
	x := Add(g, Embed(g, e.pieces, Rows(pieces)), Embed(g, e.shape, Rows(shapes)))
	return Dropout(g, e.norm.Apply(g, x, Embed(g, e.positions, Rows(positions))), encoderDropout)
}

func (b block) attend(g *Graph, x Value, lengths []int, heads int) Value {
	return b.norm1.Apply(g, x, Dropout(g, b.mix.Apply(g, Attention(g, b.qkv.Apply(g, x), lengths, heads)), encoderDropout))
}

func (b block) feed(g *Graph, x Value) Value {
	return b.norm2.Apply(g, x, Dropout(g, b.down.Apply(g, GELU(g, b.up.Apply(g, x))), encoderDropout))
}

// LoadBERT copies in the first layers of a Hugging Face model.safetensors.
func (e *Encoder) LoadBERT(file []byte) error {
	st, err := safetensors.Deserialize(file)
	if err != nil {
		return err
	}
	read := func(name string, shape ...int) []float32 {
		n := 1
		for _, d := range shape {
			n *= d
		}
		out := make([]float32, n)
		t, ok := st.Tensor(name)
		if !ok || t.DType() != safetensors.F32 || len(t.Data()) != 4*n {
			err = fmt.Errorf("no float32 tensor %s of shape %v", name, shape)
		} else if _, e := binary.Decode(t.Data(), binary.LittleEndian, out); e != nil {
			err = e
		}
		return out
	}
	norm := func(n Norm, name string) {
		n.Gain.Data, n.Bias.Data = read(name+".LayerNorm.weight", n.Gain.Cols), read(name+".LayerNorm.bias", n.Bias.Cols)
	}
	// linear sets the named layers side by side. They have a row per output.
	linear := func(l Linear, names ...string) {
		in, out := l.W.Rows, l.W.Cols/len(names)
		for part, name := range names {
			copy(l.B.Data[part*out:], read(name+".bias", out))
			for at, w := range read(name+".weight", out, in) {
				l.W.Row(at % in)[part*out+at/in] = w
			}
		}
	}
	c := e.config
	e.pieces.Data = read("embeddings.word_embeddings.weight", c.Pieces, c.Width)
	e.positions.Data = read("embeddings.position_embeddings.weight", c.Positions, c.Width)
	segment := read("embeddings.token_type_embeddings.weight", 2, c.Width)[:c.Width]
	for row := range slices.Chunk(e.positions.Data, c.Width) {
		f32.Add(row, row, segment)
	}
	norm(e.norm, "embeddings")
	for i, b := range e.blocks {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		linear(b.qkv, at+"attention.self.query", at+"attention.self.key", at+"attention.self.value")
		linear(b.mix, at+"attention.output.dense")
		linear(b.up, at+"intermediate.dense")
		linear(b.down, at+"output.dense")
		norm(b.norm1, at+"attention.output")
		norm(b.norm2, at+"output")
	}
	return err
}
