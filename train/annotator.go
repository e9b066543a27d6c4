package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/nn"
)

// AnnotatorOptions say how to train an annotator.
type AnnotatorOptions struct {
	Options
	// Gold is the folder of annotated corpora.
	Gold string
	// Encoder is a folder with the config.json, vocab.txt and model.safetensors
	// of an uncased BERT model.
	Encoder string
	// Layers is how many of the encoder's layers to keep. Zero keeps all.
	Layers int
	// From names an annotator to go on from, in place of Encoder and Layers.
	From string
	// Inner is how many units each feed-forward layer keeps. Zero keeps all.
	Inner int
	// Names is a file of sentences with model-labelled names. A sentence that is not
	// in a treebank gets its syntax and roles from the annotator that From names.
	Names string
	// News is a file of news sentences with a second opinion, from which the annotator that From names teaches.
	News string
	// KeepVectors holds the vectors close to those of the annotator that From names,
	// so that the models that were trained on that annotator work with the new one.
	KeepVectors bool
	// Epochs is the number of passes over the treebanks. The other corpora
	// are read in proportion.
	Epochs float64
	// Repeat multiplies the passes over each gold corpus whose credit starts with a key, such as "FrameNet".
	Repeat map[string]int
	// Generation orders annotators. The records from a higher generation replace the records from a lower generation.
	Generation int
}

// Annotator fine-tunes an encoder on every layer of annotation at once, and returns the bundle.
func Annotator(ctx context.Context, o AnnotatorOptions) ([]byte, error) {
	o.Rate = cmp.Or(o.Rate, 2.5e-4)
	o.Licence = cmp.Or(o.Licence, "CC BY-SA 4.0")
	if o.From == "" && (o.News != "" || o.KeepVectors) {
		return nil, errors.New("learning from news and keeping vectors need an annotator to go on from; give --from")
	}
	from, err := readOrigin(o)
	if err != nil {
		return nil, err
	}

	dir := &gold.Dir{Path: o.Gold}
	held := heldOut(dir)
	corpora := readCorpora(dir, held)
	treebanks := corpora[:treebankCount]
	var named []*parse.Sentence
	if o.Names != "" {
		named = addNames(treebanks, without(dir.Labelled(o.Names), held))
	}
	var opinions []gold.Opinion
	if o.News != "" {
		opinions = dir.Opinions(o.News)
	}
	v := from.Vocabulary
	v.Keeps = ""
	v.Generation = o.Generation
	fillVocabulary(&v, corpora, dir)
	if dir.Err != nil {
		return nil, dir.Err
	}
	if from.parent != nil {
		// The inherited outputs are in the parent's order.
		v.Tags, v.Deprels, v.Roles = from.Tags, from.Deprels, from.Roles
	}
	if from.parent != nil && o.Names == "" {
		addNames(treebanks, namedByParent(from.parent, treebanks))
	}
	m, err := annotator.New(v)
	if err != nil {
		return nil, err
	}
	if err := from.start(m, o.Seed); err != nil {
		return nil, err
	}

	if err := repeat(corpora, o.Repeat); err != nil {
		return nil, err
	}
	credits := creditsOf(corpora)
	corpora = append(corpora,
		corpus{share: 0.5, docs: headlines(treebanks)},
		corpus{share: 0.6, docs: taught(from.parent, named)},
	)
	if o.News != "" {
		credits = append(credits, newsCredit)
		corpora = append(corpora, newsCorpora(from.parent, opinions, held)...)
	}
	if o.KeepVectors {
		m.Keep(from.parent)
		corpora = append(corpora, corpus{share: 0.25, docs: phrases(corpora)})
	}
	shards := schedule(m, corpora, o.Epochs, o.random())
	if o.Inner > 0 && o.Inner < v.Encoder.Inner {
		m.Narrow(o.Inner, lastSentences(shards))
	}
	var spare [nn.Shards]*nn.Graph
	for i := range spare {
		spare[i] = nn.NewGraph(nn.CPU{Half: true})
	}
	losses := func(g *nn.Graph, step, shard int) []nn.Value {
		return m.Losses(g, spare[shard], shards[step*nn.Shards+shard])
	}
	if err := fit(ctx, o.Options, &m.Params, len(shards)/nn.Shards, losses); err != nil {
		return nil, err
	}
	return o.encode(annotator.Kind, credits, m.Vocabulary, m.Params.Quantize())
}

// lastSentences returns the sentences of a run's last shards, as a sample of all the corpora.
func lastSentences(shards [][]annotator.Example) (sample []*parse.Sentence) {
	const sampleShards = 48
	for _, e := range slices.Concat(shards[max(0, len(shards)-sampleShards):]...) {
		sample = append(sample, e.Sentences...)
	}
	return sample
}

// An origin is what training starts from: a pretrained encoder, or a parent annotator.
type origin struct {
	annotator.Vocabulary
	// parent is nil if the origin is an encoder.
	parent *annotator.Model
	// start gives a new model its first weights.
	start func(m *annotator.Model, seed uint64) error
}

func readOrigin(o AnnotatorOptions) (origin, error) {
	if o.From != "" {
		return bundled.Open(annotator.Kind, o.From, parentOrigin)
	}
	v, weights, err := annotator.ReadBERT(o.Encoder, o.Layers)
	if err != nil {
		return origin{}, err
	}
	start := func(m *annotator.Model, seed uint64) error {
		if err := m.Pretrain(weights, seed); err != nil {
			return fmt.Errorf("read the encoder: %w", err)
		}
		return nil
	}
	return origin{Vocabulary: v, start: start}, nil
}

func parentOrigin(b *bundle.Bundle) (origin, error) {
	parent, err := annotator.Open(b)
	if err != nil {
		return origin{}, err
	}
	start := func(m *annotator.Model, seed uint64) error {
		m.Inherit(b.Tensors, seed)
		return nil
	}
	return origin{Vocabulary: parent.Vocabulary, parent: parent, start: start}, nil
}
