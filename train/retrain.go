package train

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ensue/infer"
	"ensue/internal/eval/trial"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/schemas"
)

// Progress is told of each step of a training, with the number of steps in all and the loss.
type Progress = func(step, steps int, loss float64)

// RetrainOptions say how to train a challenger to the KnowSemLM that a pipeline has in use.
type RetrainOptions struct {
	// Documents is the pipeline's news, oldest first.
	Documents []*schemas.Events
	// HoldOut is the share of the documents, the newest, that the trial is held on.
	HoldOut float64
	// InUse has the file of the model in use of each kind, in the order of infer.Kinds.
	InUse []string
	// Knowledge must have no rules from the documents that are held out.
	Knowledge *mine.Knowledge
	// Scratch starts from nothing, and not from the model in use.
	Scratch  bool
	Epochs   float64
	MinCount int
	// Progress may be nil.
	Progress Progress
}

const (
	leastRetrained = 20
	mostHeldOut    = 1000
	// fineTuningRate is low, so that a few documents do not wash out what the model knew.
	fineTuningRate = 1e-3
)

// Retrain returns the file of a new KnowSemLM, and its trial against the model in use.
func Retrain(ctx context.Context, o RetrainOptions) ([]byte, *schemas.Trial, error) {
	n := len(o.Documents)
	if n < leastRetrained {
		return nil, nil, fmt.Errorf(`the events topics have %d documents, and training needs %d at the very least; `+
			`add some with "ensue run" or "ensue replay"`, n, leastRetrained)
	}
	cut := n - min(max(int(o.HoldOut*float64(n)), 1), mostHeldOut)
	replaced := slices.Index(infer.Kinds(), knowsemlm.Kind)

	fit := KnowSemLMOptions{News: o.Documents[:cut], Knowledge: o.Knowledge, MinCount: o.MinCount, Epochs: o.Epochs}
	fit.Options = Options{Seed: 1, Command: "ensue train", Progress: o.Progress}
	fit.Credits = []string{fmt.Sprintf("%d documents of the pipeline's own", cut)}
	if !o.Scratch {
		fit.Init = o.InUse[replaced]
		fit.Rate = fineTuningRate
	}
	file, err := KnowSemLM(ctx, fit)
	if err != nil {
		return nil, nil, err
	}

	challenger, err := openInPlaceOf(o.InUse, replaced, file)
	if err != nil {
		return nil, nil, err
	}
	rival, err := infer.OpenOn(device.CPU, o.InUse...)
	if err != nil {
		return nil, nil, err
	}
	result, err := trial.Contest(ctx, challenger, rival, o.Knowledge, o.Documents[:cut], o.Documents[cut:])
	return file, result, err
}

// openInPlaceOf returns the predictor of some models, of which the one at an index is replaced by a file's content.
func openInPlaceOf(paths []string, index int, file []byte) (*infer.Predictor, error) {
	dir, err := os.MkdirTemp("", "ensue")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	paths = slices.Clone(paths)
	paths[index] = filepath.Join(dir, "challenger")
	if err := os.WriteFile(paths[index], file, 0o600); err != nil {
		return nil, err
	}
	return infer.OpenOn(device.CPU, paths...)
}
