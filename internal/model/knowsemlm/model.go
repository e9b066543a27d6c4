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
	// Width is the width of an event's vector.
	Width int `msgpack:"width"`
	// State is the width of the LSTM's state.
	State int `msgpack:"state"`
	// Vector is the width of the sentence vectors that the model reads, or zero if it reads none.
	Vector int `msgpack:"vector"`
	// Annotator names the space of the sentence vectors of training, which is the annotator that first made them.
	// The vectors of any other space are ignored.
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
	// Name is an event's Unit, or a discourse marker.
	Name string `msgpack:"name"`
	// Predicate and Lemma are empty unless the unit is an event.
	Predicate string `msgpack:"predicate"`
	Lemma     string `msgpack:"lemma"`
	// Count is how often training saw the unit.
	Count int `msgpack:"count"`
}

// These are the first two units of every model.
const (
	// Unknown stands for any event that is too rare to have its own unit.
	Unknown = iota
	// End is the end of a sentence.
	End
)

// Meta is all of a model but its weights.
type Meta struct {
	Config Config   `msgpack:"config"`
	Units  []Unit   `msgpack:"units"`
	Words  []string `msgpack:"words"`
	// PerSentence is the mean number of distinct units in a sentence's events.
	PerSentence float64 `msgpack:"per_sentence"`
	// Phrases words the predictions, and Counts gives their baselines. Both are
	// learnt from the same corpus as the weights.
	Phrases phrase.Book    `msgpack:"phrases"`
	Counts  counting.Table `msgpack:"counts"`
}

// A Model is a network with its vocabulary. It is safe for concurrent use.
type Model struct {
	Name string
	Meta
	Params nn.Params

	unitIDs, wordIDs map[string]int
	// tokens counts the tokens of training, plus one for each unit so that no frequency is zero.
	tokens int
	// byLemma holds the units of each lemma.
	byLemma map[string][]int
	// lemmas is sorted, and lemmaIDs gives a lemma's place in it.
	lemmas   []string
	lemmaIDs map[string]int
	// lemmaUnits has a bag of units for each lemma, in the order of lemmas.
	lemmaUnits nn.Bags

	units, attributes nn.Tied
	words             *nn.Param
	norm              nn.Norm
	lstm              nn.LSTM
	heads             [headKinds]head
	// vectors brings the annotator's sentence vectors to the width of an event's vector.
	vectors nn.Linear
	// chainHidden and chainOut predict an event's entities and sentiment, given its unit.
	chainHidden, chainOut nn.Linear
}

// Model.attributes has a row for each pair of a subject's and an object's kind,
// then a row for each sentiment, and last a row that marks background text.
const (
	entityPairs   = slotKinds * slotKinds
	sentiments    = 3
	backgroundRow = entityPairs + sentiments
	attributeRows = backgroundRow + 1
)

// New returns a model whose parameters have no values yet.
func New(meta Meta) (*Model, error) {
	c := meta.Config
	validSizes := c.Width > 0 && c.State > 0 && c.Vector >= 0
	if !validSizes || len(meta.Units) <= End {
		return nil, errors.New("the model needs a width and a state above zero, and a vocabulary")
	}
	m := &Model{Meta: meta}
	m.indexVocabulary()
	m.declareParams()
	return m, nil
}

func (m *Model) indexVocabulary() {
	m.unitIDs = map[string]int{}
	m.byLemma = map[string][]int{}
	for id, u := range m.Units {
		m.tokens += u.Count + 1
		m.unitIDs[u.Name] = id
		if u.Lemma != "" {
			m.byLemma[u.Lemma] = append(m.byLemma[u.Lemma], id)
		}
	}

	m.lemmas = slices.Sorted(maps.Keys(m.byLemma))
	m.lemmaIDs = map[string]int{}
	for id, lemma := range m.lemmas {
		m.lemmaIDs[lemma] = id
		m.lemmaUnits.Put(m.byLemma[lemma]...)
	}

	m.wordIDs = map[string]int{}
	for id, word := range m.Words {
		m.wordIDs[word] = id
	}
}

// declareParams declares the layers, by the names that their tensors have in a bundle.
func (m *Model) declareParams() {
	c := m.Config
	ps := &m.Params
	m.units = ps.Tied("units", len(m.Units), c.Width, 0.08)
	m.attributes = ps.Tied("attributes", attributeRows, c.Width, 0.05)
	m.words = ps.Table("words", len(m.Words), c.Width, 0.05)
	m.norm = ps.Norm("norm", c.Width)
	if c.Bilinear {
		// The heads read a window of tokens where they would read the LSTM's state.
		c.State = bilinearWindow * c.Width
	} else {
		m.lstm = ps.LSTM("lstm", c.Width, c.State)
	}
	if c.Vector > 0 {
		m.vectors = ps.Linear("vectors", c.Vector, c.Width)
	}
	if !c.Paper {
		m.chainHidden = ps.Linear("chain.hidden", 2*c.Width, c.Width)
		m.chainOut = ps.Linear("chain.out", c.Width, c.Width)
	}
	for kind := range headKinds {
		m.heads[kind] = newHead(ps, kind, c)
	}
}

// Lemmas returns the number of lemmas that the model can predict.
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
	// A damaged bundle may have both faults, and the error names each.
	return m, errors.Join(meta.Counts.Check(), m.Params.Import(b.Tensors))
}
