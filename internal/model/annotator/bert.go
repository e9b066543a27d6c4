package annotator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ensue/internal/nn"
)

// ReadBERT returns the sizes, pieces and model.safetensors of the encoder in a folder. Zero layers is all.
func ReadBERT(dir string, layers int) (v Vocabulary, weights []byte, err error) {
	if v, weights, err = readBERT(dir, layers); err != nil {
		err = fmt.Errorf("read the encoder in %s: %w", dir, err)
	}
	return v, weights, err
}

func readBERT(dir string, layers int) (v Vocabulary, weights []byte, err error) {
	var files [3][]byte
	for i, name := range []string{"config.json", "vocab.txt", "model.safetensors"} {
		if files[i], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return v, nil, err
		}
	}
	if err := json.Unmarshal(files[0], &v.Encoder); err != nil {
		return v, nil, fmt.Errorf("config.json: %w", err)
	}
	if layers < 0 || layers > v.Encoder.Layers {
		return v, nil, fmt.Errorf("it has %d layers, so %d cannot be kept", v.Encoder.Layers, layers)
	}
	v.Encoder.Layers, v.Pieces = cmp.Or(layers, v.Encoder.Layers), strings.Fields(string(files[1]))
	if len(v.Pieces) != v.Encoder.Pieces {
		return v, nil, fmt.Errorf("vocab.txt has %d pieces, and config.json says %d", len(v.Pieces), v.Encoder.Pieces)
	}
	return v, files[2], nil
}

// OpenBERT returns the encoder in a folder, as it was pretrained.
func OpenBERT(dir string) (*Reader, error) {
	v, weights, err := ReadBERT(dir, 0)
	if err != nil {
		return nil, err
	}
	var ps nn.Params
	r, err := NewReader(&ps, v.Encoder, v.Pieces)
	if err != nil {
		return nil, err
	}
	ps.Init(0)
	return r, r.LoadBERT(weights)
}
