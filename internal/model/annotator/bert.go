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

// ReadBERT returns the sizes, pieces and model.safetensors of the encoder in a folder.
// The sizes are cut to so many layers, unless layers is zero.
func ReadBERT(dir string, layers int) (v Vocabulary, weights []byte, err error) {
	v, weights, err = readBERT(dir, layers)
	if err != nil {
		return v, nil, fmt.Errorf("read the encoder in %s: %w", dir, err)
	}
	return v, weights, nil
}

func readBERT(dir string, layers int) (v Vocabulary, weights []byte, err error) {
	config, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err != nil {
		return v, nil, err
	}
	pieces, err := os.ReadFile(filepath.Join(dir, "vocab.txt"))
	if err != nil {
		return v, nil, err
	}
	weights, err = os.ReadFile(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return v, nil, err
	}
	if err := json.Unmarshal(config, &v.Encoder); err != nil {
		return v, nil, fmt.Errorf("config.json: %w", err)
	}
	if layers < 0 || layers > v.Encoder.Layers {
		return v, nil, fmt.Errorf("it has %d layers, so %d cannot be kept", v.Encoder.Layers, layers)
	}
	v.Encoder.Layers = cmp.Or(layers, v.Encoder.Layers)
	v.Pieces = strings.Fields(string(pieces))
	if len(v.Pieces) != v.Encoder.Pieces {
		return v, nil, fmt.Errorf("vocab.txt has %d pieces, and config.json says %d", len(v.Pieces), v.Encoder.Pieces)
	}
	return v, weights, nil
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
