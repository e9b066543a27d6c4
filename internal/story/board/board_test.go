package board

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"ensue/schemas"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var start = time.Date(2020, 3, 1, 0, 0, 0, 0, time.UTC)

// report returns the nth document of a story. An event is "lemma", "lemma:Object", or "lemma?" if it is only possible.
func report(story string, n, day int, events ...string) *schemas.Events {
	when := start.AddDate(0, 0, day)
	d := &schemas.Events{
		Header: schemas.Header{ID: fmt.Sprint(story, n)}, Story: story, Title: "Ferry " + story,
		Thread: &schemas.Thread{Joined: int64(n), Time: when.Format(time.RFC3339), Expires: when.AddDate(0, 0, 7).Format(time.RFC3339)},
	}
	for i, text := range append([]string{"say"}, events...) {
		lemma, object, _ := strings.Cut(strings.TrimSuffix(text, "?"), ":")
		e := schemas.Event{Lemma: lemma, Sentence: i, Modality: schemas.Asserted, Object: schemas.Slot{Name: object, Text: object, Type: "PER"}}
		if strings.HasSuffix(text, "?") {
			e.Modality = schemas.Possible
		}
		d.Events, d.Sentences = append(d.Events, e), append(d.Sentences, schemas.Gist{Text: text})
	}
	return d
}

// expect forecasts some events after a document. The baseline always says kill.
func expect(d *schemas.Events, events ...string) *schemas.Prediction {
	p := &schemas.Prediction{Header: d.Header, Story: d.Story, Model: "m", Forecast: &schemas.Forecast{Joined: d.Thread.Joined}, Scenarios: []schemas.Scenario{{Frame: "Crime_scenario"}}}
	for _, text := range events {
		lemma, object, named := strings.Cut(text, ":")
		e := schemas.Expectation{Lemma: lemma, Text: text, Probability: 0.05}
		if named {
			e.Object = &schemas.Referent{Name: object, Type: "PER"}
		}
		p.Forecast.Next, p.Forecast.Baseline = append(p.Forecast.Next, e), append(p.Forecast.Baseline, "kill")
	}
	return p
}

func filled(t *testing.T, records ...schemas.Record) *Board {
	b := must(Open(t.TempDir(), time.Now))
	t.Cleanup(func() { b.Close() })
	for _, r := range records {
		if d, ok := r.(*schemas.Events); ok {
			must(0, b.Apply([]*schemas.Events{d}, nil, "threads", nil))
		} else {
			must(0, b.Apply(nil, []*schemas.Prediction{r.(*schemas.Prediction)}, "predictions", nil))
		}
	}
	return b
}

