package stages

import (
	"context"

	"ensue/internal/nn/device"
	"ensue/preprocess"
	"ensue/schemas"
)

// PreprocessKind names the stage that annotates a text.
const PreprocessKind = "preprocess"

// PreprocessOptions are the options of the kind preprocess.
type PreprocessOptions struct {
	Model string `yaml:"model" doc:"A file from ensue train annotator. Empty is the bundled model."`
}

func init() {
	Register(Kind[PreprocessOptions, *schemas.Document, *schemas.Annotation]{
		Name: PreprocessKind,
		Doc:  "Finds the syntax, names, roles, frames, coreference and connectives of a text.",
		Open: openPreprocess,
	})
}

type preprocessStage struct {
	annotator *preprocess.Annotator
	device    string
}

func openPreprocess(env *Env, o PreprocessOptions) (Stage[*schemas.Document, *schemas.Annotation], error) {
	annotator, err := preprocess.OpenOn(env.Config().Device, o.Model)
	if err != nil {
		return nil, err
	}
	return preprocessStage{annotator: annotator, device: env.Config().Device}, nil
}

func (s preprocessStage) Process(_ context.Context, in []*schemas.Document) ([]*schemas.Annotation, error) {
	return s.annotator.AnnotateAll(in)
}

func (s preprocessStage) Name() string { return s.annotator.Name() }

func (s preprocessStage) Workers() int { return device.Callers(s.device) }
