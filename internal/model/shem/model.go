package shem

import (
	"errors"
	"fmt"

	"ensue/internal/lang/phrase"
	"ensue/internal/model/bundle"
	"ensue/internal/nn"
)

// Kind is the kind of the model's bundle.
const Kind = "shem"

// These are the ways in which a compression layer's decoder may also read the layer below.
const (
	// Sum adds the mean of the lower layer's memory to each of the layer's own nodes.
	Sum = "sum"
	// Concat lets the decoder attend to the lower layer's nodes beside the layer's own.
	Concat = "concat"
)

// Config holds the sizes and switches of a model.
type Config struct {
	// Word is the width of a word's vector, and Frame is the width of a frame's vector.
	Word  int `msgpack:"word"`
	Frame int `msgpack:"frame"`
	// State is the width of a GRU's state.
	State int `msgpack:"state"`
	// Depth is how many GRUs are stacked in an encoder or a decoder.
	Depth int `msgpack:"depth"`
	// Compressions is the number of layers above the base.
	Compressions int `msgpack:"compressions"`
	// Codes, if not zero, is the size of the codebook that each node has in place of frames.
	Codes int `msgpack:"codes"`
	// Lexical makes a compression layer read the words, and not the frames below it.
	Lexical bool `msgpack:"lexical"`
	// ShareGRUs gives all layers the base layer's GRUs, and ShareFrames gives them its frame vectors.
	ShareGRUs   bool `msgpack:"share_grus"`
	ShareFrames bool `msgpack:"share_frames"`
	// Combine is empty, Sum or Concat.
	Combine string `msgpack:"combine"`
	// Plain leaves out what the paper lacks: the boost of words that the decoder
	// has written, and the head and themes that name a story's scenario.
	Plain bool `msgpack:"plain"`
}

// mostCompressions keeps a decoder's memory short. The third compression layer already has only one node.
const mostCompressions = 16

// ErrFlat is the error of giving SSDVAE or HAQAE an option of the hierarchy.
var ErrFlat = errors.New("only SHEM has compression layers; leave out their options, or choose that network")

// Check returns an error if the configuration describes no network.
func (c Config) Check() error {
	hasLayerOptions := c.Lexical || c.ShareGRUs || c.ShareFrames || c.Combine != ""
	switch {
	case min(c.Word, c.Frame, c.State, c.Depth) <= 0 || c.Codes < 0:
		return errors.New("the model's sizes must be above zero")
	case c.Compressions < 0 || c.Compressions > mostCompressions:
		return fmt.Errorf("a model has from 0 to %d compression layers", mostCompressions)
	case c.Combine != "" && c.Combine != Sum && c.Combine != Concat:
		return fmt.Errorf("layers cannot be combined by %q; choose %s or %s", c.Combine, Sum, Concat)
	case c.Compressions > 0 && c.Codes > 0:
		return ErrFlat
	case c.Compressions == 0 && hasLayerOptions:
		return ErrFlat
	}
	return nil
}

// Meta is all of a model but its weights.
type Meta struct {
	Config Config `msgpack:"config"`
	Words  []Word `msgpack:"words"`
	// Rare counts the slots in training whose word is not in Words, and Empty counts the slots that had no word.
	Rare  int `msgpack:"rare"`
	Empty int `msgpack:"empty"`
	// Frames starts with NoFrame.
	Frames    []Frame    `msgpack:"frames"`
	Scenarios []Scenario `msgpack:"scenarios"`
	// Centre is the mean theme of a story, or nil if the scenarios have no themes.
	Centre []float32 `msgpack:"centre"`
	// Phrases words the predictions when no other model does.
	Phrases phrase.Book `msgpack:"phrases"`
	Blend   Blend       `msgpack:"blend"`
}

// A Model is a network with its words, frames and scenarios. It is safe for concurrent use.
type Model struct {
	Name string
	Meta
	Params nn.Params

	vocabulary
	frameIDs map[string]int32

	words nn.Tied
	// layers starts with the base layer. A layer's index is its level.
	layers []*layer
	// topic scores the scenarios of the story that a window is from.
	topic nn.Linear
}

// baseLevel is the level of the layer that reads words and has a node for each event.
const baseLevel = 0

// New returns a model whose parameters have no values yet.
func New(meta Meta) (*Model, error) {
	c := meta.Config
	// A damaged bundle may have both faults, and the error names each.
	if err := errors.Join(c.Check(), meta.checkFrames()); err != nil {
		return nil, err
	}
	if len(meta.Words) == 0 {
		return nil, errors.New("the model has no words")
	}

	m := &Model{Meta: meta, vocabulary: newVocabulary(meta), frameIDs: map[string]int32{}}
	for id, f := range meta.Frames {
		m.frameIDs[f.Name] = int32(id)
	}
	m.words = m.Params.Tied("words", firstWord+len(meta.Words), c.Word, wordScale)
	for level := range c.Compressions + 1 {
		m.layers = append(m.layers, m.newLayer(level))
	}
	if !c.Plain {
		m.topic = m.Params.Linear("topic", 2*c.State+c.Frame, len(meta.Scenarios))
	}
	return m, nil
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
