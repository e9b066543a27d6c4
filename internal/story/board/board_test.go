package board

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/internal/store"
	"ensue/schemas"
)

var (
	// start is the date of day zero.
	start = time.Date(2020, 3, 1, 0, 0, 0, 0, time.UTC)
	// today is the time on the wall clock of each board, and on the clock of the stream.
	today = start.AddDate(1, 0, 0)
)

// TestMain keeps the boards in memory, since the tests open hundreds.
func TestMain(m *testing.M) {
	store.FS = vfs.NewMem()
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// report returns the nth document of a story. An event is "lemma", "lemma:Object", or "lemma?" if it is only possible.
func report(story string, n, day int, events ...string) *schemas.Events {
	when := start.AddDate(0, 0, day)
	d := &schemas.Events{
		Header: schemas.Header{ID: fmt.Sprint(story, n)},
		Story:  story,
		Title:  "Ferry " + story,
		Thread: &schemas.Thread{
			Joined: int64(n),
			Time:   when.Format(time.RFC3339),
			Clock:  today.Format(time.RFC3339),
			Batch:  1,
		},
	}
	for i, text := range append([]string{"say"}, events...) {
		claim, possible := strings.CutSuffix(text, "?")
		lemma, object, _ := strings.Cut(claim, ":")
		e := schemas.Event{
			Lemma:    lemma,
			Sentence: i,
			Modality: schemas.Asserted,
			Object:   schemas.Slot{Name: object, Text: object, Type: "PER"},
		}
		if possible {
			e.Modality = schemas.Possible
		}
		d.Events = append(d.Events, e)
		d.Sentences = append(d.Sentences, schemas.Gist{Text: text})
	}
	return d
}

// expect returns a prediction for a document.
func expect(d *schemas.Events) *schemas.Prediction {
	return &schemas.Prediction{
		Header:    d.Header,
		Story:     d.Story,
		Model:     "m",
		Scenarios: []schemas.Scenario{{Frame: "Crime_scenario"}},
	}
}

// filled returns a board that has taken in some records, one at a time.
func filled(t *testing.T, records ...schemas.Record) *Board {
	t.Helper()
	b := must(Open(t.TempDir(), func() time.Time { return today }))
	t.Cleanup(func() { b.Close() })
	for _, r := range records {
		var err error
		switch r := r.(type) {
		case *schemas.Events:
			err = b.Apply([]*schemas.Events{r}, nil, "threads", nil)
		case *schemas.Header:
			err = b.ApplyOtherLane([]*schemas.Header{r}, "pairs", nil)
		case *schemas.Prediction:
			err = b.Apply(nil, []*schemas.Prediction{r}, "predictions", nil)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return b
}

func twoStories(t *testing.T) *Board {
	a := report("a", 1, 0, "sink")
	b := report("b", 2, 0, "sink")
	return filled(t,
		a, expect(a), report("a", 3, 2, "arrest:Ivo Brandt", "rescue"),
		expect(b), b, report("b", 4, 4, "kill", "rescue", "arrest?"),
	)
}

func TestQueries(t *testing.T) {
	b := twoStories(t)
	tests := map[Query]string{
		{}:                           "ba",
		{Top: 1}:                     "b",
		{Before: 4}:                  "a",
		{Entity: "ivo brandt"}:       "a",
		{Entity: "bran"}:             "",
		{Words: "Bran ferry"}:        "a",
		{Predicate: "kill"}:          "b",
		{Predicate: "arrest"}:        "a",
		{Predicate: "ferry"}:         "",
		{Scenario: "Crime_scenario"}: "ba",
		{Least: 3}:                   "",
	}
	for q, want := range tests {
		got := ""
		for _, s := range must(b.Stories(q)) {
			got += s.ID
		}
		if got != want {
			t.Errorf("%+v finds %q, want %q", q, got, want)
		}
	}
}

func TestASummaryListsAnEntityOnce(t *testing.T) {
	names := []string{"Ivo Brandt", "KDU", "Brandt", "Kalda Dockers Union", strings.Repeat("Long", 20), "Tessaly"}
	want := []string{"Ivo Brandt", "Kalda Dockers Union", "Tessaly"}
	if got := foremost(names); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAStoryIsShownInTheOrderOfItsDates(t *testing.T) {
	newer := report("s", 1, 3, "arrest")
	newer.Title = "Newer"
	b := filled(t, newer, report("s", 2, 0, "sink"))
	if d := must(b.Dossier("s")); d.Title != "Newer" || d.Articles[0].ID != "s2" {
		t.Errorf("got %+v", d)
	}
}

// randomRecords returns the documents and predictions of two stories, of which one is longer than two windows.
func randomRecords(random *rand.Rand) (records []schemas.Record) {
	stories := []string{"a", "a", "a", "b"}
	lemmas := []string{"kill", "arrest", "rescue"}
	for n := 1; n <= 4*window; n++ {
		lemma := func() string { return fmt.Sprint(lemmas[random.IntN(len(lemmas))], n/20+random.IntN(4)) }
		d := report(stories[random.IntN(len(stories))], n, n/40, lemma())
		records = append(records, d, expect(d))
	}
	return records
}

func TestOrderAndRedeliveryChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	records := randomRecords(random)
	calm := filled(t, records...)
	records = append(records, records[:100]...)
	random.Shuffle(len(records), reflect.Swapper(records))
	shuffled := filled(t, records...)

	wantStories := must(calm.Stories(Query{}))
	if got := must(shuffled.Stories(Query{})); !reflect.DeepEqual(got, wantStories) {
		t.Errorf("got  %+v\nwant %+v", got, wantStories)
	}

	if err := shuffled.Expire(today.Add(time.Second)); err != nil {
		t.Fatal(err)
	}
	checkEmpty(t, shuffled)
}

func checkEmpty(t *testing.T, b *Board) {
	t.Helper()
	if count := must(b.Count()); count != 0 {
		t.Errorf("it counts %d stories", count)
	}
	var keys []string
	r := store.NewReader(b.db)
	r.Each(nil, func(key, _ []byte) bool {
		keys = append(keys, string(key))
		return true
	})
	want := []string{"format", countKey, markKind + "predictions", markKind + "threads"}
	if !slices.Equal(keys, want) || r.Err() != nil {
		t.Errorf("it holds %q, want %q; the error is %v", keys, want, r.Err())
	}
}
