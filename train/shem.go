package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/phrase"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/model/shem"
	"ensue/internal/nn"
)

// SHEMOptions say how to train a hierarchical model of events. An empty or zero option is the default.
type SHEMOptions struct {
	Options
	// News is the kind of text to predict. Background is more text, which is
	// read once, before the last part of the run.
	News, Background Corpus
	// Epochs is the number of passes over the news.
	Epochs float64
	// FrameNet names FrameNet's frRelation.xml, or a folder with that file or with framenet17-lexicon.tar.gz.
	FrameNet string
	// Network is shem, ssdvae or haqae.
	Network string
	// Preset is small or paper.
	Preset string
	// Width, if set, replaces all the preset's widths.
	Width int
	// Epsilon is the chance that the model is shown an event's frame. Zero shows none.
	Epsilon float64
	// Relation guides the compression layers. It is a relation of FrameNet, or grouping, or scenario.
	Relation string
	// Compressions is the number of layers above the base layer.
	Compressions int
	// Lexical makes the compression layers read the words.
	Lexical bool
	// ShareGRUs and ShareFrames give the compression layers the GRUs and the frames of the base layer.
	ShareGRUs, ShareFrames bool
	// Combine, which is sum or concat, lets the decoder of a compression layer see the layer below.
	Combine string
	// Plain leaves out what the paper lacks: the boost of repeated words, and the scenario head.
	Plain bool
	// GloVe names a file of word vectors to start from.
	GloVe string
	// Annotator names the annotator whose word vectors to start from if GloVe is empty.
	// The default is the bundled annotator.
	Annotator string
	// MinCount is how often a word must occur to be in the vocabulary. Zero is 5.
	MinCount int
}

// A preset is the sizes of a network, and how to train it.
type preset struct {
	shem.Config
	// words is the size of the vocabulary.
	words int
	// sample is the size of the sampled softmax, or zero for a softmax over the whole vocabulary.
	sample int
	rate   float64
}

var presets = map[string]preset{
	"small": {Config: shem.Config{Word: 128, Frame: 128, State: 128, Depth: 1}, words: 12000, sample: 500, rate: 4e-3},
	"paper": {Config: shem.Config{Word: 300, Frame: 500, State: 512, Depth: 2}, words: 40000, rate: 1e-3},
}

// These sizes come from SHEM's paper, and from the authors of HAQAE.
const (
	batchWindows = 64
	commonFrames = 500
	haqaeCodes   = 512
)

const frameNetCredit = "Frame relations: FrameNet 1.7 (Baker, Fillmore and Lowe 1998; " +
	"framenet.icsi.berkeley.edu), CC BY"

// SHEM trains a hierarchical model of events, and returns the bundle.
func SHEM(ctx context.Context, o SHEMOptions) ([]byte, error) {
	p, err := o.preset()
	if err != nil {
		return nil, err
	}
	o.Relation = cmp.Or(o.Relation, shem.Grouping)
	o.Rate = cmp.Or(o.Rate, p.rate)
	ontology, err := readOntology(o.FrameNet, o.Relation)
	if err != nil {
		return nil, err
	}
	c, err := readTuples(o.News, o.Background)
	if err != nil {
		return nil, err
	}
	m, err := o.newModel(p, c, ontology)
	if err != nil {
		return nil, err
	}
	vectors, err := o.vectors(m)
	if err != nil {
		return nil, err
	}
	stretches, news := cutStretches(m, c)
	order := turns(len(stretches), news, o.Epochs, o.random())
	learner := shem.NewLearner(m, o.Seed, vectors, float32(o.Epsilon), p.sample)
	losses := func(g *nn.Graph, step, shard int) []nn.Value {
		examples := make([]shem.Example, batchWindows/nn.Shards)
		first := (step*nn.Shards + shard) * len(examples)
		for i := range examples {
			// The window is drawn anew each time, so that each pass cuts the story elsewhere.
			e := stretches[order[first+i]]
			start := g.Rand().IntN(len(e.Events) - shem.WindowEvents + 1)
			e.Events = e.Events[start : start+shem.WindowEvents]
			examples[i] = e
		}
		return learner.Losses(g, examples)
	}
	if err := fit(ctx, o.Options, &m.Params, len(order)/batchWindows, losses); err != nil {
		return nil, err
	}
	if !o.Plain {
		m.LearnThemes(c.news)
	}
	return o.encode(shem.Kind, []string{frameNetCredit}, m.Meta, m.Params.Quantize())
}

