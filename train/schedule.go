package train

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/annotator"
)

const (
	// shardPieces is the size, in word pieces, of one shard of a step of the annotator.
	// Shards are filled evenly, since a step lasts as long as its largest shard.
	shardPieces = 480
	// openShards is how many of the latest shards an example may still be put in.
	openShards = 6
	// treesReady is the share of a run after which the model's own trees are good enough to train on.
	treesReady = 0.15
)

// A timedExample is an example of the annotator with its place in the run.
type timedExample struct {
	annotator.Example
	// at is the share of the run that comes before the example.
	at     float64
	pieces int
}

// A scheduler cuts documents into examples, and spreads them over a run.
type scheduler struct {
	model  *annotator.Model
	random *rand.Rand
	// lengths caches the number of word pieces in each sentence.
	lengths  map[*parse.Sentence]int
	examples []timedExample
}

// schedule returns the examples of each shard of the whole run.
func schedule(m *annotator.Model, corpora []corpus, epochs float64, r *rand.Rand) [][]annotator.Example {
	s := scheduler{model: m, random: r, lengths: map[*parse.Sentence]int{}}
	for _, c := range corpora {
		passes := c.share * epochs
		for pass := 0.0; pass < passes; pass++ {
			for _, doc := range c.docs {
				s.add(doc, pass, passes)
			}
		}
	}
	slices.SortStableFunc(s.examples, func(a, b timedExample) int { return cmp.Compare(a.at, b.at) })
	return packShards(s.examples)
}

// add schedules one pass over a document, out of a number of passes that may be a fraction.
func (s *scheduler) add(doc parse.Document, pass, passes float64) {
	// A corpus with no trees needs the model's own trees, so it starts late.
	earliest := 0.0
	if doc.Layers.NeedsTree() {
		earliest = treesReady
	}
	// The first example is of a random length, so that each pass cuts the document elsewhere.
	limit := shardPieces
	if doc.Layers&parse.Coreference != 0 {
		limit = 1 + s.random.IntN(shardPieces)
	}
	for start := 0; start < len(doc.Sentences); {
		end, pieces := s.cut(doc, start, limit)
		if at := (pass + s.random.Float64()) / passes; at < 1 && end > start {
			s.examples = append(s.examples, timedExample{
				Example: annotator.Example{
					Layers:    doc.Layers,
					Sentences: doc.Sentences[start:end],
					Before:    doc.Sentences[:start],
				},
				at:     earliest + (1-earliest)*at,
				pieces: pieces,
			})
		}
		start = max(end, start+1)
		limit = shardPieces
	}
}

// cut returns the end of the example that starts at a sentence, and the example's length in word pieces.
// Only coreference needs more than one sentence. The example is empty if its first sentence is too long to read.
func (s *scheduler) cut(doc parse.Document, start, limit int) (end, pieces int) {
	oneSentence := doc.Layers&(parse.Coreference|parse.Pronoun) == 0
	for end = start; end < len(doc.Sentences); end++ {
		sentence := doc.Sentences[end]
		length := s.length(sentence)
		full := end > start && (oneSentence || pieces+length > limit)
		if full || len(sentence.Words) > text.MaxSentence {
			break
		}
		pieces += length
	}
	return end, pieces
}

func (s *scheduler) length(sentence *parse.Sentence) int {
	if s.lengths[sentence] == 0 {
		s.lengths[sentence] = s.model.Length(sentence)
	}
	return s.lengths[sentence]
}

// packShards puts each example in the first open shard that has room for it, or else in a new shard.
func packShards(examples []timedExample) (shards [][]annotator.Example) {
	var sizes []int
	for _, e := range examples {
		i := max(0, len(shards)-openShards)
		for i < len(shards) && sizes[i]+e.pieces > shardPieces {
			i++
		}
		if i == len(shards) {
			shards = append(shards, nil)
			sizes = append(sizes, 0)
		}
		shards[i] = append(shards[i], e.Example)
		sizes[i] += e.pieces
	}
	return shards
}
