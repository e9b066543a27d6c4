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

func readFile(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readJSON(t *testing.T, dir, name string, into any) {
	t.Helper()
	if err := json.Unmarshal(readFile(t, dir, name), into); err != nil {
		t.Fatal(err)
	}
}

func TestEncoderMatchesTheReference(t *testing.T) {
	dir := os.Getenv("ENSUE_TEST_ENCODER")
	if dir == "" {
		t.Skip("ENSUE_TEST_ENCODER is not set; it names a folder that tools/minilm_reference.py has filled")
	}
	var config EncoderConfig
	readJSON(t, dir, "config.json", &config)
	var sentences []struct {
		Text    string
		Pieces  []int
		Vectors []float32
	}
	readJSON(t, dir, "reference.json", &sentences)
	vocabulary, err := text.NewPieces(strings.Fields(string(readFile(t, dir, "vocab.txt"))))
	if err != nil {
		t.Fatal(err)
	}
	ps := new(Params)
	encoder := ps.Encoder(config, 1)
	ps.Init(1)
	if err := encoder.LoadBERT(readFile(t, dir, "model.safetensors")); err != nil {
		t.Fatal(err)
	}

	var pieces, lengths []int
	var want []float32
	for _, s := range sentences {
		got := []int{vocabulary.Open}
		for word := range strings.FieldsSeq(s.Text) {
			got = vocabulary.Append(got, word)
		}
		got = append(got, vocabulary.Close)
		if !slices.Equal(got, s.Pieces) {
			t.Errorf("%q has the pieces %v, want %v", s.Text, got, s.Pieces)
		}
		pieces = append(pieces, s.Pieces...)
		lengths = append(lengths, len(s.Pieces))
		want = append(want, s.Vectors...)
	}
	shapes := make([]int, len(pieces))
	worst := 0.0
	for i, got := range encoder.Apply(NewGraph(CPU{}), pieces, shapes, lengths).Data {
		worst = max(worst, math.Abs(float64(got-want[i])))
	}
	t.Logf("%d pieces differ by at most %.2g", len(pieces), worst)
	if !(worst < 0.005) || len(pieces) < testRows {
		t.Errorf("want a difference under 0.005, over at least %d pieces", testRows)
	}
}
