// Package annotator is the network that reads sentences: one transformer, and
// light heads that share its output. Each head's file has both its loss and
// its decoder, which build their inputs with the same code.
package annotator

import (
	"runtime"

	"ensue/internal/lang/parse"
	"ensue/internal/model/bundle"
	"ensue/internal/nn"
)

// Kind is the kind of an annotator's bundle.
const Kind = "annotator"

// A Vocabulary holds the sizes and labels of a model.
type Vocabulary struct {
	// Generation orders annotators: the records of a later one replace those of an earlier one.
	Generation int              `msgpack:"generation"`
	Encoder    nn.EncoderConfig `msgpack:"encoder"`
	Pieces     []string         `msgpack:"pieces"`
	// Tags has the labels of each parse.Tag.
	Tags    [parse.Tags][]string `msgpack:"tags"`
	Deprels []string             `msgpack:"deprels"`
	// Roles starts with parse.None.
	Roles []string `msgpack:"roles"`
	// Irregular holds a form, its XPOS tag and its lemma, where no edit fits.
	Irregular [][3]string `msgpack:"irregular"`
	Rolesets  []Sense     `msgpack:"rolesets"`
	Frames    []Sense     `msgpack:"frames"`
	// Traits lists those of the rolesets.
	Traits []string `msgpack:"traits"`
}

// A Model is an annotator. It is safe for concurrent use.
type Model struct {
	Name string
	Vocabulary
	Params nn.Params

	*Reader
	tagger tagger
	parser parser
	roles  roleLabeller
	// senses chooses rolesets, and frames chooses frames.
	senses, frames chooser
	spans          pairHead
	coref          pairHead
}

// New returns a model whose parameters have no values yet.
func New(v Vocabulary) (m *Model, err error) {
	m = &Model{Vocabulary: v}
	ps, width := &m.Params, v.Encoder.Width
	if m.Reader, err = NewReader(ps, v.Encoder, v.Pieces); err != nil {
		return nil, err
	}
	pretrained := len(ps.All)
	m.tagger = newTagger(ps, width, &m.Vocabulary)
	m.parser = newParser(ps, width, v.Deprels)
	m.roles = newRoleLabeller(ps, width, &m.Vocabulary, m.parser.ids)
	m.senses = newChooser(ps, "senses", width, v.Rolesets)
	m.frames = newChooser(ps, "frames", width, v.Frames)
	m.spans = newPairHead(ps, "spans", width, 64, spanFeatures, 1)
	m.coref = newPairHead(ps, "coref", width, 128, corefFeatures, 1)
	for _, p := range ps.All[pretrained:] {
		p.Rate = 6
	}
	return m, nil
}

// Pretrain sets the encoder from a BERT model.safetensors, and the heads at random.
func (m *Model) Pretrain(safetensors []byte, seed uint64) error {
	m.Params.Init(seed)
	return m.LoadBERT(safetensors)
}

// Inherit starts from the tensors of a trained model with the same labels and
// sizes. Whatever that one lacks is set at random.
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

// Rolesets returns those of the model in a bundle, without building its network.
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

// A pairHead projects two sets of words and scores pairs of them.
type pairHead struct {
	left, right nn.Linear
	scorer      nn.PairScorer
}

func newPairHead(ps *nn.Params, name string, in, width, features, outputs int) pairHead {
	return pairHead{ps.Linear(name+".left", in, 2*width), ps.Linear(name+".right", in, 2*width), ps.PairScorer(name, width, features, outputs)}
}

func (h pairHead) apply(g *nn.Graph, left, right nn.Value, pairs *nn.Pairs) nn.Value {
	return h.scorer.Apply(g, h.left.Apply(g, left), h.right.Apply(g, right), pairs)
}

func index(labels []string) map[string]int {
	ids := make(map[string]int, len(labels))
	for i, l := range labels {
		ids[l] = i
	}
	return ids
}

func argmax(scores []float32) int {
	best := 0
	for i, s := range scores {
		if s > scores[best] {
			best = i
		}
	}
	return best
}

// buckets is the number of values of bucket.
const buckets = 12

// bucket sorts a distance into ranges that widen as it grows.
func bucket(n int) int {
	for i, most := range [buckets - 1]int{0, 1, 2, 3, 4, 6, 9, 14, 21, 32, 48} {
		if n <= most {
			return i
		}
	}
	return buckets - 1
}

// offset is the bucket of a signed distance. It has 2*buckets values.
func offset(n int) int {
	if n < 0 {
		return buckets + bucket(-n)
	}
	return bucket(n)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
