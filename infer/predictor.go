package infer

import (
	"ensue/internal/lang/phrase"
	"ensue/internal/model"
	_ "ensue/internal/model/builtin" // Registers the kinds of model.
	"ensue/internal/nn/device"
)

// A Predictor is safe for concurrent use. On the processor each call runs on
// one core, and on a GPU the calls that overlap are batched together.
type Predictor struct {
	name    string
	runner  model.Runner
	phrases phrase.Book
}

// Open loads models to run on the processor. No name at all stands for the bundled models. A kind or a file is one
// model alone, and several of those with commas between them work together.
func Open(names string) (*Predictor, error) { return OpenOn(device.CPU, names) }

// OpenOn is like Open, but runs on "cpu", "cuda", or "auto", which is a GPU if one works.
// Models that work together may also be named in separate arguments.
func OpenOn(where string, names ...string) (*Predictor, error) {
	models, err := openModels(names)
	if err != nil {
		return nil, err
	}
	runner, err := models.Start(where)
	if err != nil {
		return nil, err
	}
	return &Predictor{name: models.Name(), runner: runner, phrases: models.Ranker().Info().Phrases}, nil
}

func openModels(names []string) (model.Set, error) {
	if len(names) == 1 {
		return model.Open(names[0])
	}
	return model.OpenEach(names)
}

// Name returns the name of the models, as their predictions give it.
func (p *Predictor) Name() string { return p.name }

// Kinds lists the kinds of model that predict events by default, the ranker first. Each has a bundled model, and a
// pipeline has one model of each kind in use.
func Kinds() []string { return model.BundledKinds() }

// CheckModel reports why the file at path cannot serve as a pipeline's model of one of Kinds.
func CheckModel(path string) error {
	_, err := model.OpenEach([]string{path}, Kinds()...)
	return err
}
