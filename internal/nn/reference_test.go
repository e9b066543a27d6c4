package nn

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ensue/internal/lang/text"
)

// The folder is filled by tools/minilm_reference.py.
func TestEncoderMatchesTheReference(t *testing.T) {
	dir := os.Getenv("ENSUE_TEST_ENCODER")
	if dir == "" {
		t.Skip("ENSUE_TEST_ENCODER is not set")
	}
	read := func(name string, into any) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil && into != nil {
			err = json.Unmarshal(data, into)
		}
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var config EncoderConfig
	var sentences []struct {
		Text    string
		Pieces  []int
		Vectors []float32
	}
	read("config.json", &config)
	read("reference.json", &sentences)
	vocabulary, err := text.NewPieces(strings.Fields(string(read("vocab.txt", nil))))
	if err != nil {
		t.Fatal(err)
	}
	ps := new(Params)
	encoder := ps.Encoder(config, 1)
	ps.Init(1)
	if err := encoder.LoadBERT(read("model.safetensors", nil)); err != nil {
		t.Fatal(err)
	}

	var pieces, lengths []int
	var want []float32
	for _, s := range sentences {
		got := []int{vocabulary.Open}
		for word := range strings.FieldsSeq(s.Text) {
			got = vocabulary.Append(got, word)
		}
		if got = append(got, vocabulary.Close); !slices.Equal(got, s.Pieces) {
			t.Errorf("%q has the pieces %v, want %v", s.Text, got, s.Pieces)
		}
		pieces, lengths, want = append(pieces, s.Pieces...), append(lengths, len(s.Pieces)), append(want, s.Vectors...)
	}
	worst := 0.0
	for i, got := range encoder.Apply(NewGraph(CPU{}), pieces, make([]int, len(pieces)), lengths).Data {
		worst = max(worst, math.Abs(float64(got-want[i])))
	}
	if t.Logf("%d pieces differ by at most %.2g", len(pieces), worst); !(worst < 0.005) || len(pieces) < testRows {
		t.Errorf("want a difference under 0.005, over at least %d pieces", testRows)
	}
}
