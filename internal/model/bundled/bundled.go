// Package bundled holds the trained models that the binary ships. A build with
// the tag nomodels is smaller, and reads them from a folder.
package bundled

import (
	"fmt"
	"os"

	"ensue/internal/model/bundle"
)

// Kinds lists the bundled models, in the order of the flow.
var Kinds = []string{"annotator", "knowledge", "knowsemlm"}

// Open reads the model at path, or the bundled one of a kind if path is empty,
// is the name of that kind, or is that model's own name.
func Open[M any](kind, path string, open func(*bundle.Bundle) (M, error)) (m M, err error) {
	file, err := File(kind)
	if path != "" && path != kind && path != bundle.Name(kind, file) {
		if file, err = os.ReadFile(path); err != nil {
			err = fmt.Errorf("%w; name a file that ensue train wrote, or %q for the bundled model", err, kind)
		}
	}
	if err != nil {
		return m, err
	}
	b, err := bundle.Decode(file)
	if err == nil {
		m, err = open(b)
	}
	if err != nil {
		return m, fmt.Errorf("open the %s model %s: %w", kind, path, err)
	}
	return m, nil
}
