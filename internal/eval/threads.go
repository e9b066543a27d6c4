package eval

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/ingest/input"
	"ensue/internal/story"
	"ensue/schemas"
)

// ReadThreads reads a file of JSON Lines in which each document has its true story, and returns the documents and
// the labels of their stories. A label's topic is the number that it starts with, or zero. Only the documents whose
// topic keep accepts are returned.
func ReadThreads(name string, keep func(topic int) bool) (docs []*schemas.Document, gold []string, err error) {
	err = input.EachLine(name, func(n int, line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		var r struct {
			Title, Text, Published string
			Gold                   json.RawMessage `json:"gold_story"`
		}
		if err := json.Unmarshal([]byte(line), &r); err != nil || r.Gold == nil || r.Text == "" {
			return fmt.Errorf(`line %d is not a JSON object with "text" and "gold_story"`, n)
		}
		label := strings.Trim(string(r.Gold), `"`)
		topic := 0
		_, _ = fmt.Sscanf(label, "%d", &topic)
		if !keep(topic) {
			return nil
		}
		header := schemas.Header{ID: strconv.Itoa(n)}
		docs = append(docs, &schemas.Document{Header: header, Title: r.Title, Text: r.Text, Published: r.Published})
		gold = append(gold, label)
		return nil
	})
	return docs, gold, err
}

// Threads puts some documents in stories, in their order, and scores those stories against the true stories.
// The baselines are one pass of TF-IDF, and a story for each document.
func Threads(docs []*schemas.Events, gold []string, o story.Options) ([]Figure, error) {
	index, err := story.NewIndex(o)
	if err != nil {
		return nil, err
	}
	var stories, alone []string
	for _, d := range docs {
		stories = append(stories, index.Assign(d))
		alone = append(alone, d.ID)
	}
	return slices.Concat(
		bCubed(Model, stories, gold),
		bCubed("tfidf", onePass(docs), gold),
		bCubed("alone", alone, gold),
	), nil
}

// bCubed is the measure of Bagga and Baldwin (1998).
func bCubed(system string, found, gold []string) []Figure {
	type pair struct{ found, gold string }
	inBoth := map[pair]float64{}
	inFound := map[string]float64{}
	inGold := map[string]float64{}
	for i := range gold {
		inBoth[pair{found[i], gold[i]}]++
		inFound[found[i]]++
		inGold[gold[i]]++
	}
	var precision, recall float64
	for i := range gold {
		share := inBoth[pair{found[i], gold[i]}] / float64(len(gold))
		precision += share / inFound[found[i]]
		recall += share / inGold[gold[i]]
	}
	return []Figure{
		{System: system, Measure: "f1", Value: 2 * precision * recall / (precision + recall)},
		{System: system, Measure: "precision", Value: precision},
		{System: system, Measure: "recall", Value: recall},
	}
}

// onePass puts each document in the story whose centroid of lemmas is nearest. Unlike the stage, it knows from the
// start how many of all the documents have each lemma.
func onePass(docs []*schemas.Events) []string {
	// This threshold is the best on topics 1 to 20 of ECB+.
	const leastCosine = 0.22
	var stories []string
	var centroids []*centroid
	for _, v := range tfidfVectors(docs) {
		chosen := len(centroids)
		best := leastCosine
		for i, c := range centroids {
			if cosine := c.cosine(v); cosine > best {
				chosen = i
				best = cosine
			}
		}
		if chosen == len(centroids) {
			centroids = append(centroids, &centroid{weights: map[string]float64{}})
		}
		centroids[chosen].add(v)
		stories = append(stories, strconv.Itoa(chosen))
	}
	return stories
}

// A wordVector weighs the words of a document.
type wordVector struct {
	// words is sorted, so that sums over it always round alike.
	words   []string
	weights map[string]float64
	length  float64
}

func tfidfVectors(docs []*schemas.Events) []wordVector {
	counts := make([]map[string]float64, len(docs))
	documentsWith := map[string]float64{}
	for i, d := range docs {
		counts[i] = map[string]float64{}
		for _, s := range d.Sentences {
			for _, word := range s.Words {
				counts[i][word]++
			}
		}
		for word := range counts[i] {
			documentsWith[word]++
		}
	}
	vectors := make([]wordVector, len(docs))
	for i, count := range counts {
		v := wordVector{words: slices.Sorted(maps.Keys(count)), weights: map[string]float64{}}
		square := 1e-9
		for _, word := range v.words {
			weight := (1 + math.Log(count[word])) * (1 + math.Log(float64(len(docs))/documentsWith[word]))
			v.weights[word] = weight
			square += weight * weight
		}
		v.length = math.Sqrt(square)
		vectors[i] = v
	}
	return vectors
}

// A centroid sums the unit vectors of a story's documents.
type centroid struct {
	weights map[string]float64
	// square is the square of its length.
	square float64
}

func (c *centroid) cosine(v wordVector) float64 {
	dot := 0.0
	for _, word := range v.words {
		dot += v.weights[word] * c.weights[word]
	}
	return dot / v.length / math.Sqrt(c.square)
}

func (c *centroid) add(v wordVector) {
	for _, word := range v.words {
		old := c.weights[word]
		added := v.weights[word] / v.length
		c.weights[word] = old + added
		c.square += added * (2*old + added)
	}
}
