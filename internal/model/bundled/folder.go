//go:build nomodels

package bundled

import (
	"fmt"
	"os"
	"path/filepath"
)

// File returns the file of the model of one of Kinds, from the folder that ENSUE_MODELS names.
func File(kind string) ([]byte, error) {
	file, err := os.ReadFile(filepath.Join(os.Getenv("ENSUE_MODELS"), kind+".model"))
	if err != nil {
		const cure = "this build has no models, so set ENSUE_MODELS to a copy of internal/model/bundled"
		return nil, fmt.Errorf("%w; %s", err, cure)
	}
	return file, nil
}