// preset returns the named preset as the other options change it, or says why the options do not go together.
func (o SHEMOptions) preset() (preset, error) {
	p, ok := presets[cmp.Or(o.Preset, "small")]
	if !ok {
		return p, fmt.Errorf("there is no preset %q; choose small or paper", o.Preset)
	}
	if isProbability := o.Epsilon >= 0 && o.Epsilon <= 1; !isProbability {
		return p, errors.New("epsilon is a probability, from 0 to 1")
	}
	if o.Width != 0 {
		p.Word, p.Frame, p.State = o.Width, o.Width, o.Width
	}
	p.Lexical = o.Lexical
	p.ShareGRUs = o.ShareGRUs
	p.ShareFrames = o.ShareFrames
	p.Combine = o.Combine
	p.Plain = o.Plain
	switch cmp.Or(o.Network, shem.Kind) {
	case shem.Kind:
		p.Compressions = cmp.Or(o.Compressions, 1)
		return p, p.Check()
	case "haqae":
		p.Codes = haqaeCodes
	case "ssdvae":
	default:
		return p, fmt.Errorf("there is no network %q; choose shem, ssdvae or haqae", o.Network)
	}
	// Only SHEM has compression layers.
	if o.Compressions != 0 || o.Relation != "" {
		return p, shem.ErrFlat
	}
	return p, p.Check()
}

// readOntology reads FrameNet's relations, and checks that the named relation can be followed.
func readOntology(path, relation string) (shem.Ontology, error) {
	relations, err := gold.FrameRelations(path)
	if err != nil {
		return nil, err
	}
	ontology := shem.Ontology{}
	for _, r := range relations {
		ontology[r.Child] = append(ontology[r.Child], shem.Relation(r))
	}
	// It is better to refuse the relation now than after the corpus has been read.
	_, _, err = ontology.Frames(nil, relation)
	return ontology, err
}

// newModel returns an untrained model with the words, frames and phrases of a corpus.
func (o SHEMOptions) newModel(p preset, c *tupleCorpus, ontology shem.Ontology) (*shem.Model, error) {
	meta := shem.Meta{
		Config:  p.Config,
		Empty:   c.words[""],
		Phrases: phrase.Learn(c.news, leastPhraseUses),
		Blend:   shem.Unfitted,
	}
	meta.Words, meta.Rare = c.vocabulary(p.words, cmp.Or(o.MinCount, 5))
	if len(meta.Words) == 0 {
		return nil, errors.New("no word is common enough to learn; give more news, or lower the minimum count")
	}
	var err error
	meta.Frames, meta.Scenarios, err = ontology.Frames(upTo(commonFrames, c.frames.atLeast(1)), o.Relation)
	if err != nil {
		return nil, err
	}
	return shem.New(meta)
}

// vectors returns the vector that each word of a model starts from, or nil for a word that has none.
func (o SHEMOptions) vectors(m *shem.Model) ([][]float32, error) {
	words := make([]string, len(m.Words))
	for i, w := range m.Words {
		words[i] = w.Text
	}
	vectors, err := o.pretrainedVectors(words)
	if err != nil {
		return nil, err
	}
	return fitWidth(vectors, m.Config.Word)
}

func (o SHEMOptions) pretrainedVectors(words []string) ([][]float32, error) {
	if o.GloVe != "" {
		return gloveVectors(o.GloVe, words)
	}
	a, err := bundled.Open(annotator.Kind, o.Annotator, annotator.Open)
	if err != nil {
		return nil, err
	}
	return encoderVectors(a.Reader, words), nil
}

// cutStretches weighs the model's scenarios, and returns a stretch of events for each window of the corpus.
// A stretch holds its window, and the events around it that the window may slide over. The stretches
// of the news come first, and news counts them.
func cutStretches(m *shem.Model, c *tupleCorpus) (stretches []shem.Example, news int) {
	const window = shem.WindowEvents
	stories := make([][]shem.Event, len(c.stories))
	for i, tuples := range c.stories {
		stories[i] = m.Read(tuples)
	}
	m.Weigh(stories[:len(c.news)])
	for i, story := range stories {
		isNews := i < len(c.news)
		// A long article of the background, such as a biography, has no single scenario.
		var topic []float32
		if isNews || len(story) <= 4*window {
			topic = m.Topic(story)
		}
		for start := 0; start+window <= len(story); start += window {
			events := story[max(0, start-1):min(start+2*window-1, len(story))]
			stretches = append(stretches, shem.Example{Events: events, Topic: topic})
		}
		if isNews {
			news = len(stretches)
		}
	}
	return stretches, news
}
