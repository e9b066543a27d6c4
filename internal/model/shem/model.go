// Package shem is the hierarchical event model of Roy Dipta, Rezaee and Ferraro (2023).
//
// It reads a window of five events, each a tuple of four words. The base layer
// turns them into a chain of five latent FrameNet frames, and each compression
// layer turns those of the layer below into fewer and more abstract ones. Every
// layer has a decoder that writes the window from its own frames. With no
// compression layer it is SSDVAE, and with codebooks for frames it is HAQAE.
//
// The paper's encoder reads all that its decoder writes. Ours is also trained
// on windows that lack some events, so that it can predict them.
package shem

import (
	"errors"
	"fmt"
	"slices"

	"ensue/internal/lang/phrase"
	"ensue/internal/model/bundle"
	"ensue/internal/nn"
)

// Kind is the kind of the model's bundle.
const Kind = "shem"

// The ways that a compression layer's decoder may also read the layer below.
const (
	Sum    = "sum"
	Concat = "concat"
)

// Config holds the sizes and switches of a model.
type Config struct {
	// Word and Frame are the widths of their vectors, and State that of a GRU, which has Depth layers.
	Word  int `msgpack:"word"`
	Frame int `msgpack:"frame"`
	State int `msgpack:"state"`
	Depth int `msgpack:"depth"`
	// Compressions is the number of layers above the base.
	Compressions int `msgpack:"compressions"`
	// Codes, if not zero, is the size of the codebook that each node has in place of frames.
	Codes int `msgpack:"codes"`
	// Lexical makes a compression layer read the words, and not the frames below it.
	Lexical bool `msgpack:"lexical"`
	// ShareGRUs and ShareFrames give all layers the base's GRUs, or its frame vectors.
	ShareGRUs   bool `msgpack:"share_grus"`
	ShareFrames bool `msgpack:"share_frames"`
	// Combine is empty, Sum or Concat.
	Combine string `msgpack:"combine"`
	// Plain leaves out what the paper lacks: the boost of words that the decoder
	// has written, and the head and themes that name a story's scenario.
	Plain bool `msgpack:"plain"`
}

// mostCompressions keeps a decoder's memory short. The third already has one node.
const mostCompressions = 16

// ErrFlat is the error of giving SSDVAE or HAQAE an option of the hierarchy.
var ErrFlat = errors.New("only SHEM has compression layers; leave out their options, or choose that network")

// Check reports a configuration that is not a network.
func (c Config) Check() error {
	switch {
	case min(c.Word, c.Frame, c.State, c.Depth) <= 0 || c.Codes < 0:
		return errors.New("the model's sizes must be above zero")
	case c.Compressions < 0 || c.Compressions > mostCompressions:
		return fmt.Errorf("a model has from 0 to %d compression layers", mostCompressions)
	case c.Combine != "" && c.Combine != Sum && c.Combine != Concat:
		return fmt.Errorf("layers cannot be combined by %q; choose %s or %s", c.Combine, Sum, Concat)
	case c.Compressions > 0 && c.Codes > 0, c.Compressions == 0 && (c.Lexical || c.ShareGRUs || c.ShareFrames || c.Combine != ""):
		return ErrFlat
	}
	return nil
}

// Meta is all of a model but its weights.
type Meta struct {
	Config Config `msgpack:"config"`
	Words  []Word `msgpack:"words"`
	// Rare and Empty count the slots of training that had none of the words.
	Rare  int `msgpack:"rare"`
	Empty int `msgpack:"empty"`
	// Frames starts with NoFrame.
	Frames    []Frame    `msgpack:"frames"`
	Scenarios []Scenario `msgpack:"scenarios"`
	// Centre is the mean theme of a story, or nil if the scenarios have none.
	Centre []float32 `msgpack:"centre"`
	// Phrases words the predictions when no other model does.
	Phrases phrase.Book `msgpack:"phrases"`
	Blend   Blend       `msgpack:"blend"`
}

// A Model is safe for concurrent use.
type Model struct {
	Name string
	Meta
	Params nn.Params

	vocabulary
	frameIDs map[string]int32

	words  nn.Tied
	layers []*layer
	// topic scores the scenarios of the story that a window is from.
	topic nn.Linear
}

