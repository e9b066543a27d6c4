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

func TestEventsThatAreToldTogetherGetNearVectors(t *testing.T) {
	for name, o := range map[string]SimilarityOptions{
		"both": {}, "language": {Losses: "language", Epochs: 10}, "swcc": {Objective: "swcc"},
		"fine-tuned": {Encoder: os.Getenv("ENSUE_TEST_ENCODER"), Epochs: 2},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "fine-tuned" && o.Encoder == "" {
				t.Skip("ENSUE_TEST_ENCODER is not set")
			}
			t.Parallel()
			o.Seed, o.News, o.Epochs = 1, plotted(105), cmp.Or(o.Epochs, 4)
			file, err := Similarity(t.Context(), o)
			m, err := bundled.Open(similar.Kind, save(t, file, err), func(b *bundle.Bundle) (*similar.Model, error) {
				return similar.Open(b, func() (*annotator.Model, error) { return bundled.Open(annotator.Kind, "", annotator.Open) })
			})
			check(t, err)
			var events []similar.Event
			for _, e := range slices.Concat(plots["Travel"], plots["Competition"]) {
				events = append(events, similar.Event(strings.Fields(e)))
			}
			var within, between float32
			vectors := m.Vectors(events)
			for i := range 5 {
				within += f32.DotProduct(vectors[i], vectors[(i+1)%5]) / 5
				between += f32.DotProduct(vectors[i], vectors[5+i]) / 5
			}
			if within < between+0.3 {
				t.Errorf("the cosine is %.2f within a plot, and %.2f between two", within, between)
			}
		})
	}
}
