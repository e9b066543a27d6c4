package stages

import (
	"ensue/mine"
	"ensue/schemas"
)

func init() {
	Register(Kind[struct{}, *schemas.Events, *schemas.Pairs]{
		Name: "mine",
		Doc:  "Lists a document's cause-effect pairs for the knowledge base.",
		Open: func(*Env, struct{}) (Stage[*schemas.Events, *schemas.Pairs], error) {
			return Each[*schemas.Events, *schemas.Pairs](mine.Pairs), nil
		},
	})
}
