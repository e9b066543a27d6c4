// Package train makes model bundles: the annotator from gold corpora, and
// KnowSemLM from events. Given a seed, a run is repeatable on one kind of processor.
package train

import (
	"maps"
	"slices"

	"ensue/internal/model/bundle"
	"ensue/internal/nn"
)

// Options are common to every trainer.
type Options struct {
	Seed uint64
	// Rate is the highest learning rate. Zero is the trainer's default.
	Rate float64
	// Checkpoint names a file that is written every few minutes and on
	// cancellation. A run with the same options and data resumes from it.
	Checkpoint string
	// Command, Licence and Credits go on the model's card.
	Command, Licence string
	Credits          []string
	// Score, if set, is given the finished bundle, and returns scores for its card.
	Score func(bundle []byte) (map[string]float64, error)
	// Progress, if set, is called after each step with the recent loss.
	Progress func(step, steps int, loss float64)
}

// encode returns a bundle with its card.
func (o Options) encode(kind string, credits []string, meta any, tensors []nn.Tensor) ([]byte, error) {
	card := bundle.Card{Licence: o.Licence, Data: append(credits, o.Credits...), Command: o.Command}
	file, err := bundle.Encode(kind, card, meta, tensors)
	if err != nil || o.Score == nil {
		return file, err
	}
	scores, err := o.Score(file)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(scores)) {
		card.Scores = append(card.Scores, bundle.Score{Name: name, Value: scores[name]})
	}
	return bundle.Encode(kind, card, meta, tensors)
}
