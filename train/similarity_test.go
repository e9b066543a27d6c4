package train

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
)

func openSimilar(b *bundle.Bundle) (*similar.Model, error) {
	return similar.Open(b, func() (*annotator.Model, error) {
		return bundled.Open(annotator.Kind, "", annotator.Open)
	})
}

func TestEventsThatAreToldTogetherGetNearVectors(t *testing.T) {
	for name, o := range map[string]SimilarityOptions{
		"both":       {},
		"language":   {Losses: "language", Epochs: 10},
		"swcc":       {Objective: "swcc"},
		"fine-tuned": {Encoder: os.Getenv("ENSUE_TEST_ENCODER"), Epochs: 2},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "fine-tuned" && o.Encoder == "" {
				t.Skip("there is no encoder to fine-tune; set ENSUE_TEST_ENCODER to the folder of a BERT model")
			}
			t.Parallel()
			o.Seed = 1
			o.News = plotted(105)
			o.Epochs = cmp.Or(o.Epochs, 4)
			file, err := Similarity(t.Context(), o)
			m, err := bundled.Open(similar.Kind, save(t, file, err), openSimilar)
			check(t, err)
			var events []similar.Event
			for _, e := range slices.Concat(plots["Travel"], plots["Competition"]) {
				events = append(events, similar.Event(strings.Fields(e)))
			}
			var within, between float32
			vectors := m.Vectors(events)
			n := len(plots["Travel"])
			travel, competition := vectors[:n], vectors[n:]
			for i := range n {
				within += f32.DotProduct(travel[i], travel[(i+1)%n]) / float32(n)
				between += f32.DotProduct(travel[i], competition[i]) / float32(n)
			}
			if within < between+0.3 {
				t.Errorf("the cosine is %.2f within a plot, and %.2f between two", within, between)
			}
		})
	}
}