// A layer is an encoder, a chain of latent nodes and a decoder.
type layer struct {
	// lift brings the frames of the layer below to the width of a word.
	lift    nn.Linear
	encoder [][2]nn.GRU
	nodes   []node
	frames  nn.Linear
	decoder []nn.GRU

	start, query, out, repeats nn.Linear
}

// A node attends to the encoder's states, and then scores frames or, in HAQAE, points at a code.
type node struct {
	query, out nn.Linear
	codes      *nn.Param
}

// New returns a model whose parameters have no values yet.
func New(meta Meta) (*Model, error) {
	c := meta.Config
	if err := errors.Join(c.Check(), meta.checkFrames()); err != nil {
		return nil, err
	} else if len(meta.Words) == 0 {
		return nil, errors.New("the model has no words")
	}
	m := &Model{Meta: meta, vocabulary: newVocabulary(meta), frameIDs: map[string]int32{}}
	for i, f := range meta.Frames {
		m.frameIDs[f.Name] = int32(i)
	}
	m.words = m.Params.Tied("words", firstWord+len(meta.Words), c.Word, wordScale)
	for range c.Compressions + 1 {
		m.addLayer()
	}
	if !c.Plain {
		m.topic = m.Params.Linear("topic", 2*c.State+c.Frame, len(meta.Scenarios))
	}
	return m, nil
}

func (m *Model) addLayer() {
	c, ps, level, l := m.Config, &m.Params, len(m.layers), new(layer)
	m.layers = append(m.layers, l)
	name := func(format string, args ...any) string {
		return fmt.Sprintf("layer%d.", level) + fmt.Sprintf(format, args...)
	}
	nodes := WindowEvents
	if level > 0 {
		if nodes = max(1, 4-level); !c.Lexical {
			l.lift = ps.Linear(name("lift"), c.Frame, c.Word)
		}
	}
	if level > 0 && c.ShareGRUs {
		l.encoder, l.decoder = m.layers[0].encoder, m.layers[0].decoder
	}
	for i := len(l.encoder); i < c.Depth; i++ {
		read, written := 2*c.State, c.State
		if i == 0 {
			read, written = c.Word, c.Word
		}
		l.encoder = append(l.encoder, [2]nn.GRU{ps.GRU(name("forward%d", i), read, c.State), ps.GRU(name("backward%d", i), read, c.State)})
		l.decoder = append(l.decoder, ps.GRU(name("decoder%d", i), written, c.State))
	}
	for i, parent := 0, 2*c.State; i < nodes; i, parent = i+1, c.Frame {
		n := node{query: ps.Linear(name("node%d.query", i), parent, 2*c.State)}
		if c.Codes > 0 {
			n.out, n.codes = ps.Linear(name("node%d.out", i), 2*c.State+parent, c.Frame), ps.Table(name("node%d.codes", i), c.Codes, c.Frame, 0.1)
		} else {
			n.out = ps.Linear(name("node%d.out", i), 2*c.State, len(m.Frames))
		}
		l.nodes = append(l.nodes, n)
	}
	if level > 0 && c.ShareFrames {
		l.frames = m.layers[0].frames
	} else if c.Codes == 0 {
		l.frames = ps.Linear(name("frames"), len(m.Frames), c.Frame)
	}
	l.start, l.query = ps.Linear(name("start"), c.Frame, c.State), ps.Linear(name("query"), c.State, c.Frame)
	l.out, l.repeats = ps.Linear(name("out"), c.Frame, c.Word), ps.Linear(name("repeats"), c.Frame, repeatKinds)
}

// Open returns the model in a bundle.
func Open(b *bundle.Bundle) (*Model, error) {
	var meta Meta
	if err := b.Open(Kind, &meta); err != nil {
		return nil, err
	}
	m, err := New(meta)
	if err != nil {
		return nil, err
	}
	m.Name = b.Name
	return m, m.Params.Import(b.Tensors)
}

// runs returns a range for each of n runs of one length.
func runs(n, length int) (lengths []int, ranges []nn.Range) {
	lengths = slices.Repeat([]int{length}, n)
	return lengths, rangesOf(lengths)
}

func rangesOf(lengths []int) (ranges []nn.Range) {
	end := int32(0)
	for _, n := range lengths {
		ranges, end = append(ranges, nn.Range{First: end, End: end + int32(n)}), end+int32(n)
	}
	return ranges
}
