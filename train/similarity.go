package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
	"ensue/internal/nn"
)

// SimilarityOptions say how to train event vectors. An empty or zero option is the default.
type SimilarityOptions struct {
	Options
	// News is the text to learn from.
	News Corpus
	// Epochs is the number of passes over the pairs of events that are told together.
	Epochs float64
	// Encoder is a folder with the config.json, vocab.txt and model.safetensors of
	// an uncased BERT, which is fine-tuned whole.
	Encoder string
	// Annotator is used if Encoder is empty. It names the annotator on whose frozen encoder
	// a head is trained. The default is the bundled annotator.
	Annotator string
	// Objective is shem or swcc.
	Objective string
	// Losses is both, contrastive or language.
	Losses string
}

// The pairs of events in one shard of a step. A frozen encoder is cheap enough for more, which gives more negatives.
const (
	frozenShardPairs    = 128
	fineTunedShardPairs = 32
)

// Similarity trains event vectors, and returns the bundle.
func Similarity(ctx context.Context, o SimilarityOptions) ([]byte, error) {
	o.Rate = cmp.Or(o.Rate, 2e-3)
	objective, err := o.objective()
	if err != nil {
		return nil, err
	}
	frames := commonFrames
	if objective.SWCC {
		frames = 0
	}
	m, weights, err := o.newModel(frames)
	if err != nil {
		return nil, err
	}
	r := o.random()
	c, err := readTriples(o.News, r)
	if err != nil {
		return nil, err
	}
	learner := similar.NewLearner(m, objective, o.Seed, c.counts)
	shardPairs := frozenShardPairs
	if weights != nil {
		if err := m.Reader.LoadBERT(weights); err != nil {
			return nil, fmt.Errorf("read the encoder in %s: %w", o.Encoder, err)
		}
		shardPairs = fineTunedShardPairs
	}
	order := turns(len(c.pairs), len(c.pairs), o.Epochs, r)
	losses := func(g *nn.Graph, step, shard int) []nn.Value {
		first := (step*nn.Shards + shard) * shardPairs
		return learner.Losses(g, c.batch(order[first:first+shardPairs]))
	}
	if err := fit(ctx, o.Options, &m.Params, len(order)/(shardPairs*nn.Shards), losses); err != nil {
		return nil, err
	}
	m.Centre = m.Embed(c.words)
	return o.encode(similar.Kind, nil, m.Meta, learner.Tensors())
}

func (o SimilarityOptions) objective() (similar.Objective, error) {
	name := cmp.Or(o.Objective, "shem")
	losses := cmp.Or(o.Losses, "both")
	switch {
	case name != "shem" && name != "swcc":
		return similar.Objective{}, fmt.Errorf("there is no objective %q; choose shem or swcc", name)
	case !slices.Contains([]string{"both", "contrastive", "language"}, losses):
		return similar.Objective{}, fmt.Errorf("there are no losses %q; choose both, contrastive or language", losses)
	case name == "swcc" && losses == "language" && o.Encoder == "":
		return similar.Objective{}, errors.New("masked words teach only an encoder; name one to fine-tune")
	}
	return similar.Objective{
		SWCC:     name == "swcc",
		Contrast: losses != "language",
		Language: losses != "contrastive",
	}, nil
}

// newModel returns an untrained model. If the model has an encoder of its own, weights has that encoder's weights.
func (o SimilarityOptions) newModel(frames int) (m *similar.Model, weights []byte, err error) {
	if o.Encoder == "" {
		a, err := bundled.Open(annotator.Kind, o.Annotator, annotator.Open)
		if err != nil {
			return nil, nil, err
		}
		m, err = similar.New(similar.Meta{
			Annotator: a.Space(),
			Encoder:   a.Encoder,
			Frames:    frames,
			Centre:    make([]float32, a.Encoder.Width),
		}, a.Reader)
		return m, nil, err
	}
	v, weights, err := annotator.ReadBERT(o.Encoder, 0)
	if err != nil {
		return nil, nil, err
	}
	m, err = similar.New(similar.Meta{
		Encoder: v.Encoder,
		Pieces:  v.Pieces,
		Frames:  frames,
		Centre:  make([]float32, v.Encoder.Width),
	}, nil)
	return m, weights, err
}
