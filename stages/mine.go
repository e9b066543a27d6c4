package stages

import (
	"ensue/internal/config"
	"ensue/mine"
	"ensue/schemas"
)

func init() {
	Register(Kind[struct{}, *schemas.Events, *schemas.Pairs]{
		Name: "mine",
		Doc:  "Lists a document's cause-effect pairs for the knowledge base.",
		Open: func(*Env, struct{}) (Stage[*schemas.Events, *schemas.Pairs], error) {
			return mineStage{mine.Pairs}, nil
		},
	})
}

// mineStage has its process keep the index of the events, since it reads them all and has little else to do.
type mineStage struct {
	Each[*schemas.Events, *schemas.Pairs]
}

// View implements Viewed.
func (mineStage) View() string { return config.SimilarKind }
