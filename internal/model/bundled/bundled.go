// Package bundled holds the trained models that the binary ships.
package bundled

import (
	_ "embed"
	"fmt"
	"os"

	"ensue/internal/model/bundle"
)

var (
	//go:embed annotator.model
	annotator []byte
	//go:embed knowsemlm.model
	knowsemlm []byte
	//go:embed knowledge.model
	knowledge []byte
)

// Files returns the bundled models, in the order of the flow.
func Files() [][]byte { return [][]byte{annotator, knowledge, knowsemlm} }

// Open reads the model at path, or the bundled one of a kind if path is empty
// or is the name of that kind.
func Open[M any](kind, path string, open func(*bundle.Bundle) (M, error)) (m M, err error) {
	file := map[string][]byte{"annotator": annotator, "knowsemlm": knowsemlm, "knowledge": knowledge}[kind]
	if path != "" && path != kind && path != bundle.Name(kind, file) {
		if file, err = os.ReadFile(path); err != nil {
			return m, fmt.Errorf("%w; name a file that ensue train wrote, or %q for the bundled model", err, kind)
		}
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
