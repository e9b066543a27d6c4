package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
	"ensue/internal/nn"
)

// SimilarityOptions say how to train event vectors. An empty or zero option is the default.
type SimilarityOptions struct {
	Options
	News Corpus
	// Epochs is the number of passes over the pairs of events that are told together.
	Epochs float64
	// Encoder is a folder with the config.json, vocab.txt and model.safetensors of
	// an uncased BERT, to fine-tune whole. Without it only a head is trained, on the
	// encoder of Annotator or of the bundled one.
	Encoder, Annotator string
	// Objective is shem or swcc. Losses is both, contrastive or language.
	Objective, Losses string
}

// An event's partner is one of so many before or after it. The decoder knows so many words.
const partnerReach, decoderWords = 4, 4000

func (o SimilarityOptions) objective() (similar.Objective, error) {
	name, losses := cmp.Or(o.Objective, "shem"), cmp.Or(o.Losses, "both")
	if name != "shem" && name != "swcc" {
		return similar.Objective{}, fmt.Errorf("there is no objective %q; choose shem or swcc", name)
	} else if !slices.Contains([]string{"both", "contrastive", "language"}, losses) {
		return similar.Objective{}, fmt.Errorf("there are no losses %q; choose both, contrastive or language", losses)
	} else if name == "swcc" && losses == "language" && o.Encoder == "" {
		return similar.Objective{}, errors.New("masked words teach only an encoder; name one to fine-tune")
	}
	return similar.Objective{SWCC: name == "swcc", Contrast: losses != "language", Language: losses != "contrastive"}, nil
}

// start returns the model, and the weights of its own encoder if it has one.
func (o SimilarityOptions) start(frames int) (m *similar.Model, weights []byte, err error) {
	if o.Encoder == "" {
		a, err := bundled.Open(annotator.Kind, o.Annotator, annotator.Open)
		if err != nil {
			return nil, nil, err
		}
		m, err = similar.New(similar.Meta{Annotator: a.Name, Encoder: a.Encoder, Frames: frames, Centre: make([]float32, a.Encoder.Width)}, a.Reader)
		return m, nil, err
	}
	v, weights, err := annotator.ReadBERT(o.Encoder, 0)
	if err != nil {
		return nil, nil, err
	}
	m, err = similar.New(similar.Meta{Encoder: v.Encoder, Pieces: v.Pieces, Frames: frames, Centre: make([]float32, v.Encoder.Width)}, nil)
	return m, weights, err
}

// Similarity trains event vectors, and returns the bundle.
func Similarity(ctx context.Context, o SimilarityOptions) ([]byte, error) {
	objective, err := o.objective()
	if err != nil {
		return nil, err
	}
	frames := commonFrames
	if objective.SWCC {
		frames = 0
	}
	m, weights, err := o.start(frames)
	if err != nil {
		return nil, err
	}
	r := rand.New(rand.NewPCG(o.Seed, 1))
	c, err := readTriples(o.News, r)
	if err != nil {
		return nil, err
	}
	// A frozen encoder is cheap enough for more negatives in each step.
	learner, half := similar.NewLearner(m, objective, o.Seed, c.counts), 128
	if weights != nil {
		if err := m.Reader.LoadBERT(weights); err != nil {
			return nil, fmt.Errorf("read the encoder in %s: %w", o.Encoder, err)
		}
		half = 32
	}
	order := turns(len(c.pairs), len(c.pairs), o.Epochs, r)
	o.Rate = cmp.Or(o.Rate, 2e-3)
	err = fit(ctx, o.Options, &m.Params, len(order)/(half*nn.Shards), func(g *nn.Graph, step, shard int) []nn.Value {
		examples := make([]similar.Example, 2*half)
		for i, turn := range order[(step*nn.Shards+shard)*half:][:half] {
			examples[i], examples[half+i] = c.examples[c.pairs[turn][0]], c.examples[c.pairs[turn][1]]
		}
		return learner.Losses(g, examples)
	})
	if err != nil {
		return nil, err
	}
	m.Centre = m.Embed(c.words)
	return o.encode(similar.Kind, nil, m.Meta, learner.Tensors())
}

// A tripleCorpus has the events with all three parts, and pairs of them that were told together.
type tripleCorpus struct {
	examples []similar.Example
	pairs    [][2]int
	// words has the commonest. Counts starts with that of all the others.
	words  []string
	counts []float32
}

func readTriples(news Corpus, r *rand.Rand) (*tripleCorpus, error) {
	c, filter, words, frames := new(tripleCorpus), boilerplate{}, counts{}, counts{}
	var events []similar.Event
	var labels []string
	for d, err := range news {
		if err == nil {
			err = d.Validate()
		}
		if err != nil {
			return nil, err
		}
		first := len(events)
		for _, e := range filter.strip(d).Events {
			if parts := similar.Of(&e); !slices.Contains(parts[:], "") && e.Lemma != "say" && e.Form != "noun" && e.Form != "adjective" {
				events, labels, c.examples = append(events, parts), append(labels, e.Frame), append(c.examples, similar.Example{Event: parts})
				words[parts[0]], words[parts[1]], words[parts[2]], frames[e.Frame] = words[parts[0]]+1, words[parts[1]]+1, words[parts[2]]+1, frames[e.Frame]+1
				// People type a verb in any tense.
				if e.Text != "" && !strings.ContainsFunc(e.Text, unicode.IsSpace) && r.IntN(2) == 0 {
					c.examples[len(events)-1].Event[similar.Predicate] = e.Text
				}
			}
		}
		c.pair(events, first, r)
	}
	c.words, c.counts = words.atLeast(1), []float32{1}
	for i, w := range c.words {
		if i < decoderWords {
			c.counts = append(c.counts, float32(words[w]))
		} else {
			c.counts[0] += float32(words[w])
		}
	}
	c.words = c.words[:len(c.counts)-1]
	wordIDs, frameIDs := firstIDs(c.words, decoderWords), firstIDs(frames.atLeast(1), commonFrames-1)
	for i, e := range events {
		c.examples[i].Frame, c.examples[i].Words = frameIDs[labels[i]], [3]int{wordIDs[e[0]], wordIDs[e[1]], wordIDs[e[2]]}
	}
	return c, nil
}

// pair finds a partner for each event of one document. One that shares a word would teach only to match words.
func (c *tripleCorpus) pair(events []similar.Event, first int, r *rand.Rand) {
	for i := first; i < len(events); i++ {
		var partners []int
		for j := max(first, i-partnerReach); j < min(len(events), i+partnerReach+1); j++ {
			if !slices.ContainsFunc(events[j][:], func(w string) bool { return slices.Contains(events[i][:], w) }) {
				partners = append(partners, j)
			}
		}
		if len(partners) > 0 {
			c.pairs = append(c.pairs, [2]int{i, partners[r.IntN(len(partners))]})
		}
	}
}

// firstIDs numbers up to n labels from one.
func firstIDs(labels []string, n int) map[string]int {
	ids := map[string]int{}
	for i, label := range labels[:min(n, len(labels))] {
		ids[label] = i + 1
	}
	return ids
}
