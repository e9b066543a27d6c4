package abstract

import (
	"slices"
	"sync"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/kinds"
	"ensue/internal/model/atlas"
	"ensue/internal/model/bundled"
	"ensue/internal/model/coder"
	"ensue/internal/model/dictionary"
	"ensue/internal/model/whoswho"
)

// Options say what a Reader reads with. The zero value has only what is bundled.
type Options struct {
	// Coder names a file from "ensue train coder".
	Coder string
	// Glossary names a file of the user's own kinds, actors and places.
	Glossary string
}

// A Reader turns annotations into events. It is safe for concurrent use.
type Reader struct {
	coder   *coder.Model
	places  *gazetteer.Gazetteer
	actors  *actors.Table
	english *dictionary.Dictionary
	// kinds has the bundled kinds and then the user's. The user's are in ownKinds too, in the form that is matched.
	kinds    []kinds.Kind
	ownKinds []ownKind
}

// Open returns a reader.
func Open(o Options) (*Reader, error) {
	r := new(Reader)
	var err error
	r.coder, err = openCoder(o.Coder)
	if err != nil {
		return nil, err
	}
	r.english, err = dictionary.Bundled()
	if err != nil {
		return nil, err
	}
	if err := r.openNames(o.Glossary); err != nil {
		return nil, err
	}
	return r, nil
}

// openNames gives the reader the bundled kinds, places and actors, and those of a glossary if one is named.
func (r *Reader) openNames(glossary string) (err error) {
	r.kinds = slices.Clone(kinds.Bundled())
	r.places, err = atlas.Bundled()
	if err != nil {
		return err
	}
	r.actors, err = whoswho.Bundled(r.places)
	if err != nil || glossary == "" {
		return err
	}
	return r.addGlossary(glossary)
}

func openCoder(path string) (*coder.Model, error) {
	if path == "" {
		return bundledCoder()
	}
	return bundled.Open(coder.Kind, path, coder.Open)
}

var bundledCoder = sync.OnceValues(func() (*coder.Model, error) { return bundled.Open(coder.Kind, "", coder.Open) })

// Kinds returns the kinds of news that the reader tells apart. The caller must not change them.
func (r *Reader) Kinds() []kinds.Kind { return r.kinds }

// Name is the name of the reader's coder.
func (r *Reader) Name() string { return r.coder.Name }
