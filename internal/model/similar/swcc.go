package similar

import (
	"math"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// These settings are SWCC's (Gao and others, 2022).
const (
	swccTemperature = 0.3
	clusterWeight   = 0.1
	clusterCount    = 10
)

// viewDropout is the dropout that makes two views of one event differ.
const viewDropout = 0.1

// swccLosses returns the losses of SWCC. Events has what the encoder reads of each example for the contrast.
func (l *Learner) swccLosses(g *nn.Graph, examples []Example, events []Event, weight float32) (losses []nn.Value) {
	if l.Contrast {
		losses = l.viewLosses(g, l.encode(g, events), weight)
	}
	if l.Language {
		// Only one event of each pair is masked, so it has twice the weight.
		losses = append(losses, l.maskLoss(g, examples[:len(examples)/2], 2*weight))
	}
	return losses
}

// maskLoss hides one part of each event, and returns the loss of guessing that part's word.
func (l *Learner) maskLoss(g *nn.Graph, examples []Example, weight float32) nn.Value {
	var events []Event
	var rows, hiddenWords []int
	for i, e := range examples {
		part := g.Rand().IntN(eventParts)
		masked := e.Event
		masked[part] = placeholder
		events = append(events, masked)
		rows = append(rows, i*eventParts+part)
		hiddenWords = append(hiddenWords, e.Words[part])
	}
	parts := l.encode(g, events)
	hiddenParts := nn.Pool(g, nn.Stack(g, parts[:]), nn.Rows(rows))
	return l.wordLoss(g, l.start.Apply(g, hiddenParts), hiddenWords, weight)
}

// viewLosses takes two views of each event, under different dropout. It pulls an event toward its
// other view and toward its partner, and has each view predict the cluster of the other view.
func (l *Learner) viewLosses(g *nn.Graph, parts [eventParts]nn.Value, weight float32) []nn.Value {
	first, firstClusters := l.view(g, parts)
	second, secondClusters := l.view(g, parts)
	return []nn.Value{
		contrastLoss(g, first, second, 0, swccTemperature, weight/2),
		contrastLoss(g, first, second, first.Rows/2, swccTemperature, weight),
		nn.Match(g, firstClusters, balance(secondClusters.Matrix), clusterWeight*weight),
		nn.Match(g, secondClusters, balance(firstClusters.Matrix), clusterWeight*weight),
	}
}

// view returns the vectors of some events under fresh dropout, and the score of each vector for each cluster.
func (l *Learner) view(g *nn.Graph, parts [eventParts]nn.Value) (vectors, clusters nn.Value) {
	for i := range parts {
		parts[i] = nn.Dropout(g, parts[i], viewDropout)
	}
	vectors, _ = l.head(g, parts)

	var all [clusterCount]int
	for i := range all {
		all[i] = i
	}
	prototypes := nn.Embed(g, l.prototypes, nn.Rows(all[:]))
	return vectors, nn.Cosines(g, vectors, prototypes, 1/swccTemperature)
}

// balance gives each row a distribution over clusters, so that the clusters are
// of about equal size. It uses Sinkhorn's method.
func balance(scores nn.Matrix) nn.Matrix {
	const (
		rounds    = 3
		sharpness = 6
	)
	shares := kernel.New(scores.Rows, scores.Cols)
	for at, score := range scores.Data {
		shares.Data[at] = float32(math.Exp(sharpness * float64(score)))
	}
	for range rounds {
		sizes := make([]float32, shares.Cols)
		addMeanRow(sizes, shares)
		for i := range shares.Rows {
			row := shares.Row(i)
			f32.Div(row, row, sizes)
			f32.Scale(row, row, 1/f32.Sum(row))
		}
	}
	return shares
}
