package shem

import (
	"fmt"

	"ensue/internal/nn"
)

// A layer is an encoder, a chain of latent nodes and a decoder.
type layer struct {
	// lift brings the frames of the layer below to the width of a word.
	lift    nn.Linear
	encoder []twoWayGRU
	nodes   []node
	// frames turns a distribution over frames into a vector.
	frames  nn.Linear
	decoder []nn.GRU

	// start gives the decoder its first state, from the first node.
	start nn.Linear
	// query turns the decoder's state into a query of the layer's memory.
	query nn.Linear
	// out gives the vector that scores words, and repeats gives the amounts that boost the words already written.
	out, repeats nn.Linear
}

// A twoWayGRU reads a sequence from each end.
type twoWayGRU struct{ forward, backward nn.GRU }

// apply returns the two states at each row of x, side by side.
func (t twoWayGRU) apply(g *nn.Graph, x nn.Value, lengths []int) nn.Value {
	reversed := t.backward.Apply(g, nn.Reverse(g, x, lengths), lengths, nn.Value{})
	forward := t.forward.Apply(g, x, lengths, nn.Value{})
	backward := nn.Reverse(g, reversed, lengths)
	return nn.Join(g, forward, backward)
}

// A node attends to the encoder's states, and then scores frames or, in HAQAE, points at a code.
type node struct {
	query, out nn.Linear
	// codes is the node's codebook. Only HAQAE has codebooks.
	codes *nn.Param
}

// nodeCount returns the length of the chain at a level: five at the base, and then three, two and one.
func nodeCount(level int) int {
	if level == baseLevel {
		return WindowEvents
	}
	return max(1, 4-level)
}

// tensorName returns the name that a part of a layer has in a bundle.
func tensorName(level int, format string, args ...any) string {
	return fmt.Sprintf("layer%d.", level) + fmt.Sprintf(format, args...)
}

// newLayer declares the layer at a level. The layers below it must be in the model.
func (m *Model) newLayer(level int) *layer {
	c := m.Config
	ps := &m.Params
	compresses := level > baseLevel
	l := new(layer)
	if compresses && !c.Lexical {
		l.lift = ps.Linear(tensorName(level, "lift"), c.Frame, c.Word)
	}

	if compresses && c.ShareGRUs {
		l.encoder = m.layers[baseLevel].encoder
		l.decoder = m.layers[baseLevel].decoder
	} else {
		l.encoder, l.decoder = m.newGRUs(level)
	}

	for i := range nodeCount(level) {
		l.nodes = append(l.nodes, m.newNode(level, i))
	}

	if compresses && c.ShareFrames {
		l.frames = m.layers[baseLevel].frames
	} else if c.Codes == 0 {
		l.frames = ps.Linear(tensorName(level, "frames"), len(m.Frames), c.Frame)
	}

	l.start = ps.Linear(tensorName(level, "start"), c.Frame, c.State)
	l.query = ps.Linear(tensorName(level, "query"), c.State, c.Frame)
	l.out = ps.Linear(tensorName(level, "out"), c.Frame, c.Word)
	l.repeats = ps.Linear(tensorName(level, "repeats"), c.Frame, repeatKinds)
	return l
}

// newGRUs declares the stacked GRUs of a layer's encoder and decoder.
func (m *Model) newGRUs(level int) (encoder []twoWayGRU, decoder []nn.GRU) {
	c := m.Config
	ps := &m.Params
	// The first GRU of a stack reads words, and each later GRU reads the states of the GRU before it.
	encoderInput, decoderInput := c.Word, c.Word
	for i := range c.Depth {
		encoder = append(encoder, twoWayGRU{
			forward:  ps.GRU(tensorName(level, "forward%d", i), encoderInput, c.State),
			backward: ps.GRU(tensorName(level, "backward%d", i), encoderInput, c.State),
		})
		decoder = append(decoder, ps.GRU(tensorName(level, "decoder%d", i), decoderInput, c.State))
		encoderInput = 2 * c.State
		decoderInput = c.State
	}
	return encoder, decoder
}

// newNode declares the i-th node of a layer.
func (m *Model) newNode(level, i int) node {
	c := m.Config
	ps := &m.Params
	stateWidth := 2 * c.State
	// A node's parent is the node before it. The first node takes the mean of the encoder's states instead.
	parentWidth := c.Frame
	if i == 0 {
		parentWidth = stateWidth
	}

	n := node{query: ps.Linear(tensorName(level, "node%d.query", i), parentWidth, stateWidth)}
	if c.Codes > 0 {
		n.out = ps.Linear(tensorName(level, "node%d.out", i), stateWidth+parentWidth, c.Frame)
		n.codes = ps.Table(tensorName(level, "node%d.codes", i), c.Codes, c.Frame, 0.1)
	} else {
		n.out = ps.Linear(tensorName(level, "node%d.out", i), stateWidth, len(m.Frames))
	}
	return n
}

// attend returns, for each query, a mix of the query and of what it recalls from its range of a memory.
func attend(g *nn.Graph, queries, memory nn.Value, ranges []nn.Range) nn.Value {
	recalled := nn.Tanh(g, nn.Recall(g, queries, memory, ranges))
	return nn.Add(g, recalled, nn.Tanh(g, queries))
}

// rangesOf returns the rows of each of some runs that lie end to end.
func rangesOf(lengths []int) (ranges []nn.Range) {
	var first int32
	for _, n := range lengths {
		end := first + int32(n)
		ranges = append(ranges, nn.Range{First: first, End: end})
		first = end
	}
	return ranges
}
