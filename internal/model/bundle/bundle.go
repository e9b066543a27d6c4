// Package bundle is the file format of a trained model: one msgpack map,
// compressed with zstd. The map has the fields of Bundle.
//
// The format's version is always the first field, so that an older build can tell a newer file from a damaged one.
// A model's name comes from the bytes of its file, so one name always means the same weights.
package bundle

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"github.com/klauspost/compress/zstd"
	"github.com/vmihailenco/msgpack/v5"

	"ensue/internal/nn"
)

// Version is the newest format that this build reads, and the format that it writes.
const Version = 1

// A Card says where a model came from.
type Card struct {
	Licence string `msgpack:"licence" json:"licence"`
	// Data names and credits what the model learnt from.
	Data []string `msgpack:"data" json:"data"`
	// Command trains the model again.
	Command string `msgpack:"command" json:"command"`
	// Scores are on held-out development data.
	Scores []Score `msgpack:"scores" json:"scores"`
}

// A Score is one measure of a model.
type Score struct {
	Name  string  `msgpack:"name" json:"name"`
	Value float64 `msgpack:"value" json:"value"`
}

// A Bundle is a model of some kind.
type Bundle struct {
	Version int    `msgpack:"version"`
	Kind    string `msgpack:"kind"`
	Card    Card   `msgpack:"card"`
	// Meta holds the sizes and vocabularies, in a form that the kind defines.
	Meta    msgpack.RawMessage `msgpack:"meta"`
	Tensors []nn.Tensor        `msgpack:"tensors"`

	// Name is the kind and a hash of the file. Decode sets it.
	Name string `msgpack:"-"`
}

// Encode returns the file of a model.
func Encode(kind string, card Card, meta any, tensors []nn.Tensor) ([]byte, error) {
	raw, err := msgpack.Marshal(meta)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	z, err := zstd.NewWriter(&file, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithWindowSize(1<<20))
	if err != nil {
		return nil, err
	}
	b := Bundle{Version: Version, Kind: kind, Card: card, Meta: raw, Tensors: tensors}
	if err := msgpack.NewEncoder(z).Encode(b); err != nil {
		return nil, err
	}
	if err := z.Close(); err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}

// Decode reads a file of any kind.
func Decode(file []byte) (*Bundle, error) {
	z, err := zstd.NewReader(bytes.NewReader(file), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	b := new(Bundle)
	// The version is the first field, so it is known even if the rest has changed.
	err = msgpack.NewDecoder(z).Decode(b)
	switch {
	case b.Version > Version:
		return nil, fmt.Errorf("the model has format %d and this ensue reads up to %d; upgrade ensue",
			b.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("not a whole model file (%w); make one with ensue train", err)
	}
	b.Name = Name(b.Kind, file)
	return b, nil
}

// DecodeMeta decodes the Meta of a file into meta, and nothing else. It makes no copy on the way, so it suits a large
// table that is read at every start. It believes the lengths in the file, which must be one that the binary ships.
func DecodeMeta(file []byte, meta any) error {
	z, err := zstd.NewReader(bytes.NewReader(file), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer z.Close()
	decoder := msgpack.NewDecoder(z)
	decoder.DisableAllocLimit(true)
	return decoder.Decode(&struct {
		Meta any `msgpack:"meta"`
	}{meta})
}

// Name returns the name of the model in a file.
func Name(kind string, file []byte) string { return fmt.Sprintf("%s-%.4x", kind, sha256.Sum256(file)) }

// Open checks the kind of the model, and decodes its Meta into meta.
func (b *Bundle) Open(kind string, meta any) error {
	if b.Kind != kind {
		return fmt.Errorf("the model is of kind %q, and one of kind %q is needed", b.Kind, kind)
	}
	return msgpack.Unmarshal(b.Meta, meta)
}
