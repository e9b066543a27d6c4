package annotator

import (
	"runtime"

	"ensue/internal/lang/parse"
	"ensue/internal/model/bundle"
	"ensue/internal/model/dictionary"
	"ensue/internal/nn"
)

// Kind is the kind of an annotator's bundle.
const Kind = "annotator"

// A Vocabulary holds the sizes and labels of a model.
type Vocabulary struct {
	// Generation orders annotators: a later generation's records replace an earlier generation's.
	Generation int `msgpack:"generation"`
	// Keeps names the annotator whose vectors this one was trained to keep. It is empty if the vectors are its own.
	Keeps   string           `msgpack:"keeps,omitempty"`
	Encoder nn.EncoderConfig `msgpack:"encoder"`
	Pieces  []string         `msgpack:"pieces"`
	// Tags has the labels of each parse.Tag.
	Tags    [parse.Tags][]string `msgpack:"tags"`
	Deprels []string             `msgpack:"deprels"`
	// Roles starts with parse.None.
	Roles []string `msgpack:"roles"`
	// Irregular holds a form, its XPOS tag and its lemma, where no edit fits.
	Irregular [][3]string `msgpack:"irregular"`
	Rolesets  []Sense     `msgpack:"rolesets"`
	Frames    []Sense     `msgpack:"frames"`
	// Traits lists every trait that any roleset has.
	Traits []string `msgpack:"traits"`
}

// A Model is an annotator. It is safe for concurrent use.
type Model struct {
	Name string
	Vocabulary
	Params nn.Params

	*Reader
	dictionary *dictionary.Dictionary

	tagger tagger
	parser parser
	roles  roleLabeller
	// senses chooses rolesets, and frames chooses frames.
	senses, frames chooser
	spans          pairHead
	coref          pairHead

	// kept is the reader whose vectors training keeps to, or nil.
	kept *Reader
}

// New returns a model whose parameters have no values yet.
func New(v Vocabulary) (*Model, error) {
	const spanWidth, corefWidth = 64, 128
	// The heads start at random, so they learn so many times faster than the pretrained encoder.
	const headRate = 6
	m := &Model{Vocabulary: v}
	ps := &m.Params
	reader, err := NewReader(ps, v.Encoder, v.Pieces)
	if err != nil {
		return nil, err
	}
	m.Reader = reader
	m.dictionary, err = dictionary.Bundled()
	if err != nil {
		return nil, err
	}
	pretrained := len(ps.All)

	width := v.Encoder.Width
	m.tagger = newTagger(ps, width, &m.Vocabulary, m.dictionary)
	m.parser = newParser(ps, width, v.Deprels)
	m.roles = newRoleLabeller(ps, width, &m.Vocabulary, m.parser.ids)
	m.senses = newChooser(ps, "senses", width, v.Rolesets)
	m.frames = newChooser(ps, "frames", width, v.Frames)
	m.spans = newPairHead(ps, "spans", width, spanWidth, spanFeatures, 1)
	m.coref = newPairHead(ps, "coref", width, corefWidth, corefFeatures, 1)
	for _, p := range ps.All[pretrained:] {
		p.Rate = headRate
	}
	return m, nil
}

// Pretrain sets the encoder from a BERT model.safetensors, and the heads at random.
func (m *Model) Pretrain(safetensors []byte, seed uint64) error {
	m.Params.Init(seed)
	return m.LoadBERT(safetensors)
}

// Inherit starts from the tensors of a trained model with the same labels and
// sizes. Any parameter that the tensors lack is set at random.
func (m *Model) Inherit(tensors []nn.Tensor, seed uint64) {
	m.Params.Init(seed)
	m.Params.Inherit(tensors)
}

// Narrow cuts the encoder's feed-forward layers to so many units, judged on a sample.
func (m *Model) Narrow(inner int, sample []*parse.Sentence) {
	in := m.cut(sample, nil)
	m.encoder.Narrow(nn.CPU{Threads: runtime.GOMAXPROCS(0)}, inner, in.pieces, in.shapes, in.lengths)
	m.Encoder.Inner = inner
}

// Knows reports whether a word in lower case is English.
func (m *Model) Knows(word string) bool {
	// The vocabulary adds names and words such as "because". Its shortest pieces are mostly syllables.
	const shortestPiece = 4
	return m.dictionary.Knows(word) || len(word) >= shortestPiece && m.pieces.Has(word)
}

// Rolesets returns the rolesets of the model in a bundle, without building its network.
func Rolesets(b *bundle.Bundle) ([]Sense, error) {
	var v Vocabulary
	err := b.Open(Kind, &v)
	return v.Rolesets, err
}

// Open returns the model in a bundle.
func Open(b *bundle.Bundle) (*Model, error) {
	var v Vocabulary
	if err := b.Open(Kind, &v); err != nil {
		return nil, err
	}
	m, err := New(v)
	if err != nil {
		return nil, err
	}
	m.Name = b.Name
	return m, m.Params.Import(b.Tensors)
}
