package eval

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"ensue/internal/story"
	"ensue/schemas"
)

// Threads scores the stories that some documents are put in, in their order, against the true ones.
// The baselines are one pass of TF-IDF, and a story for each document.
func Threads(docs []*schemas.Events, gold []string, o story.Options) (figures []Figure, err error) {
	index, err := story.NewIndex(o)
	if err != nil {
		return nil, err
	}
	var stories, alone []string
	for _, d := range docs {
		stories, alone = append(stories, index.Assign(d)), append(alone, d.ID)
	}
	return slices.Concat(bCubed(Model, stories, gold), bCubed("tfidf", onePass(docs), gold), bCubed("alone", alone, gold)), nil
}

// bCubed is the measure of Bagga and Baldwin (1998).
func bCubed(system string, found, gold []string) []Figure {
	both, inFound, inGold := map[[2]string]float64{}, map[string]float64{}, map[string]float64{}
	for i := range gold {
		both[[2]string{found[i], gold[i]}]++
		inFound[found[i]]++
		inGold[gold[i]]++
	}
	var precision, recall float64
	for i := range gold {
		share := both[[2]string{found[i], gold[i]}] / float64(len(gold))
		precision, recall = precision+share/inFound[found[i]], recall+share/inGold[gold[i]]
	}
	return []Figure{{system, "f1", 2 * precision * recall / (precision + recall), nil}, {system, "precision", precision, nil}, {system, "recall", recall, nil}}
}

// onePass puts each document with the nearest centroid of lemmas. Unlike the stage, it knows their counts in all the documents from the start.
func onePass(docs []*schemas.Events) (stories []string) {
	// This is the best on topics 1 to 20 of ECB+.
	const threshold = 0.22
	vectors, having := make([]map[string]float64, len(docs)), map[string]float64{}
	for i, d := range docs {
		vectors[i] = map[string]float64{}
		for _, s := range d.Sentences {
			for _, word := range s.Words {
				if vectors[i][word]++; vectors[i][word] == 1 {
					having[word]++
				}
			}
		}
	}
	var centroids []map[string]float64
	var squares []float64
	for _, v := range vectors {
		words, square := slices.Sorted(maps.Keys(v)), 1e-9
		for _, word := range words {
			v[word] = (1 + math.Log(v[word])) * (1 + math.Log(float64(len(docs))/having[word]))
			square += v[word] * v[word]
		}
		chosen, best, norm := len(centroids), threshold, math.Sqrt(square)
		for i, c := range centroids {
			dot := 0.0
			for _, word := range words {
				dot += v[word] * c[word]
			}
			if cosine := dot / norm / math.Sqrt(squares[i]); cosine > best {
				chosen, best = i, cosine
			}
		}
		if chosen == len(centroids) {
			centroids, squares = append(centroids, map[string]float64{}), append(squares, 0)
		}
		for _, word := range words {
			old, added := centroids[chosen][word], v[word]/norm
			centroids[chosen][word], squares[chosen] = old+added, squares[chosen]+added*(2*old+added)
		}
		stories = append(stories, strconv.Itoa(chosen))
	}
	return stories
}
