//go:build !nomodels

package bundled

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryFileIsBundledUnderItsKind(t *testing.T) {
	paths, err := filepath.Glob("*.model")
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) != len(Kinds) {
		t.Errorf("the folder has %v, and the kinds are %v", paths, Kinds)
	}
	for _, path := range paths {
		kind := strings.TrimSuffix(path, ".model")
		if !slices.Contains(Kinds, kind) {
			t.Errorf("add %s to Kinds and to embedded.go", kind)
			continue
		}
		b, err := Read(kind, kind)
		if err != nil {
			t.Fatal(err)
		}
		if b.Kind != kind {
			t.Errorf("%s has a model of the kind %s", path, b.Kind)
		}
		if b.Card.Licence == "" || len(b.Card.Data) == 0 {
			t.Errorf("the card of %s lacks its licence or its credits", path)
		}
	}
}
