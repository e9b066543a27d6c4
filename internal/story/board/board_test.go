package board

import (
	"encoding/json"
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

type records = []schemas.Record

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

// report returns the nth document of the stream. An event is "lemma", "lemma:Object", or "lemma?" if it is
// only possible.
func report(story string, n, day int, events ...string) *schemas.Events {
	when := start.AddDate(0, 0, day).Format(time.RFC3339)
	d := &schemas.Events{
		Header:    schemas.Header{ID: fmt.Sprint(story, n)},
		Story:     story,
		Title:     "Ferry " + story,
		Published: when,
		Thread: &schemas.Thread{
			Joined:   int64(n),
			Sequence: int64(n),
			Time:     when,
			Clock:    today.Format(time.RFC3339),
			Batch:    1,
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

// telling gives a document one more sentence, which reports an incident.
func telling(d *schemas.Events, incident, sentence string, facts schemas.Facts) *schemas.Events {
	r := schemas.Report{Incident: incident, Events: []int{len(d.Events)}, Facts: facts}
	d.Thread.Reports = append(d.Thread.Reports, r)
	d.Events = append(d.Events, schemas.Event{Lemma: "do", Sentence: len(d.Sentences), Place: facts.Place})
	d.Sentences = append(d.Sentences, schemas.Gist{Text: sentence})
	return d
}

// placed returns the nth document of the stream, which puts its story in a situation and absorbs some other stories.
func placed(story string, n int, situation string, merged ...string) *schemas.Events {
	d := report(story, n, n)
	d.Situation = situation
	d.Thread.Merged = merged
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

func openAt(t testing.TB, dir string) *Board {
	b := must(Open(dir, func() time.Time { return today }))
	t.Cleanup(func() { b.Close() })
	return b
}

// filled returns a board that has taken in some records, one at a time.
func filled(t *testing.T, all ...schemas.Record) *Board {
	t.Helper()
	b := openAt(t, t.TempDir())
	for _, r := range all {
		apply(t, b, r)
	}
	return b
}

// apply gives a board some records in one write, after any that are from the other lane.
func apply(t *testing.T, b *Board, batch ...schemas.Record) {
	t.Helper()
	var events []*schemas.Events
	var predictions []*schemas.Prediction
	for _, r := range batch {
		switch r := r.(type) {
		case *schemas.Events:
			events = append(events, r)
		case *schemas.Prediction:
			predictions = append(predictions, r)
		case *schemas.Header:
			if err := b.ApplyOtherLane([]*schemas.Header{r}, "topic", nil); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := b.Apply(events, predictions, "topic", nil); err != nil {
		t.Fatal(err)
	}
}

// inEveryOrder runs a check on a board for each order of some records.
func inEveryOrder(t *testing.T, all records, check func(*Board)) {
	var permute func(done, rest records)
	permute = func(done, rest records) {
		for i := range rest {
			permute(slices.Concat(done, rest[i:i+1]), slices.Concat(rest[:i], rest[i+1:]))
		}
		if len(rest) == 0 && !t.Failed() {
			check(filled(t, done...))
		}
	}
	permute(nil, all)
}

func TestAnOldIDLeadsThroughAChainOfMerges(t *testing.T) {
	all := records{
		telling(report("a", 1, 0, "arrest:Ivo Brandt"), "i", "Police held him.", schemas.Facts{Kind: "arrest"}),
		placed("b", 2, "x", "a"),
		placed("c", 3, "y", "b"),
		report("d", 4, 0),
	}
	inEveryOrder(t, all, func(b *Board) {
		d := must(b.Dossier("a"))
		if d.ID != "c" || len(d.Articles) != 3 || d.Situation != "y" || !slices.Equal(d.Merged, []string{"a", "b"}) {
			t.Errorf("the dossier is %+v", d)
		}
		if in := d.Incidents[0]; in.Story != "c" || in.Situation != "y" {
			t.Errorf("the incident is %+v", in)
		}
		if got := storyIDs(b, Query{Entity: "Brandt", Least: 3}); got != "c" || must(b.Count()) != 2 {
			t.Errorf("the search finds %q, among %d stories", got, must(b.Count()))
		}
		if !must(b.SameStory("a", "b")) || must(b.SameStory("a", "d")) || must(b.SameStory("e", "f")) {
			t.Error("SameStory is wrong")
		}
	})
}

func TestAnEmptySituationLeadsToWhereItsLastStoryWent(t *testing.T) {
	// Story b is the last to have news in x, but story a is the last to leave it.
	all := records{placed("a", 1, "x"), placed("b", 2, "x"), placed("b", 3, "y"), placed("a", 4, "z")}
	inEveryOrder(t, all, func(b *Board) {
		if s := must(b.Situation("x")); s.ID != "z" || s.Documents != 2 || s.StoryIDs[0] != "a" {
			t.Errorf("x leads to %+v", s)
		}
		if got := storyIDs(b, Query{Situation: "x"}); got != "a" || must(b.Situations(Query{})).Matches != 2 {
			t.Errorf("the stories of x are %q", got)
		}
		if s := must(b.Situation("w")); s != nil {
			t.Errorf("an unknown id leads to %+v", s)
		}
	})
}

func TestASituationSumsUpAllItsStories(t *testing.T) {
	strike := schemas.Facts{Kind: "airstrike", Place: kharkiv, Killed: new(40)}
	b := filled(t,
		placed("a", 1, "x"), telling(placed("b", 2, "x"), "i", "Jets hit a depot.", strike), placed("a", 3, "x"),
		placed("c", 4, "y"),
	)
	page := must(b.Situations(Query{Kinds: []string{"airstrike"}, Least: 3}))
	if page.Matches != 1 {
		t.Fatalf("got %+v", page)
	}
	s := page.Items[0]
	got := fmt.Sprintf("%s %s %d %s %.10s %.10s", s.ID, s.StoryIDs, s.Documents, s.Countries, s.Started, s.Updated)
	if want := "x [b a] 3 [UA] 2020-03-02 2020-03-04"; got != want || s.Title == "" {
		t.Errorf("got %q with the title %q, want %q", got, s.Title, want)
	}
	for order, want := range map[Order]string{ByDate: "y", ByImportance: "x"} {
		if got := must(b.Situations(Query{Order: order, Top: 1})).Items[0].ID; got != want {
			t.Errorf("in the order %d, %s is first", order, got)
		}
	}
}

func TestAStoryIsShownInTheOrderOfItsDates(t *testing.T) {
	b := filled(t, report("s", 1, 3, "arrest"), report("s", 2, 0, "sink"))
	if d := must(b.Dossier("s")); d.Articles[0].ID != "s2" || d.Updated != d.Articles[1].Time {
		t.Errorf("got %+v", d)
	}
}

func TestTheMainPlace(t *testing.T) {
	sea := &schemas.Place{ID: "feature:black-sea"}
	for _, test := range []struct {
		places []*schemas.Place
		want   *schemas.Place
	}{
		{nil, nil},
		{[]*schemas.Place{ukraine, kharkiv}, kharkiv},
		{[]*schemas.Place{kharkiv, kharkiv, paris, paris, sea}, ukraine},
		{[]*schemas.Place{ukraine, ukraine, ukraine, kharkiv}, ukraine},
		{[]*schemas.Place{sea, sea, kharkiv}, sea},
	} {
		b := filled(t, report("s", 1, 0))
		for i, p := range test.places {
			apply(t, b, telling(report("s", i+2, 0), fmt.Sprint(i), "It sank.", schemas.Facts{Place: p}))
		}
		if got := must(b.Story("s")).Place; (got == nil) != (test.want == nil) || got != nil && got.ID != test.want.ID {
			t.Errorf("got %v, want %v", got, test.want)
		}
	}
}

// randomRecords returns a stream with merges, moves, copies, corrections and retractions. One story is longer
// than two windows.
func randomRecords(random *rand.Rand) (all records) {
	live := []string{"a", "a", "a", "a", "b", "c", "d", "e", "f", "g", "h"}
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	const documents = 6 * window
	for n := 1; n <= documents; n++ {
		d := report(pick(live...), n, n/10+random.IntN(3), pick("kill", "arrest:Ivo Brandt", "rescue:Nessa Quill"))
		d.ID = fmt.Sprint(n)
		d.Title = fmt.Sprint("Ferry sinks off Kalda with ", n, " aboard")
		d.Hash, d.Origin, d.OriginOffset = d.Title, "documents/0", int64(n)
		d.Thread.Joined = int64(n/10+random.IntN(3))*documents + int64(n)
		d.Situation = pick("x", "x", "y", fmt.Sprint("z", n/30))
		facts := schemas.Facts{Kind: pick("attack", "crash"), Killed: new(random.IntN(9))}
		facts.Place = []*schemas.Place{nil, ukraine, kharkiv, paris}[random.IntN(4)]
		telling(d, fmt.Sprint("i", n/8+random.IntN(2)), pick("A ferry sank.", "Men fought."), facts)
		switch other := pick(live...); {
		case n%50 == 0 && other != d.Story:
			d.Thread.Merged = []string{other}
			live = slices.Clone(live)
			for i := range live {
				live[i] = strings.Replace(live[i], other, d.Story, 1)
			}
		case n%7 == 0:
			d.DuplicateOf = fmt.Sprint(n - 1)
		case n%9 == 0:
			d.ID = fmt.Sprint(1 + random.IntN(n))
			d.Deleted = n%2 == 0
		}
		all = append(all, d, expect(d))
		if n%31 == 0 {
			all = append(all, &schemas.Header{ID: d.ID, Origin: d.Origin, OriginOffset: 2 * documents, Deleted: true})
		}
	}
	return all
}

// shown returns all that a board shows, in JSON.
func shown(b *Board) string {
	var all []any
	for _, q := range []Query{
		{}, {Order: ByImportance}, {Words: "fight"}, {Scenario: "crime"},
		{Countries: []string{"UA"}, Since: "2020-03-09"},
	} {
		all = append(all, must(b.Stories(q)), must(b.Incidents(q)), must(b.Situations(q)))
	}
	for _, id := range strings.Fields("a b c d e f g h x y z0 z1 z2 z3 z4 z5 z6") {
		all = append(all, must(b.Dossier(id)), must(b.Situation(id)))
	}
	return string(must(json.MarshalIndent(append(all, must(b.Count())), "", " ")))
}

func TestOrderAndRedeliveryChangeNothing(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 2))
		all := randomRecords(random)
		want := shown(filled(t, all...))
		if !strings.Contains(want, `"merged"`) || !strings.Contains(want, `"disagreements"`) {
			t.Fatal("the stream is too plain to test with")
		}
		all = append(all, all[:200]...)
		random.Shuffle(len(all), reflect.Swapper(all))
		shuffled := filled(t)
		for batch := range slices.Chunk(all, 1+20*int(seed)) {
			apply(t, shuffled, batch...)
		}
		gotLines := strings.Split(shown(shuffled), "\n")
		for i, line := range strings.Split(want, "\n") {
			if gotLines[i] != line {
				t.Fatalf("with the seed %d, line %d is %s, want %s", seed, i+1, gotLines[i], line)
			}
		}
		checkExpires(t, shuffled, today.Add(time.Second))
	}
}

// checkExpires checks that a board holds nothing of its documents once it has expired up to a time.
func checkExpires(t *testing.T, b *Board, before time.Time) {
	t.Helper()
	if err := b.Expire(before); err != nil {
		t.Fatal(err)
	}
	if s := must(read(b, reader.state)); s.Stories != 0 || s.Incidents != 0 {
		t.Errorf("its state is %+v", s)
	}
	kept := []string{formatKey, stateKey, markKind, otherLaneKind}
	err := store.Each(b.db, nil, func(key, _ []byte) (bool, error) {
		if !slices.ContainsFunc(kept, func(kind string) bool { return strings.HasPrefix(string(key), kind) }) {
			return false, fmt.Errorf("it still holds %q", key)
		}
		return true, nil
	})
	if err != nil {
		t.Error(err)
	}
}
