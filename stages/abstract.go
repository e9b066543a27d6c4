package stages

import (
	"ensue/abstract"
	"ensue/schemas"
)

func init() {
	Register(Kind[struct{}, *schemas.Annotation, *schemas.Events]{
		Name: "abstract",
		Doc:  "Turns an annotation into events, and the causal links between them.",
		Open: func(*Env, struct{}) (Stage[*schemas.Annotation, *schemas.Events], error) {
			return Each[*schemas.Annotation, *schemas.Events](abstract.Events), nil
		},
	})
}
