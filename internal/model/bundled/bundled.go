// Package bundled holds the trained models that the binary ships. The model of each kind is the
// file KIND.model in this folder. A build with the tag nomodels is smaller, and reads those files
// from a folder when it runs.
package bundled

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"ensue/internal/model/bundle"
)

// Kinds lists the kinds of the bundled models, in the order in which they are shown.
var Kinds = []string{
	"annotator", "coder", "knowledge", "knowsemlm", "shem", "similarity", "lexicon", "gazetteer", "dictionary",
	"actors", "likeness", "forecast",
}

// Read returns the bundle in the file at a path. If the path is one of the given kinds, or is the
// name of the bundled model of one of them, it returns that bundled model.
func Read(path string, kinds ...string) (*bundle.Bundle, error) {
	for _, kind := range kinds {
		if !strings.HasPrefix(path, kind) {
			continue
		}
		file, err := File(kind)
		if path == kind && err != nil {
			return nil, err
		}
		if path == kind || path == bundle.Name(kind, file) {
			return bundle.Decode(file)
		}
	}
	file, err := os.ReadFile(path)
	if err != nil {
		choices := strings.Join(kinds, " or ")
		return nil, fmt.Errorf("%w; name a file that ensue train wrote, or %s for a bundled model", err, choices)
	}
	b, err := bundle.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("open the model %s: %w", path, err)
	}
	return b, nil
}

// Open reads a bundle of one kind as Read does, and builds its model with open.
// An empty path stands for the bundled model.
func Open[M any](kind, path string, open func(*bundle.Bundle) (M, error)) (model M, err error) {
	b, err := Read(cmp.Or(path, kind), kind)
	if err != nil {
		return model, err
	}
	model, err = open(b)
	if err != nil {
		return model, fmt.Errorf("open the %s model %s: %w", kind, path, err)
	}
	return model, nil
}
