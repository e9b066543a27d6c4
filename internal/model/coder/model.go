package coder

import (
	"slices"

	"ensue/internal/model/bundle"
	"ensue/internal/nn"
	"ensue/schemas"
)

// Kind is the kind of a coder's bundle.
const Kind = "coder"

// WordWidth is the size of a word's vector.
const WordWidth = 96

// A Vocabulary holds the labels and the features of a model.
type Vocabulary struct {
	// Kinds has the kinds of news. The first is empty, and stands for no kind.
	Kinds []string `msgpack:"kinds"`
	// Cues has, for a lemma, the kinds that it is known to tell of.
	Cues map[string][]string `msgpack:"cues"`
	// Words has the words that have a vector.
	Words []string `msgpack:"words"`
	// Tags has the sorted hashes of the features that the context knows.
	Tags []uint32 `msgpack:"tags"`
	// Features has the sorted hashes of the features that each scorer knows.
	Features [scorers][]uint32 `msgpack:"features"`
}

// These index a model's scorers.
const (
	modalityScorer = iota
	kindScorer
	partScorer
	scorers
)

// modalities are the outputs of the scorer of modality.
var modalities = []string{schemas.Asserted, schemas.Negated, schemas.Possible}

// These index the parts that a word can play in an event. They are the outputs of the scorer of parts.
const (
	Actor = iota
	Target
	Place
	Parts
)

// A Model is a coder. It is safe for concurrent use.
type Model struct {
	Name string
	Vocabulary
	Params nn.Params

	wordIDs map[string]int
	vectors *nn.Param
	context context
	scorers [scorers]scorer
	graphs  nn.Graphs
}

// New returns a model whose parameters have no values yet.
func New(v Vocabulary) *Model {
	m := &Model{Vocabulary: v, wordIDs: index(v.Words)}
	ps := &m.Params
	m.vectors = ps.Table("words", len(v.Words), WordWidth, 0)
	// The vectors are pretrained, so they learn more slowly than the rest.
	m.vectors.Rate = 0.5
	m.context = newContext(ps, v.Tags)
	shapes := [scorers]shape{
		modalityScorer: {name: "modality", features: 16, slots: 4, hidden: 96, outputs: []int{len(modalities)}},
		kindScorer:     {name: "kind", features: 32, slots: 4, hidden: 192, outputs: []int{len(v.Kinds)}},
		partScorer:     {name: "part", features: 24, slots: 1, hidden: 128, outputs: slices.Repeat([]int{1}, Parts)},
	}
	for i, size := range shapes {
		m.scorers[i] = newScorer(ps, v.Features[i], size)
	}
	return m
}

// Init gives the words their pretrained vectors, and sets the other parameters at random.
func (m *Model) Init(vectors [][]float32, seed uint64) {
	m.Params.Init(seed)
	for i, v := range vectors {
		copy(m.vectors.Row(i), v)
	}
}

// Open returns the model in a bundle.
func Open(b *bundle.Bundle) (*Model, error) {
	var v Vocabulary
	if err := b.Open(Kind, &v); err != nil {
		return nil, err
	}
	m := New(v)
	m.Name = b.Name
	return m, m.Params.Import(b.Tensors)
}

func index(list []string) map[string]int {
	ids := make(map[string]int, len(list))
	for i, item := range list {
		ids[item] = i
	}
	return ids
}
