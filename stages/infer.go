package stages

import (
	"context"
	"log/slog"
	"sync/atomic"

	"ensue/infer"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/schemas"
)

// InferKind names the stage that predicts.
const InferKind = "infer"

// InferOptions are the options of the kind infer.
type InferOptions struct {
	Model      string `yaml:"model" doc:"A kind of model that ensue models lists, a file from ensue train, or two of those with a comma between. Empty is the promoted models, which at first are the bundled pair."`
	Top        int    `yaml:"top" min:"1" doc:"How many next events, and how many missing ones, to list."`
	All        bool   `yaml:"all" doc:"List events that the text already has, and those as common as \"say\"."`
	NamePeople bool   `yaml:"name_people" doc:"Allow a person's name in a predicted crime, arrest or death."`
}

func init() {
	Register(Kind[InferOptions, *schemas.Events, *schemas.Prediction]{
		Name:     InferKind,
		Doc:      "Predicts the next events and the missing ones.",
		Defaults: InferOptions{Top: infer.DefaultTop},
		Open:     openInfer,
	})
}

type inferStage struct {
	// predictor is replaced when a model is promoted. A batch keeps the predictor
	// that it began with, so a swap drops nothing.
	predictor atomic.Pointer[infer.Predictor]
	knowledge *mine.Knowledge
	options   infer.Options
	device    string
}

func openInfer(env *Env, o InferOptions) (Stage[*schemas.Events, *schemas.Prediction], error) {
	s := &inferStage{
		options: infer.Options{Top: o.Top, All: o.All, NamePeople: o.NamePeople},
		device:  env.Config().Device,
	}
	var err error
	if o.Model == "" {
		err = env.WatchModels(s.swap)
	} else {
		err = s.swap([]string{o.Model})
	}
	if err != nil {
		return nil, err
	}
	s.knowledge, err = env.Knowledge()
	return s, err
}

func (s *inferStage) swap(paths []string) error {
	next, err := infer.OpenOn(s.device, paths...)
	if err != nil {
		return err
	}
	if s.predictor.Swap(next) != nil {
		slog.Info("now using another model", "model", next.Name())
	}
	return nil
}

func (s *inferStage) Process(_ context.Context, in []*schemas.Events) ([]*schemas.Prediction, error) {
	return s.predictor.Load().PredictAll(in, s.knowledge, s.options)
}

func (s *inferStage) Name() string { return s.predictor.Load().Name() }

func (s *inferStage) Workers() int { return device.Callers(s.device) }
