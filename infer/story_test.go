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

// threaded returns the first documents of some stories, one of them very long, and then a later document of one.
func threaded() []*schemas.Events {
	docs := []*schemas.Events{
		events("volcano", eruption),
		events("ferry", example("ferry")),
		events("long", strings.Repeat("Police arrested a man. ", 130)+eruption),
		events("later", "Lava reached the town."),
	}
	for _, d := range docs {
		d.Thread = &schemas.Thread{Joined: 1}
	}
	docs[3].Thread = &schemas.Thread{Told: []string{"speak"}, Events: docs[0].Events, Sentences: docs[0].Sentences}
	return docs
}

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

func TestAForecastIsTheSameWhateverHasBeenMined(t *testing.T) {
	docs := threaded()
	k := taught(t)
	before := must(predictor().PredictAll(docs, base(), infer.Options{}))
	after := must(predictor().PredictAll(docs, k, infer.Options{}))
	unfiltered := must(predictor().PredictAll(docs, k, infer.Options{All: true}))
	for i, d := range docs {
		want := before[i].Forecast
		if len(want.Next) == 0 {
			t.Errorf("%s has an empty forecast", d.ID)
		}
		if !reflect.DeepEqual(after[i].Forecast, want) || !reflect.DeepEqual(unfiltered[i].Forecast, want) {
			t.Errorf("%s: mining turned the forecast %+v into %+v", d.ID, want, after[i].Forecast)
		}
	}
	if !slices.Contains(lemmas(after[0].Next), "sing") {
		t.Errorf("the document's own list %v lacks what was mined", lemmas(after[0].Next))
	}

	k.Declare(must(k.ParseRules("own.rules", strings.NewReader("erupt => sing"))))
	declared := must(predictor().Predict(docs[0], k, infer.Options{})).Forecast
	if !slices.Contains(lemmas(declared.Next), "sing") {
		t.Errorf("the forecast %v lacks what was declared", lemmas(declared.Next))
	}
}

func TestAPredictionIsTheSameInAnyBatch(t *testing.T) {
	idle := events("idle", "He said so.")
	idle.Thread = new(schemas.Thread)
	docs := append(threaded(), events("empty", ""), events("robbery", example("robbery")), idle)
	k := taught(t)
	together := must(predictor().PredictAll(docs, k, infer.Options{}))
	for i, d := range docs {
		alone := must(predictor().Predict(d, k, infer.Options{}))
		if !reflect.DeepEqual(alone, together[i]) {
			t.Errorf("%s: got %+v alone, and %+v in a batch", d.ID, alone, together[i])
		}
		// A forecast shares work with the document's own lists, and must not change them.
		unthreaded := *d
		unthreaded.Thread = nil
		alone.Forecast = nil
		if got := must(predictor().Predict(&unthreaded, k, infer.Options{})); !reflect.DeepEqual(got, alone) {
			t.Errorf("%s: got %+v with no story, and %+v in a story", d.ID, got, alone)
		}
	}
}
