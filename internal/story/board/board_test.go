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

const daySeconds = 24 * 60 * 60

var (
	// start is the date of day zero.
	start = time.Date(2020, 3, 1, 0, 0, 0, 0, time.UTC)
	// today is the time on the wall clock of each board, and on the clock of the stream. By then the forecasts
	// have expired.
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
			Joined:  int64(n),
			Time:    when.Format(time.RFC3339),
			Expires: when.AddDate(0, 0, 7).Format(time.RFC3339),
			Clock:   today.Format(time.RFC3339),
			Batch:   1,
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

// expect forecasts some events after a document. The baseline always says kill.
func expect(d *schemas.Events, events ...string) *schemas.Prediction {
	p := &schemas.Prediction{
		Header:    d.Header,
		Story:     d.Story,
		Model:     "m",
		Forecast:  &schemas.Forecast{Joined: d.Thread.Joined},
		Scenarios: []schemas.Scenario{{Frame: "Crime_scenario"}},
	}
	for _, text := range events {
		lemma, object, named := strings.Cut(text, ":")
		e := schemas.Expectation{Lemma: lemma, Text: text, Probability: 0.05}
		if named {
			e.Object = &schemas.Referent{Name: object, Type: "PER"}
		}
		p.Forecast.Next = append(p.Forecast.Next, e)
		p.Forecast.Baseline = append(p.Forecast.Baseline, "kill")
	}
	return p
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

func TestWhatIsAHit(t *testing.T) {
	duplicate := report("s", 6, 2, "arrest")
	duplicate.DuplicateOf = "s5"
	tombstone := &schemas.Events{Header: schemas.Header{ID: "s6", Deleted: true}}
	tests := map[string]struct {
		others       records
		tested, hits int
	}{
		"nothing follows":  {nil, 0, 0},
		"asserted":         {records{report("s", 6, 2, "arrest:Brandt")}, 1, 1},
		"no one is named":  {records{report("s", 6, 2, "arrest")}, 1, 1},
		"someone else":     {records{report("s", 6, 2, "arrest:Nessa Quill")}, 1, 0},
		"only possible":    {records{report("s", 6, 2, "arrest?")}, 1, 0},
		"possible, then":   {records{report("s", 6, 2, "arrest?"), report("s", 7, 3, "arrest")}, 1, 1},
		"too late":         {records{report("s", 6, 9, "arrest")}, 0, 0},
		"another story":    {records{report("t", 6, 2, "arrest")}, 0, 0},
		"already reported": {records{report("s", 4, 0, "arrest"), report("s", 6, 2, "arrest")}, 1, 0},
		"old news, late":   {records{report("s", 6, 0, "arrest"), report("s", 7, 2, "arrest")}, 1, 0},
		"retold vaguely":   {records{report("s", 6, 2, "arrest:Quill"), report("s", 7, 3, "arrest")}, 1, 0},
		"a copy":           {records{duplicate}, 0, 0},
		"corrected away":   {records{report("s", 6, 2, "arrest"), report("s", 6, 2, "free")}, 1, 0},
		"retracted":        {records{report("s", 6, 2, "arrest"), tombstone}, 0, 0},
	}
	for name, test := range tests {
		d := report("s", 5, 1, "sink")
		b := filled(t, append(records{d, expect(d, "arrest:Ivo Brandt")}, test.others...)...)
		s := must(b.Scores())[0]
		if s.Predictions != 1 || s.Tested != test.tested || s.Settled != test.tested || s.Hits != test.hits {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

// twoStories returns a board on which both predictions of story a have come true. Story b has one hit,
// and one prediction that is still open.
func twoStories(t *testing.T) *Board {
	a := report("a", 1, 0, "sink")
	b := report("b", 2, 0, "sink")
	b.Thread.Expires = today.Add(time.Hour).Format(time.RFC3339)
	return filled(t,
		a, expect(a, "arrest", "rescue"), report("a", 3, 2, "arrest:Ivo Brandt", "rescue"),
		b, expect(b, "arrest", "rescue"), report("b", 4, 4, "kill", "rescue"),
	)
}

func TestTheScore(t *testing.T) {
	want := schemas.Score{
		Model:       "m",
		Predictions: 4,
		Open:        1,
		Tested:      4,
		Settled:     3,
		Stories:     2,
		Lift:        1.5,
		Tally:       schemas.Tally{Hits: 3, HitRate: 0.75, LeadSeconds: 8 * daySeconds / 3},
		Baseline:    schemas.Tally{Hits: 2, HitRate: 0.5, LeadSeconds: 4 * daySeconds},
		Calibration: []schemas.Band{{From: 0.04, To: 0.08, Sentences: 11, Promised: 0.05, Observed: 0.27273}},
	}
	if got := must(twoStories(t).Scores())[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestADossierQuotesAHit(t *testing.T) {
	want := schemas.Hit{
		Text:        "arrest",
		Lemma:       "arrest",
		Probability: 0.05,
		Model:       "m",
		From:        "a1",
		Document:    "a3",
		Sentence:    1,
		Quote:       "arrest:Ivo Brandt",
		LeadSeconds: 2 * daySeconds,
	}
	d := must(twoStories(t).Dossier("a"))
	if d.CameTrue[0] != want || d.Documents != 2 || len(d.Articles) != 2 {
		t.Errorf("got %+v", d)
	}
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
		{Predicate: "arrest"}:        "ba",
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

func TestADayWithNoHourTestsAForecastOfThatDay(t *testing.T) {
	d := report("s", 1, 0, "sink")
	d.Thread.Time = start.Add(9 * time.Hour).Format(time.RFC3339)
	b := filled(t, d, expect(d, "arrest"), report("s", 2, 0, "arrest"))
	if s := must(b.Scores())[0]; s.Hits != 1 || s.LeadSeconds != 0 {
		t.Errorf("got %+v", s)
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

// randomRecords returns the documents and forecasts of two stories, of which one is longer than two windows.
func randomRecords(random *rand.Rand) (records []schemas.Record) {
	stories := []string{"a", "a", "a", "b"}
	lemmas := []string{"kill", "arrest", "rescue"}
	for n := 1; n <= 4*window; n++ {
		// A lemma is mostly new within a window, so that there are hits on both sides of its edges.
		lemma := func() string { return fmt.Sprint(lemmas[random.IntN(len(lemmas))], n/20+random.IntN(4)) }
		d := report(stories[random.IntN(len(stories))], n, n/40, lemma())
		records = append(records, d, expect(d, lemma(), lemma(), lemma()))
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

	wantScores := must(calm.Scores())
	if hits := wantScores[0].Hits; hits < 50 {
		t.Errorf("%d hits are too few to test with", hits)
	}
	if got := must(shuffled.Scores()); !reflect.DeepEqual(got, wantScores) {
		t.Errorf("got  %+v\nwant %+v", got, wantScores)
	}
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
	if scores := must(b.Scores()); len(scores) > 0 {
		t.Errorf("it has the scores %+v", scores)
	}
	if count := must(b.Count()); count != 0 {
		t.Errorf("it counts %d stories", count)
	}
	var keys []string
	r := store.NewReader(b.db)
	r.Each(nil, func(key, _ []byte) bool {
		keys = append(keys, string(key))
		return true
	})
	want := []string{clockKey, "format", countKey, totalsKey, markKind + "predictions", markKind + "threads"}
	if !slices.Equal(keys, want) || r.Err() != nil {
		t.Errorf("it holds %q, want %q; the error is %v", keys, want, r.Err())
	}
}
