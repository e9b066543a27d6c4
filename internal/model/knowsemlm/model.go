// Package knowsemlm is the event language model of Peng, Ning and Roth (2019).
//
// An LSTM reads a story as events, discourse markers and sentence ends. An
// event's vector is the sum of those of its predicate, its pair of entity types
// and its sentiment, so the softmax over all events splits into three small
// ones. In the paper, the rules that the story has matched give a second
// distribution, which is mixed with the first. The default network adds to the
// scores of their outcomes instead. Without rules either is an FES-RNNLM.
//
// The paper predicts one token. Readers ask about whole sentences, so two more
// heads of the same build predict the events of the next sentence, and of a
// sentence that is missing.
package knowsemlm

import (
	"errors"
	"maps"
	"slices"

	"ensue/internal/lang/phrase"
	"ensue/internal/model/bundle"
	"ensue/internal/model/counting"
	"ensue/internal/nn"
)

// Kind is the kind of the model's bundle.
const Kind = "knowsemlm"

// Config holds the sizes and switches of a model.
type Config struct {
	// Width is that of an event's vector, and State that of the LSTM.
	Width int `msgpack:"width"`
	State int `msgpack:"state"`
	// Vector is the width of the sentence vectors that it reads, if Annotator made them.
	Vector    int    `msgpack:"vector"`
	Annotator string `msgpack:"annotator"`
	// Paper leaves out what the paper lacks: the story's words, title and
	// vectors, the boosts, the hidden layer, and the chained output.
	Paper bool `msgpack:"paper"`
	// Bilinear is the FES-LM: the paper's network with a window of tokens in place of its LSTM.
	Bilinear bool `msgpack:"bilinear,omitempty"`
	// NoKnowledge makes the model ignore rules.
	NoKnowledge bool `msgpack:"no_knowledge"`
}

// A Unit is a token that the model can predict.
type Unit struct {
	// Name is an event's Unit, or a marker. Only events have the next two.
	Name      string `msgpack:"name"`
	Predicate string `msgpack:"predicate"`
	Lemma     string `msgpack:"lemma"`
	// Count is how often training saw it.
	Count int `msgpack:"count"`
}

// The first two units are a rare event and the end of a sentence.
const (
	Unknown = iota
	End
)

// Meta is all of a model but its weights.
type Meta struct {
	Config Config   `msgpack:"config"`
	Units  []Unit   `msgpack:"units"`
	Words  []string `msgpack:"words"`
	// PerSentence is the mean number of distinct units in a sentence's events.
	PerSentence float64 `msgpack:"per_sentence"`
	// Phrases and Counts come from the same corpus, to word predictions and to
	// give their baselines.
	Phrases phrase.Book    `msgpack:"phrases"`
	Counts  counting.Table `msgpack:"counts"`
}

// A Model is safe for concurrent use.
type Model struct {
	Name string
	Meta
	Params nn.Params

	unitIDs, wordIDs map[string]int
	// tokens counts those of training, with one more of each unit.
	tokens int
	// byLemma holds the units of each lemma.
	byLemma map[string][]int
	// lemmas lists them in order, and lemmaUnits has a bag for each.
	lemmas     []string
	lemmaIDs   map[string]int
	lemmaUnits nn.Bags

	units, attributes nn.Tied
	words             *nn.Param
	norm              nn.Norm
	lstm              nn.LSTM
	heads             [3]head
	vectors           nn.Linear
	chain             [2]nn.Linear
}

// The rows of Model.attributes.
const (
	entityPairs   = 100
	sentiments    = 3
	backgroundRow = entityPairs + sentiments
)

// New returns a model whose parameters have no values yet.
func New(meta Meta) (*Model, error) {
	c := meta.Config
	if c.Width <= 0 || c.State <= 0 || c.Vector < 0 || len(meta.Units) <= End {
		return nil, errors.New("the model needs a width and a state above zero, and a vocabulary")
	}
	m := &Model{Meta: meta, unitIDs: map[string]int{}, wordIDs: map[string]int{}, byLemma: map[string][]int{}}
	for i, u := range meta.Units {
		m.tokens += u.Count + 1
		if m.unitIDs[u.Name] = i; u.Lemma != "" {
			m.byLemma[u.Lemma] = append(m.byLemma[u.Lemma], i)
		}
	}
	m.lemmas, m.lemmaIDs = slices.Sorted(maps.Keys(m.byLemma)), map[string]int{}
	for i, lemma := range m.lemmas {
		m.lemmaIDs[lemma] = i
		m.lemmaUnits.Put(m.byLemma[lemma]...)
	}
	for i, w := range meta.Words {
		m.wordIDs[w] = i
	}
	ps := &m.Params
	m.units = ps.Tied("units", len(meta.Units), c.Width, 0.08)
	m.attributes = ps.Tied("attributes", backgroundRow+1, c.Width, 0.05)
	m.words = ps.Table("words", len(meta.Words), c.Width, 0.05)
	if m.norm = ps.Norm("norm", c.Width); c.Bilinear {
		c.State = bilinearWindow * c.Width
	} else {
		m.lstm = ps.LSTM("lstm", c.Width, c.State)
	}
	if c.Vector > 0 {
		m.vectors = ps.Linear("vectors", c.Vector, c.Width)
	}
	if !c.Paper {
		m.chain = [2]nn.Linear{ps.Linear("chain.hidden", 2*c.Width, c.Width), ps.Linear("chain.out", c.Width, c.Width)}
	}
	for kind, name := range [...]string{"token", "ahead", "gap"} {
		m.heads[kind] = newHead(ps, name, kind, c)
	}
	return m, nil
}

// Lemmas is the number of those that the model can predict.
func (m *Model) Lemmas() int { return len(m.lemmas) }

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
	return m, errors.Join(meta.Counts.Check(), m.Params.Import(b.Tensors))
}
