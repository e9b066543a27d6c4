package nn

import "fmt"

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

// A block is one layer of an encoder.
type block struct {
	// qkv feeds the attention, mix combines its heads, and norm1 follows.
	qkv, mix Linear
	norm1    Norm
	// up and down are the feed-forward layer, and norm2 follows.
	up, down Linear
	norm2    Norm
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
			qkv:   ps.Linear(name+"qkv", c.Width, 3*c.Width),
			mix:   ps.Linear(name+"mix", c.Width, c.Width),
			up:    ps.Linear(name+"up", c.Width, c.Inner),
			down:  ps.Linear(name+"down", c.Inner, c.Width),
			norm1: ps.Norm(name+"norm1", c.Width),
			norm2: ps.Norm(name+"norm2", c.Width),
		})
	}
	return e
}

const encoderDropout = 0.1

// Apply returns a row for each piece of some sentences, which lie end to end and have the given lengths.
func (e *Encoder) Apply(g *Graph, pieces, shapes, lengths []int) Value {
	x := e.embed(g, pieces, shapes, lengths)
	for _, b := range e.blocks {
		g.Scope(func() {
			attended := b.attend(g, x, lengths, e.config.Heads)
			y := b.feed(g, attended)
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

// embed returns the input of the first block.
func (e *Encoder) embed(g *Graph, pieces, shapes, lengths []int) Value {
	positions := make([]int, 0, len(pieces))
	for _, n := range lengths {
		for i := range n {
			positions = append(positions, i)
		}
	}
	pieceRows := Embed(g, e.pieces, Rows(pieces))
	shapeRows := Embed(g, e.shape, Rows(shapes))
	x := Add(g, pieceRows, shapeRows)
	positionRows := Embed(g, e.positions, Rows(positions))
	x = e.norm.Apply(g, x, positionRows)
	return Dropout(g, x, encoderDropout)
}

// attend is the first half of a block.
func (b block) attend(g *Graph, x Value, lengths []int, heads int) Value {
	qkv := b.qkv.Apply(g, x)
	attended := Attention(g, qkv, lengths, heads)
	mixed := b.mix.Apply(g, attended)
	return b.norm1.Apply(g, x, Dropout(g, mixed, encoderDropout))
}

// feed is the second half of a block.
func (b block) feed(g *Graph, x Value) Value {
	units := GELU(g, b.up.Apply(g, x))
	y := b.down.Apply(g, units)
	return b.norm2.Apply(g, x, Dropout(g, y, encoderDropout))
}
