package stages_test

import (
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
	"ensue/stages"
	"ensue/stages/stagetest"
)

func TestTheIndexOfEventsDropsWhatIsPastItsRetention(t *testing.T) {
	base := func() (*annotator.Model, error) { return bundled.Open(annotator.Kind, "", annotator.Open) }
	m, err := bundled.Open(similar.Kind, "", func(b *bundle.Bundle) (*similar.Model, error) {
		return similar.Open(b, base)
	})
	if err != nil {
		t.Fatal(err)
	}
	h := stagetest.New[*stages.None, *stages.None](t, config.SimilarKind, "", func(c *stages.Config) {
		c.Keep = time.Hour
	})
	h.Append(config.EventsTopic, stranding("a"))
	for _, want := range []int{1, 0} {
		h.Advance(40 * time.Minute)
		matches, _, err := m.Lookup(similar.Event{"ferry", "run", ""}, 1, h.Stage().(*stages.Similar).Index)
		if err != nil || len(matches) != want {
			t.Errorf("at %v there are %d matches (%v), want %d", h.Now(), len(matches), err, want)
		}
	}
}
