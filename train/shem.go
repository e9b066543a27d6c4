package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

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
	// FrameNet is its frRelation.xml, or a folder with that or with framenet17-lexicon.tar.gz.
	FrameNet string
	// Network is shem, ssdvae or haqae, and Preset is small or paper.
	Network, Preset string
	// Width, if set, replaces all the preset's widths.
	Width int
	// Epsilon is the chance that an event's frame is observed. Zero observes none.
	Epsilon float64
	// Relation guides the compression layers: one of FrameNet's, grouping or scenario.
	Relation string
	// Compressions is the number of layers above the base.
	Compressions int
	// Lexical makes those read the words. ShareGRUs and ShareFrames give them
	// the base's, and Combine, sum or concat, lets their decoders see the layer below.
	Lexical, ShareGRUs, ShareFrames bool
	Combine                         string
	// Plain leaves out what the paper lacks: the boost of repeated words, and the scenario head.
	Plain bool
	// GloVe names a file of word vectors to start from. Without it they are
	// those of Annotator, or of the bundled one.
	GloVe, Annotator string
	// MinCount is how often a word must occur to be in the vocabulary. Zero is 5.
	MinCount int
}

type preset struct {
	shem.Config
	// sample is the size of the sampled softmax, or zero for the whole.
	words, sample int
	rate          float64
}

var presets = map[string]preset{
	"small": {shem.Config{Word: 128, Frame: 128, State: 128, Depth: 1}, 12000, 500, 4e-3},
	"paper": {shem.Config{Word: 300, Frame: 500, State: 512, Depth: 2}, 40000, 0, 1e-3},
}

// These are the paper's, and those of HAQAE's authors.
const batchWindows, commonFrames, haqaeCodes = 64, 500, 512

func (o SHEMOptions) preset() (preset, error) {
	p, ok := presets[cmp.Or(o.Preset, "small")]
	if !ok {
		return p, fmt.Errorf("there is no preset %q; choose small or paper", o.Preset)
	} else if !(o.Epsilon >= 0 && o.Epsilon <= 1) {
		return p, errors.New("epsilon is a probability, from 0 to 1")
	}
	p.Word, p.Frame, p.State = cmp.Or(o.Width, p.Word), cmp.Or(o.Width, p.Frame), cmp.Or(o.Width, p.State)
	p.Compressions, p.Lexical, p.ShareGRUs, p.ShareFrames, p.Combine, p.Plain = o.Compressions, o.Lexical, o.ShareGRUs, o.ShareFrames, o.Combine, o.Plain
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
	if o.Compressions != 0 || o.Relation != "" {
		return p, shem.ErrFlat
	}
	return p, p.Check()
}

func readOntology(path, relation string) (shem.Ontology, error) {
	relations, err := gold.FrameRelations(path)
	if err != nil {
		return nil, err
	}
	o := shem.Ontology{}
	for _, r := range relations {
		o[r.Child] = append(o[r.Child], shem.Relation(r))
	}
	// Better to refuse the relation now than after the corpus is read.
	_, _, err = o.Frames(nil, relation)
	return o, err
}

// SHEM trains a hierarchical model of events, and returns the bundle.
func SHEM(ctx context.Context, o SHEMOptions) ([]byte, error) {
	p, err := o.preset()
	if err != nil {
		return nil, err
	}
	relation := cmp.Or(o.Relation, shem.Grouping)
	ontology, err := readOntology(o.FrameNet, relation)
	if err != nil {
		return nil, err
	}
	c, err := readTuples(o.News, o.Background)
	if err != nil {
		return nil, err
	}
	meta := shem.Meta{Config: p.Config, Empty: c.words[""], Phrases: phrase.Learn(c.news, 8), Blend: shem.Unfitted}
	if meta.Words, meta.Rare = c.vocabulary(p.words, cmp.Or(o.MinCount, 5)); len(meta.Words) == 0 {
		return nil, errors.New("no word is common enough to learn; give more news, or lower the minimum count")
	}
	observed := c.frames.atLeast(1)
	if meta.Frames, meta.Scenarios, err = ontology.Frames(observed[:min(len(observed), commonFrames)], relation); err != nil {
		return nil, err
	}
	m, err := shem.New(meta)
	if err != nil {
		return nil, err
	}
	vectors, err := o.vectors(m)
	if err != nil {
		return nil, err
	}
	windows, news := cutWindows(m, c)
	order := turns(len(windows), news, o.Epochs, rand.New(rand.NewPCG(o.Seed, 1)))
	learner := shem.NewLearner(m, o.Seed, vectors, float32(o.Epsilon), p.sample)
	o.Rate = cmp.Or(o.Rate, p.rate)
	err = fit(ctx, o.Options, &m.Params, len(order)/batchWindows, func(g *nn.Graph, step, shard int) []nn.Value {
		examples := make([]shem.Example, batchWindows/nn.Shards)
		for i := range examples {
			// Each pass cuts elsewhere.
			e := windows[order[(step*nn.Shards+shard)*len(examples)+i]]
			e.Events = e.Events[g.Rand().IntN(len(e.Events)-shem.WindowEvents+1):][:shem.WindowEvents]
			examples[i] = e
		}
		return learner.Losses(g, examples)
	})
	if err != nil {
		return nil, err
	}
	if !o.Plain {
		m.LearnThemes(c.news)
	}
	return o.encode(shem.Kind, []string{frameNetCredit}, m.Meta, m.Params.Quantize())
}

const frameNetCredit = "Frame relations: FrameNet 1.7 (Baker, Fillmore and Lowe 1998; framenet.icsi.berkeley.edu), CC BY"

func (o SHEMOptions) vectors(m *shem.Model) (vectors [][]float32, err error) {
	words := make([]string, len(m.Words))
	for i, w := range m.Words {
		words[i] = w.Text
	}
	if o.GloVe != "" {
		vectors, err = gloveVectors(o.GloVe, words)
	} else if a, openErr := bundled.Open(annotator.Kind, o.Annotator, annotator.Open); openErr == nil {
		vectors = encoderVectors(a.Reader, words)
	} else {
		err = openErr
	}
	if err != nil {
		return nil, err
	}
	return fitWidth(vectors, m.Config.Word)
}

// cutWindows weighs the model's scenarios, and returns a stretch for each window
// of the corpus, which holds it and the events that it may slide over. It also counts those of the news.
func cutWindows(m *shem.Model, c *tupleCorpus) (windows []shem.Example, news int) {
	stories := make([][]shem.Event, len(c.stories))
	for i, tuples := range c.stories {
		stories[i] = m.Read(tuples)
	}
	m.Weigh(stories[:len(c.news)])
	for i, story := range stories {
		var topic []float32
		// A long article of the background, such as a life, has no one scenario.
		if i < len(c.news) || len(story) <= 4*shem.WindowEvents {
			topic = m.Topic(story)
		}
		for lo := 0; lo+shem.WindowEvents <= len(story); lo += shem.WindowEvents {
			windows = append(windows, shem.Example{Events: story[max(0, lo-1):min(lo+2*shem.WindowEvents-1, len(story))], Topic: topic})
		}
		if i < len(c.news) {
			news = len(windows)
		}
	}
	return windows, news
}
