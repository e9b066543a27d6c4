// Package atlas opens the bundle of the kind gazetteer: the table of places that tools/gazetteer makes.
package atlas

import (
	"fmt"
	"sync"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
)

// Kind is the kind of the bundle that holds a gazetteer.Table.
const Kind = "gazetteer"

// Bundled returns a gazetteer with the places that the binary ships. All callers share one table,
// but what a caller adds to its gazetteer is its own.
func Bundled() (*gazetteer.Gazetteer, error) {
	table, err := bundledTable()
	if err != nil {
		return nil, err
	}
	return gazetteer.New(table), nil
}

var bundledTable = sync.OnceValues(func() (*gazetteer.Table, error) {
	file, err := bundled.File(Kind)
	if err != nil {
		return nil, err
	}
	table := new(gazetteer.Table)
	if err := bundle.DecodeMeta(file, table); err != nil {
		return nil, fmt.Errorf("open the gazetteer: %w; write it again with tools/gazetteer", err)
	}
	return table, table.Prepare()
})