func TestWhatIsAHit(t *testing.T) {
	with := func(d *schemas.Events, change func(*schemas.Events)) *schemas.Events { change(d); return d }
	for name, c := range map[string]struct {
		others       []schemas.Record
		tested, hits int
	}{
		"nothing follows":  {nil, 0, 0},
		"asserted":         {[]schemas.Record{report("s", 6, 2, "arrest:Brandt")}, 1, 1},
		"no one is named":  {[]schemas.Record{report("s", 6, 2, "arrest")}, 1, 1},
		"someone else":     {[]schemas.Record{report("s", 6, 2, "arrest:Nessa Quill")}, 1, 0},
		"only possible":    {[]schemas.Record{report("s", 6, 2, "arrest?")}, 1, 0},
		"possible, then":   {[]schemas.Record{report("s", 6, 2, "arrest?"), report("s", 7, 3, "arrest")}, 1, 1},
		"too late":         {[]schemas.Record{report("s", 6, 9, "arrest")}, 0, 0},
		"another story":    {[]schemas.Record{report("t", 6, 2, "arrest")}, 0, 0},
		"already reported": {[]schemas.Record{report("s", 4, 0, "arrest"), report("s", 6, 2, "arrest")}, 1, 0},
		"old news, late":   {[]schemas.Record{report("s", 6, 0, "arrest"), report("s", 7, 2, "arrest")}, 1, 0},
		"retold vaguely":   {[]schemas.Record{report("s", 6, 2, "arrest:Quill"), report("s", 7, 3, "arrest")}, 1, 0},
		"a copy":           {[]schemas.Record{with(report("s", 6, 2, "arrest"), func(d *schemas.Events) { d.DuplicateOf = "s5" })}, 0, 0},
		"corrected away":   {[]schemas.Record{report("s", 6, 2, "arrest"), report("s", 6, 2, "free")}, 1, 0},
		"retracted":        {[]schemas.Record{report("s", 6, 2, "arrest"), &schemas.Events{Header: schemas.Header{ID: "s6", Deleted: true}}}, 0, 0},
	} {
		d := report("s", 5, 1, "sink")
		s := must(filled(t, append([]schemas.Record{d, expect(d, "arrest:Ivo Brandt")}, c.others...)...).Scores())[0]
		if s.Predictions != 1 || s.Tested != c.tested || s.Settled != c.tested || s.Hits != c.hits {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestTheScoreAndTheHit(t *testing.T) {
	a, b := report("a", 1, 0, "sink"), report("b", 2, 0, "sink")
	b.Thread.Expires = time.Now().Add(time.Hour).Format(time.RFC3339)
	board := filled(t, a, expect(a, "arrest", "rescue"), report("a", 3, 2, "arrest:Ivo Brandt", "rescue"), b, expect(b, "arrest", "rescue"), report("b", 4, 4, "kill", "rescue"))
	const day = 24 * 60 * 60
	want := schemas.Score{
		Model: "m", Predictions: 4, Open: 1, Tested: 4, Settled: 3, Stories: 2, Lift: 1.5,
		Tally:       schemas.Tally{Hits: 3, HitRate: 0.75, LeadSeconds: 8 * day / 3},
		Baseline:    schemas.Tally{Hits: 2, HitRate: 0.5, LeadSeconds: 4 * day},
		Calibration: []schemas.Band{{From: 0.04, To: 0.08, Sentences: 11, Promised: 0.05, Observed: 0.27273}},
	}
	if got := must(board.Scores())[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	hit := schemas.Hit{Text: "arrest", Lemma: "arrest", Probability: 0.05, Model: "m", From: "a1", Document: "a3", Sentence: 1, Quote: "arrest:Ivo Brandt", LeadSeconds: 2 * day}
	if d := must(board.Dossier("a")); d.CameTrue[0] != hit || d.Documents != 2 || len(d.Articles) != 2 {
		t.Errorf("got %+v", d)
	}
	for q, want := range map[Query]string{
		{}: "ba", {Top: 1}: "b", {Before: 4}: "a", {Entity: "ivo brandt"}: "a", {Entity: "bran"}: "", {Words: "Bran ferry"}: "a",
		{Predicate: "kill"}: "b", {Predicate: "arrest"}: "ba", {Predicate: "ferry"}: "", {Scenario: "Crime_scenario"}: "ba", {Least: 3}: "",
	} {
		got := ""
		for _, s := range must(board.Stories(q)) {
			got += s.ID
		}
		if got != want {
			t.Errorf("%+v finds %q, want %q", q, got, want)
		}
	}
}

func TestAnIntervalIsOverStories(t *testing.T) {
	var sum total
	sum.addStory(count{100, 10, 5}, 1)
	sum.addStory(count{100, 20, 5}, 1)
	// The rates are 0.1 and 0.2, so their mean has a standard error of 0.05.
	if got := sum.tally(hits); got.HitRate != 0.15 || got.Interval != [2]float64{0.052, 0.248} {
		t.Errorf("got %+v", got)
	}
}

func TestADayWithNoHourTestsAForecastOfThatDay(t *testing.T) {
	d := report("s", 1, 0, "sink")
	d.Thread.Time = start.Add(9 * time.Hour).Format(time.RFC3339)
	if s := must(filled(t, d, expect(d, "arrest"), report("s", 2, 0, "arrest")).Scores())[0]; s.Hits != 1 || s.LeadSeconds != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestAStoryIsShownInTheOrderOfItsDates(t *testing.T) {
	newer := report("s", 1, 3, "arrest")
	newer.Title = "Newer"
	if d := must(filled(t, newer, report("s", 2, 0, "sink")).Dossier("s")); d.Title != "Newer" || d.Articles[0].ID != "s2" {
		t.Errorf("got %+v", d)
	}
}

func TestOrderAndRedeliveryChangeNothing(t *testing.T) {
	random, lemmas := rand.New(rand.NewPCG(1, 2)), strings.Fields("kill arrest rescue")
	var records []schemas.Record
	for n := 1; n <= 4*window; n++ {
		// A lemma is mostly new within a window, so that there are hits on both sides of its edges.
		lemma := func() string { return fmt.Sprint(lemmas[random.IntN(3)], n/20+random.IntN(4)) }
		d := report([]string{"a", "a", "a", "b"}[random.IntN(4)], n, n/40, lemma())
		records = append(records, d, expect(d, lemma(), lemma(), lemma()))
	}
	calm := filled(t, records...)
	records = append(records, records[:100]...)
	random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	shuffled := filled(t, records...)
	if got, want := must(shuffled.Scores()), must(calm.Scores()); !reflect.DeepEqual(got, want) || want[0].Hits < 50 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if got, want := must(shuffled.Stories(Query{})), must(calm.Stories(Query{})); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	must(0, shuffled.Expire(time.Now()))
	it, left := must(shuffled.db.NewIter(nil)), []string(nil)
	for it.First(); it.Valid(); it.Next() {
		left = append(left, string(it.Key()))
	}
	if it.Close(); len(must(shuffled.Scores())) > 0 || must(shuffled.Count()) != 0 || len(left) != 5 {
		t.Errorf("after all has expired it holds %q", left)
	}
}
