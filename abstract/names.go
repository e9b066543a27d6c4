package abstract

import (
	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/kinds"
)

// Names has the kinds, the places and the actors that events are told in. The caller must not change them.
type Names struct {
	Kinds  []kinds.Kind
	Places *gazetteer.Gazetteer
	Actors *actors.Table
}

// OpenNames returns the names that a reader with a glossary would have. It is much quicker than Open,
// because it loads no network. The glossary may be "".
func OpenNames(glossary string) (*Names, error) {
	r := new(Reader)
	if err := r.openNames(glossary); err != nil {
		return nil, err
	}
	return &Names{Kinds: r.kinds, Places: r.places, Actors: r.actors}, nil
}
