package stages

import (
	"context"

	"ensue/abstract"
	"ensue/infer"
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
	Model      string `yaml:"model" doc:"A file from ensue train knowsemlm. Empty is the bundled model."`
	Top        int    `yaml:"top" min:"1" doc:"How many next events, and how many missing ones, to list."`
	All        bool   `yaml:"all" doc:"List events that the text already has, and those as common as \"say\"."`
	NamePeople bool   `yaml:"name_people" doc:"Allow a person's name in a predicted crime, arrest or death."`
}

type annotatorStage struct{ *preprocess.Annotator }

func (s annotatorStage) Process(_ context.Context, docs []*schemas.Document) ([]*schemas.Annotation, error) {
	return s.AnnotateAll(docs)
}

// named is a stage whose results depend on a model.
type named[In, Out schemas.Record] struct {
	Each[In, Out]
	name string
}

func (n named[In, Out]) Name() string { return n.name }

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
		Open: func(_ *Env, o PreprocessOptions) (Stage[document, annotation], error) {
			a, err := preprocess.Open(o.Model)
			if err != nil {
				return nil, err
			}
			return annotatorStage{a}, nil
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
			p, err := infer.Open(o.Model)
			if err != nil {
				return nil, err
			}
			k, err := env.Knowledge()
			return named[events, prediction]{func(d events) (prediction, error) {
				return p.Predict(d, k, infer.Options{Top: o.Top, All: o.All, NamePeople: o.NamePeople})
			}, p.Name()}, err
		},
	})
}
