package train

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/kinds"
	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/model/coder"
	"ensue/internal/nn"
)

// CoderOptions say how to train a coder.
type CoderOptions struct {
	Options
	// Labels names files of labelled passages, and Corpus names the files of the documents that they are in.
	Labels, Corpus []string
	// Factuality names a file of UDS-IH2. It may be empty.
	Factuality string
	// Annotator names the annotator that reads the passages, and lends its vectors of words.
	Annotator string
	Epochs    float64
}

// Coder trains the network that gives events their kinds, modalities and parts, and returns the bundle.
func Coder(ctx context.Context, o CoderOptions) ([]byte, error) {
	reader, err := bundled.Open(annotator.Kind, o.Annotator, annotator.Open)
	if err != nil {
		return nil, err
	}
	examples, err := coderExamples(ctx, reader, o)
	if err != nil {
		return nil, err
	}
	const shardLessons, judgedPasses, leastLessons = 32, 3, 7
	o.Rate = cmp.Or(o.Rate, 2e-3)
	o.Licence = cmp.Or(o.Licence, "CC BY-SA 4.0")
	v := coder.Vocabulary{Kinds: kindsOf(examples), Cues: cuesOf(examples), Words: wordsOf(reader, examples)}
	vectors, err := fitWidth(encoderVectors(reader.Reader, v.Words), coder.WordWidth)
	if err != nil {
		return nil, err
	}
	// The features are not known until the lessons are made, and a model with none can make them.
	untaught := coder.New(v)
	lessons := make([]coder.Lesson, len(examples))
	for i, e := range examples {
		lessons[i] = untaught.Teach(e)
	}
	v.ListFeatures(lessons, leastLessons)
	// The judged sentences are few and short beside the news, and they alone tell of events of every sort.
	for i, e := range examples {
		if !e.Coded {
			lessons = append(lessons, slices.Repeat(lessons[i:i+1], judgedPasses-1)...)
		}
	}
	m := coder.New(v)
	m.Init(vectors, o.Seed)

	shards := slices.Collect(slices.Chunk(shuffledPasses(lessons, o.Epochs, o.random()), shardLessons))
	losses := func(g *nn.Graph, step, shard int) []nn.Value { return m.Losses(g, shards[step*nn.Shards+shard]) }
	if err := fit(ctx, o.Options, &m.Params, len(shards)/nn.Shards, losses); err != nil {
		return nil, err
	}
	credits := []string{"word vectors from " + reader.Name}
	return o.encode(coder.Kind, credits, m.Vocabulary, m.Params.Quantize())
}

// shuffledPasses returns some passes over a list, each in an order of its own.
func shuffledPasses[T any](list []T, passes float64, r *rand.Rand) []T {
	length := int(passes * float64(len(list)))
	var all []T
	for len(all) < length {
		for _, i := range r.Perm(len(list)) {
			all = append(all, list[i])
		}
	}
	return all[:max(0, length)]
}

// kindsOf returns the kinds that the labels have, after the empty kind.
func kindsOf(examples []coder.Example) []string {
	seen := counts{"": 1}
	for _, e := range examples {
		for _, l := range e.Labels {
			seen[l.Kind]++
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// cuesOf returns the kinds that each lemma is known to tell of, the commonest first. A lemma is known from the list
// of kinds, or from several labels. A single label would be a cue only in its own example, and so a perfect one.
func cuesOf(examples []coder.Example) map[string][]string {
	const leastLabels = 4
	seen := map[string]counts{}
	add := func(lemma, kind string, times int) {
		if seen[lemma] == nil {
			seen[lemma] = counts{}
		}
		seen[lemma][kind] += times
	}
	for _, k := range kinds.Bundled() {
		for _, word := range k.Words {
			add(word, k.Name, leastLabels)
		}
	}
	for _, e := range examples {
		for _, l := range e.Labels {
			if l.Kind != "" {
				add(strings.ToLower(e.Words[l.Word].Lemma), l.Kind, 1)
			}
		}
	}
	cues := map[string][]string{}
	for lemma, times := range seen {
		if list := times.atLeast(leastLabels); len(list) > 0 {
			slices.SortStableFunc(list, func(a, b string) int { return times[b] - times[a] })
			cues[lemma] = list
		}
	}
	return cues
}

// wordsOf returns the words that get a vector: the whole words among an annotator's commonest pieces,
// and the common words of some examples.
func wordsOf(reader *annotator.Model, examples []coder.Example) []string {
	const commonPieces, leastUses = 20_000, 2
	seen := counts{}
	for _, piece := range reader.Pieces[:min(commonPieces, len(reader.Pieces))] {
		if !strings.ContainsFunc(piece, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }) {
			seen[piece] = leastUses
		}
	}
	for _, e := range examples {
		for _, w := range e.Words {
			if class := w.Tags[parse.UPOS]; class == "NOUN" || class == "VERB" || class == "ADJ" {
				seen[strings.ToLower(w.Lemma)]++
			}
		}
	}
	return seen.atLeast(leastUses)
}
