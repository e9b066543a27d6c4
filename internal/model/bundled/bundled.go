// Package bundled holds the trained models that the binary ships. A build with
// the tag nomodels is smaller, and reads them from a folder.
package bundled

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"ensue/internal/model/bundle"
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
