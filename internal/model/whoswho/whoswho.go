// Package whoswho opens the bundle of the kind actors: the list of actors that tools/actors makes.
package whoswho

import (
	"sync"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
)

// Kind is the kind of the bundle that holds a list of actors.Entry.
const Kind = "actors"

// Bundled returns a table with the actors that the binary ships, and the countries of a gazetteer.
// What a caller adds to its table is its own.
func Bundled(places *gazetteer.Gazetteer) (*actors.Table, error) {
	entries, err := bundledEntries()
	if err != nil {
		return nil, err
	}
	return actors.New(entries, places), nil
}

var bundledEntries = sync.OnceValues(func() ([]actors.Entry, error) { return bundled.Open(Kind, "", open) })

func open(b *bundle.Bundle) ([]actors.Entry, error) {
	var entries []actors.Entry
	err := b.Open(Kind, &entries)
	return entries, err
}
