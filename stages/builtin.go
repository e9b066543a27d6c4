package stages

import (
	"context"
	"log/slog"
	"sync/atomic"

	"ensue/abstract"
	"ensue/infer"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

// PreprocessOptions are those of the kind preprocess.
type PreprocessOptions struct {
	Model string `yaml:"model" doc:"A file from ensue train annotator. Empty is the bundled model."`
}

// InferOptions are those of the kind infer.
type InferOptions struct {
	Model      string `yaml:"model" doc:"knowsemlm, shem, a file from ensue train, or two of those with a comma between. Empty is the promoted models, which at first are the bundled pair."`
	Top        int    `yaml:"top" min:"1" doc:"How many next events, and how many missing ones, to list."`
	All        bool   `yaml:"all" doc:"List events that the text already has, and those as common as \"say\"."`
	NamePeople bool   `yaml:"name_people" doc:"Allow a person's name in a predicted crime, arrest or death."`
}

// A modelStage runs a model on a device.
type modelStage[In, Out schemas.Record] struct {
	model   func() string
	device  string
	process func([]In) ([]Out, error)
}

func (s modelStage[In, Out]) Process(_ context.Context, in []In) ([]Out, error) { return s.process(in) }
func (s modelStage[In, Out]) Name() string                                      { return s.model() }
func (s modelStage[In, Out]) workers() int                                      { return device.Callers(s.device) }

func init() {
	type (
		document   = *schemas.Document
		annotation = *schemas.Annotation
		events     = *schemas.Events
		pairs      = *schemas.Pairs
		prediction = *schemas.Prediction
	)
	Register(Kind[PreprocessOptions, document, annotation]{
		Name: "preprocess", Doc: "Finds the syntax, names, roles, frames, coreference and connectives of a text.",
		Open: func(env *Env, o PreprocessOptions) (Stage[document, annotation], error) {
			a, err := preprocess.OpenOn(env.device, o.Model)
			if err != nil {
				return nil, err
			}
			return modelStage[document, annotation]{a.Name, env.device, a.AnnotateAll}, nil
		},
	})
	Register(Kind[struct{}, annotation, events]{
		Name: "abstract", Doc: "Turns an annotation into events, and the causal links between them.",
		Open: func(*Env, struct{}) (Stage[annotation, events], error) {
			return Each[annotation, events](abstract.Events), nil
		},
	})
	Register(Kind[struct{}, events, pairs]{
		Name: "mine", Doc: "Lists a document's cause-effect pairs for the knowledge base.",
		Open: func(*Env, struct{}) (Stage[events, pairs], error) { return Each[events, pairs](mine.Pairs), nil },
	})
	Register(Kind[InferOptions, events, prediction]{
		Name: "infer", Doc: "Predicts the next events and the missing ones.", Defaults: InferOptions{Top: 10},
		Open: func(env *Env, o InferOptions) (Stage[events, prediction], error) {
			// A batch keeps the models that it began with, so a swap drops nothing.
			var current atomic.Pointer[infer.Predictor]
			swap := func(paths []string) error {
				p, err := infer.OpenOn(env.device, paths...)
				if err == nil && current.Swap(p) != nil {
					slog.Info("now using another model", "model", p.Name())
				}
				return err
			}
			var err error
			if o.Model == "" {
				err = env.promoted(swap)
			} else {
				err = swap([]string{o.Model})
			}
			if err != nil {
				return nil, err
			}
			k, err := env.Knowledge()
			return modelStage[events, prediction]{func() string { return current.Load().Name() }, env.device, func(docs []events) ([]prediction, error) {
				return current.Load().PredictAll(docs, k, infer.Options{Top: o.Top, All: o.All, NamePeople: o.NamePeople})
			}}, err
		},
	})
}
