package infer_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ensue/infer"
	"ensue/mine"
	"ensue/schemas"
)

const eruption = "The mayor spoke on Monday. The old volcano erupted."

// taught returns the bundled base, with documents that tell of singing after an eruption.
func taught(t *testing.T) *mine.Knowledge {
	t.Helper()
	var pairs []*schemas.Pairs
	for i := range 12 {
		text := fmt.Sprintf("The %d villagers sang because the volcano erupted.", i+2)
		pairs = append(pairs, must(mine.Pairs(events(fmt.Sprint(i), text))))
	}
	k := must(mine.Load(""))
	store := must(mine.Open(t.TempDir(), k))
	defer store.Close()
	if err := store.Apply(pairs, nil); err != nil {
		t.Fatal(err)
	}
	return k
}

func TestAPredictionIsTheSameInAnyBatch(t *testing.T) {
	docs := []*schemas.Events{
		events("volcano", eruption),
		events("ferry", example("ferry")),
		events("long", strings.Repeat("Police arrested a man. ", 130)+eruption),
		events("empty", ""),
		events("robbery", example("robbery")),
		events("idle", "He said so."),
	}
	k := taught(t)
	together := must(predictor().PredictAll(docs, k, infer.Options{}))
	for i, d := range docs {
		alone := must(predictor().Predict(d, k, infer.Options{}))
		if !reflect.DeepEqual(alone, together[i]) {
			t.Errorf("%s: got %+v alone, and %+v in a batch", d.ID, alone, together[i])
		}
	}
	if !slices.Contains(lemmas(together[0].Next), "sing") {
		t.Errorf("the list %v lacks what was mined", lemmas(together[0].Next))
	}
}
