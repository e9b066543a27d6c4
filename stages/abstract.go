package stages

import (
	"ensue/abstract"
	"ensue/internal/story"
	"ensue/schemas"
)

// AbstractKind names the stage that finds the events of an annotation.
const AbstractKind = "abstract"

func init() {
	Register(Kind[struct{}, *schemas.Annotation, *schemas.Events]{
		Name: AbstractKind,
		Doc:  "Turns an annotation into events, with who, where, when and how many, and their causal links.",
		Open: openAbstract,
	})
}

func openAbstract(env *Env, _ struct{}) (Stage[*schemas.Annotation, *schemas.Events], error) {
	r, err := abstract.Open(abstract.Options{Coder: env.Config().Coder, Glossary: env.Config().Glossary})
	if err != nil {
		return nil, err
	}
	return Each[*schemas.Annotation, *schemas.Events](func(a *schemas.Annotation) (*schemas.Events, error) {
		d, err := r.Events(a)
		if err != nil {
			return nil, err
		}
		// This stage runs in parallel, so it does all that it can of the work of the stage thread.
		return d, story.Stamp(d)
	}), nil
}
