// Package train makes model bundles: the annotator from gold corpora, and from events the
// knowledge base, the models that predict events, and the vectors that compare events.
//
// Each trainer takes its options and returns the bytes of a bundle. Given a seed, a run is repeatable on one
// kind of processor, even if it is interrupted and resumed from a checkpoint. So the order of a run is fixed
// before its first step, and nothing that is learnt may depend on the order of a map or of goroutines.
package train

import (
	"maps"
	"math/rand/v2"
	"slices"

	"ensue/internal/model/bundle"
	"ensue/internal/nn"
)

// Options are common to every trainer.
type Options struct {
	// Seed fixes every random choice of the run.
	Seed uint64
	// Rate is the highest learning rate. Zero is the trainer's default.
	Rate float64
	// Checkpoint names a file that is written every few minutes and on
	// cancellation. A run with the same options and data resumes from it.
	Checkpoint string
	// Command, Licence and Credits go on the model's card.
	Command, Licence string
	Credits          []string
	// Score, if set, is given the finished bundle, and returns scores for the bundle's card.
	Score func(bundle []byte) (map[string]float64, error)
	// Progress, if set, is called after each step with the recent loss.
	Progress func(step, steps int, loss float64)
}

// random returns the source of the choices that are made before the first step, such as the order of the examples.
func (o Options) random() *rand.Rand { return rand.New(rand.NewPCG(o.Seed, 1)) }

// encode returns a bundle with its card. The trainer's own credits come before the user's.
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
