package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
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
	// Names is a file of sentences with model-labelled names. Those that are not
	// in a treebank get their syntax and roles from the annotator in From.
	Names string
	// Epochs is the number of passes over the treebanks. The other corpora
	// are read in proportion.
	Epochs float64
	// Generation orders annotators. The records of a higher one replace those of a lower.
	Generation int
}

// Annotator fine-tunes an encoder on every layer at once, and returns the bundle.
func Annotator(ctx context.Context, o AnnotatorOptions) ([]byte, error) {
	from, err := readOrigin(o)
	if err != nil {
		return nil, err
	}
	dir := &gold.Dir{Path: o.Gold}
	held := heldOut(dir)
	corpora := readCorpora(dir, held)
	var named []*parse.Sentence
	if o.Names != "" {
		named = addNames(corpora[:2], without(dir.Labelled(o.Names), held))
	}
	v := from.Vocabulary
	fillVocabulary(&v, corpora, dir)
	if dir.Err != nil {
		return nil, dir.Err
	}
	if v.Generation = o.Generation; from.parent != nil {
		// The inherited outputs are in the parent's order.
		v.Tags, v.Deprels, v.Roles = from.Tags, from.Deprels, from.Roles
	}
	m, err := annotator.New(v)
	if err != nil {
		return nil, err
	}
	if err := from.start(m, o.Seed); err != nil {
		return nil, err
	}
	credits := []string{"VADER (MIT) and AFINN (Apache-2.0)"}
	for _, c := range corpora {
		credits = append(credits, c.credit)
	}
	corpora = append(corpora, corpus{share: 0.5, docs: headlines(corpora[:2])}, corpus{share: 0.6, docs: taught(from.parent, named)})

	shards := schedule(m, corpora, o.Epochs, rand.New(rand.NewPCG(o.Seed, 1)))
	if o.Inner > 0 && o.Inner < v.Encoder.Inner {
		var sample []*parse.Sentence
		for _, e := range slices.Concat(shards[max(0, len(shards)-48):]...) {
			sample = append(sample, e.Sentences...)
		}
		m.Narrow(o.Inner, sample)
	}
	var spare [nn.Shards]*nn.Graph
	for i := range spare {
		spare[i] = nn.NewGraph(nn.CPU{Half: true})
	}
	o.Rate = cmp.Or(o.Rate, 2.5e-4)
	err = fit(ctx, o.Options, &m.Params, len(shards)/nn.Shards, func(g *nn.Graph, step, shard int) []nn.Value {
		return m.Losses(g, spare[shard], shards[step*nn.Shards+shard])
	})
	if err != nil {
		return nil, err
	}
	o.Licence = cmp.Or(o.Licence, "CC BY-SA 4.0")
	return o.encode(annotator.Kind, credits, m.Vocabulary, m.Params.Quantize())
}

// An origin is what training starts from: a pretrained encoder, or a parent annotator.
type origin struct {
	annotator.Vocabulary
	parent *annotator.Model
	start  func(m *annotator.Model, seed uint64) error
}

func readOrigin(o AnnotatorOptions) (origin, error) {
	if o.From != "" {
		return bundled.Open(annotator.Kind, o.From, func(b *bundle.Bundle) (origin, error) {
			parent, err := annotator.Open(b)
			if err != nil {
				return origin{}, err
			}
			return origin{parent.Vocabulary, parent, func(m *annotator.Model, seed uint64) error {
				m.Inherit(b.Tensors, seed)
				return nil
			}}, nil
		})
	}
	v, weights, err := annotator.ReadBERT(o.Encoder, o.Layers)
	if err != nil {
		return origin{}, err
	}
	return origin{Vocabulary: v, start: func(m *annotator.Model, seed uint64) error {
		if err := m.Pretrain(weights, seed); err != nil {
			return fmt.Errorf("read the encoder: %w", err)
		}
		return nil
	}}, nil
}

// shardPieces is the size of one shard of a step. Shards are filled evenly,
// since a step lasts as long as its largest.
const shardPieces = 480

// schedule returns the examples of each shard of the whole run.
func schedule(m *annotator.Model, corpora []corpus, epochs float64, r *rand.Rand) [][]annotator.Example {
	type timed struct {
		annotator.Example
		at     float64
		pieces int
	}
	var all []timed
	lengths := map[*parse.Sentence]int{}
	for _, c := range corpora {
		passes := c.share * epochs
		for pass := 0.0; pass < passes; pass++ {
			for _, doc := range c.docs {
				// A corpus with no trees needs the model's own, so it starts late.
				from := 0.0
				if doc.Layers.NeedsTree() {
					from = 0.15
				}
				// The first run is of any length, so that each pass cuts elsewhere.
				limit := shardPieces
				if doc.Layers&parse.Coreference != 0 {
					limit = 1 + r.IntN(shardPieces)
				}
				var end int
				for start := 0; start < len(doc.Sentences); start, limit = max(end, start+1), shardPieces {
					pieces := 0
					for end = start; end < len(doc.Sentences); end++ {
						s := doc.Sentences[end]
						if lengths[s] == 0 {
							lengths[s] = m.Length(s)
						}
						alone := doc.Layers&(parse.Coreference|parse.Pronoun) == 0
						if len(s.Words) > text.MaxSentence || end > start && (alone || pieces+lengths[s] > limit) {
							break
						}
						pieces += lengths[s]
					}
					if at := (pass + r.Float64()) / passes; at < 1 && end > start {
						e := annotator.Example{Layers: doc.Layers, Sentences: doc.Sentences[start:end], Before: doc.Sentences[:start]}
						all = append(all, timed{e, from + (1-from)*at, pieces})
					}
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.at, b.at) })

	var shards [][]annotator.Example
	var sizes []int
	for _, e := range all {
		i := max(0, len(shards)-6)
		for i < len(shards) && sizes[i]+e.pieces > shardPieces {
			i++
		}
		if i == len(shards) {
			shards, sizes = append(shards, nil), append(sizes, 0)
		}
		shards[i], sizes[i] = append(shards[i], e.Example), sizes[i]+e.pieces
	}
	return shards
}
