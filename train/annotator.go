package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ensue/internal/gold"
	"ensue/internal/model/annotator"
	"ensue/internal/nn"
	"ensue/internal/parse"
	"ensue/internal/text"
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
	// Epochs is the number of passes over the treebanks. The other corpora
	// are read in proportion.
	Epochs float64
	// Generation orders annotators. The records of a higher one replace those of a lower.
	Generation int
}

// A corpus is read share times for each epoch.
type corpus struct {
	credit string
	share  float64
	docs   []parse.Document
}

func readCorpora(d *gold.Dir) []corpus {
	return []corpus{
		{"UD English EWT 2.16 and PropBank (CC BY-SA 4.0)", 1, d.PropBank("train")},
		{"GUM 11.1 and OntoGUM, open genres, by Amir Zeldes and the GUM annotators (CC BY 4.0)", 0.9, d.GUM("train")},
		{"PropBank on MASC (CC BY-SA 4.0; text CC BY 3.0)", 0.35, d.MASC()},
		{"FrameNet 1.7, https://framenet.icsi.berkeley.edu (CC BY)", 0.25, d.FrameNet("train")},
		{"LitBank (CC BY 4.0)", 0.08, d.LitBank()},
		{"GAP (Apache-2.0)", 0.08, d.GAP()},
		{"wikigold (CC BY 4.0)", 0.6, d.Wikigold()},
		{"Broad Twitter Corpus (CC BY 4.0)", 0.05, d.BTC()},
		{"WNUT 2017 (CC BY 4.0)", 0.04, d.WNUT()},
		{"BECAUSE 2.1 (MIT)", 0.4, d.Because()},
	}
}

// Annotator fine-tunes an encoder on every layer at once, and returns the bundle.
func Annotator(ctx context.Context, o AnnotatorOptions) ([]byte, error) {
	v, weights, err := readEncoder(o.Encoder, o.Layers)
	if err != nil {
		return nil, fmt.Errorf("read the encoder: %w", err)
	}
	v.Generation = o.Generation
	dir := &gold.Dir{Path: o.Gold}
	corpora := readCorpora(dir)
	fillVocabulary(&v, corpora, dir)
	if dir.Err != nil {
		return nil, dir.Err
	}
	m, err := annotator.New(v)
	if err != nil {
		return nil, err
	}
	if err := m.Pretrain(weights, o.Seed); err != nil {
		return nil, fmt.Errorf("read the encoder: %w", err)
	}

	shards := schedule(m, corpora, o.Epochs, rand.New(rand.NewPCG(o.Seed, 1)))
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

	var credits []string
	for _, c := range corpora {
		credits = append(credits, c.credit)
	}
	o.Licence = cmp.Or(o.Licence, "CC BY-SA 4.0")
	return o.encode(annotator.Kind, append(credits, "VADER (MIT) and AFINN (Apache-2.0)"), v, m.Params.Quantize())
}

func readEncoder(dir string, layers int) (v annotator.Vocabulary, weights []byte, err error) {
	var files [3][]byte
	for i, name := range []string{"config.json", "vocab.txt", "model.safetensors"} {
		if files[i], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return v, nil, err
		}
	}
	if err := json.Unmarshal(files[0], &v.Encoder); err != nil {
		return v, nil, fmt.Errorf("config.json: %w", err)
	}
	if layers < 0 || layers > v.Encoder.Layers {
		return v, nil, fmt.Errorf("it has %d layers, so %d cannot be kept", v.Encoder.Layers, layers)
	}
	v.Encoder.Layers, v.Pieces = cmp.Or(layers, v.Encoder.Layers), strings.Fields(string(files[1]))
	if len(v.Pieces) != v.Encoder.Pieces {
		return v, nil, fmt.Errorf("vocab.txt has %d pieces, and config.json says %d", len(v.Pieces), v.Encoder.Pieces)
	}
	return v, files[2], nil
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
				if doc.Layers != 0 && doc.Layers&parse.Syntax == 0 {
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
