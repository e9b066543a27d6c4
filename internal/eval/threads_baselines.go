package eval

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"ensue/schemas"
)

// onePass puts each document in the story whose centroid of lemmas is nearest. Unlike the stage, it knows from the
// start how many of all the documents have each lemma.
func onePass(docs []*schemas.Events, leastCosine float64) []string {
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

// byCountry puts each document with the others whose first place is in the same country.
func byCountry(docs []*schemas.Events) []string {
	groups := make([]string, len(docs))
	for i, d := range docs {
		groups[i] = d.ID
		at := slices.IndexFunc(d.Places, func(p schemas.PlaceMention) bool { return p.Country != "" })
		if at >= 0 {
			groups[i] = d.Places[at].Country
		}
	}
	return groups
}
