package similar_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/model/similar"
	"ensue/internal/model/wordlist"
	"ensue/schemas"
)

func indexOf(t testing.TB, docs ...*schemas.Events) *similar.Index {
	t.Helper()
	x, err := similar.OpenIndex(t.TempDir(), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := x.Close(); err != nil {
			t.Error(err)
		}
	})
	for batch := range slices.Chunk(docs, 100) {
		if err := x.Apply(batch, []byte("place")); err != nil {
			t.Fatal(err)
		}
	}
	return x
}

// madeUpNews returns documents of four events, whose words are drawn from the commonest lemmas by Zipf's law.
func madeUpNews(t testing.TB, n int) []*schemas.Events {
	t.Helper()
	table, err := wordlist.Bundled()
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(among int) func() string {
		ranks := rand.NewZipf(random, 1.1, 20, uint64(min(among, len(table.Words))-1))
		return func() string { return table.Words[ranks.Uint64()] }
	}
	noun := draw(30_000)
	verb := draw(7000)
	docs := make([]*schemas.Events, n)
	for i := range docs {
		d := &schemas.Events{Header: schemas.Header{ID: fmt.Sprint("d", i)}}
		for s := range 4 {
			e := schemas.Event{Lemma: verb(), Sentence: s}
			e.Subject.Word = noun()
			e.Object.Word = noun()
			d.Events = append(d.Events, e)
			d.Sentences = append(d.Sentences, schemas.Gist{Text: fmt.Sprint(similar.Of(&e), " in ", d.ID)})
		}
		docs[i] = d
	}
	return docs
}

// told returns the sentences of the matches for an arrest, and the number of documents, on one line.
func told(t *testing.T, m *similar.Model, indexes ...*similar.Index) string {
	t.Helper()
	matches, documents, err := m.Lookup(similar.Event{similar.Predicate: "arrest"}, math.MaxInt, indexes...)
	if err != nil {
		t.Fatal(err)
	}
	var sentences []string
	for _, match := range matches {
		sentences = append(sentences, match.Sentence)
	}
	return fmt.Sprint(strings.Join(sentences, " "), " of ", documents)
}

func TestAnIndexFindsWhatAScanFinds(t *testing.T) {
	m := openBundled(t)
	docs := madeUpNews(t, 150)
	x := indexOf(t, docs...)
	for _, e := range []similar.Event{{"police", "arrest", "man"}, {"", "die", ""}, similar.Of(&docs[7].Events[2])} {
		scan := m.Search(e, 5)
		for _, d := range docs {
			scan.Add(d)
		}
		got, documents, err := m.Lookup(e, 5, x)
		same := func(a, b similar.Match) bool {
			return a.ID == b.ID && a.Event == b.Event && a.Text == b.Text && a.Sentence == b.Sentence &&
				math.Abs(a.Score-b.Score) < 0.001
		}
		if want := scan.Nearest(); err != nil || documents != len(docs) || !slices.EqualFunc(got, want, same) {
			t.Errorf("%q finds %+v among %d (%v), want %+v", e, got, documents, err, want)
		}
	}
}

func TestAnIndexKeepsTheNewestVersionsInAnyOrder(t *testing.T) {
	m := openBundled(t)
	docs := []*schemas.Events{
		document(schemas.Header{ID: "a"}, "arrest", 2),
		document(schemas.Header{ID: "a", Revision: 1}, "detain", 1),
		document(schemas.Header{ID: "b"}, "arrest", 1),
		document(schemas.Header{ID: "b", Revision: 1, Deleted: true}, "arrest", 1),
		document(schemas.Header{ID: "c"}, "arrest", 1),
		document(schemas.Header{ID: "c"}, "arrest", 1),
		document(schemas.Header{ID: "odd\x00id"}, "sing\x00song", 1),
	}
	const want = "c0 a1 odd\x00id0 of 3"
	for range 2 {
		// A cut parts the records into live news and a replay.
		for cut := range len(docs) + 1 {
			if got := told(t, m, indexOf(t, docs[:cut]...), indexOf(t, docs[cut:]...)); got != want {
				t.Errorf("with a cut at %d, the matches are %q, want %q", cut, got, want)
			}
		}
		slices.Reverse(docs)
	}
}

func TestAnIndexLooksPastEventsThatHaveBeenSuperseded(t *testing.T) {
	old := document(schemas.Header{ID: "a"}, "arrest", 200)
	for i := range old.Events {
		old.Events[i].Object.Word = fmt.Sprint("man", i)
	}
	live := indexOf(t, old, document(schemas.Header{ID: "b"}, "sing", 1))
	replayed := indexOf(t, document(schemas.Header{ID: "a", Revision: 1, Deleted: true}, "", 0))
	got, _, err := openBundled(t).Lookup(similar.Event{similar.Predicate: "arrest"}, 1, live, replayed)
	if err != nil || len(got) != 1 || got[0].ID != "b" {
		t.Errorf("the matches are %+v (%v), want only b", got, err)
	}
}

func TestAnIndexExpiresDocumentsByTheirArrival(t *testing.T) {
	var docs []*schemas.Events
	for i := range 600 {
		docs = append(docs, document(schemas.Header{ID: fmt.Sprint("d", i, "-"), Arrived: int64(i + 1)}, "arrest", 1))
	}
	corrected := document(schemas.Header{ID: "d0-", Revision: 1, Arrived: 700}, "arrest", 1)
	x := indexOf(t, append(docs, corrected)...)
	if err := x.Expire(time.UnixMicro(600)); err != nil {
		t.Fatal(err)
	}
	const want = "d0-1 d599-0 of 2"
	if got := told(t, openBundled(t), x); got != want {
		t.Errorf("the matches are %q, want %q", got, want)
	}
}

func BenchmarkLookup(b *testing.B) {
	m := openBundled(b)
	x := indexOf(b, madeUpNews(b, 100_000)...)
	queries := []similar.Event{{"troop", "seize", "city"}, {"", "resign", ""}, {"ferry", "sink", ""}}
	for i := 0; b.Loop(); i++ {
		if matches, _, err := m.Lookup(queries[i%len(queries)], 10, x); err != nil || len(matches) != 10 {
			b.Fatal(matches, err)
		}
	}
}

func BenchmarkIndexing(b *testing.B) {
	docs := madeUpNews(b, 10_000)
	for b.Loop() {
		indexOf(b, docs...)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(docs)), "µs/document")
}
