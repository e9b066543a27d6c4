// Package bundled holds the trained models that the binary ships. A build with
// the tag nomodels is smaller, and reads them from a folder.
package bundled

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"

	"ensue/internal/model/bundle"
	"ensue/internal/model/counting"
)

// Kinds lists the bundled models, in the order of the flow.
var Kinds = []string{"annotator", "knowledge", "knowsemlm", "shem", "similarity"}

// Read returns the bundle at path, or the bundled one of some kinds if path is
// the name of that kind, or is that model's own name.
func Read(path string, kinds ...string) (*bundle.Bundle, error) {
	for _, kind := range kinds {
		if file, err := File(kind); path == kind && err != nil {
			return nil, err
		} else if path == kind || strings.HasPrefix(path, kind) && path == bundle.Name(kind, file) {
			return bundle.Decode(file)
		}
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; name a file that ensue train wrote, or %s for a bundled model", err, strings.Join(kinds, " or "))
	}
	b, err := bundle.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("open the model %s: %w", path, err)
	}
	return b, nil
}

// Open is like Read for one kind of model. An empty path is the bundled one.
func Open[M any](kind, path string, open func(*bundle.Bundle) (M, error)) (m M, err error) {
	b, err := Read(cmp.Or(path, kind), kind)
	if err != nil {
		return m, err
	}
	if m, err = open(b); err != nil {
		return m, fmt.Errorf("open the %s model %s: %w", kind, path, err)
	}
	return m, nil
}

// Frequencies are those of the corpus that the bundled KnowSemLM learnt from.
type Frequencies struct {
	// Words has its lemmas, commonest first.
	Words  []string       `msgpack:"words"`
	Counts counting.Table `msgpack:"counts"`
}

// Vocabulary returns them without loading the network.
var Vocabulary = sync.OnceValues(func() (Frequencies, error) {
	return Open("knowsemlm", "", func(b *bundle.Bundle) (f Frequencies, err error) {
		err = b.Open(b.Kind, &f)
		return f, err
	})
})
