package incident

import (
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"ensue/abstract"
	"ensue/internal/store"
	"ensue/preprocess"
	"ensue/schemas"
)

var annotator = sync.OnceValues(func() (*preprocess.Annotator, error) { return preprocess.Open("") })

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// news returns the events of a made-up text, filed at its date in the story s.
func news(t testing.TB, id, date, text string) *schemas.Events {
	t.Helper()
	a, err := annotator()
	check(t, err)
	annotation, err := a.Annotate(&schemas.Document{Header: schemas.Header{ID: id}, Text: text, Published: date})
	check(t, err)
	d, err := abstract.Events(annotation)
	check(t, err)
	d.Story = "s"
	d.Thread = &schemas.Thread{Time: date + "T00:00:00Z"}
	return d
}

// A desk is a register with its store.
type desk struct {
	*Register
	t  testing.TB
	db *pebble.DB
}

func newDesk(t testing.TB, capacity int) *desk {
	db, err := store.Open(t.TempDir(), 1, false)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return &desk{Register: NewRegister("i/", capacity), t: t, db: db}
}

func (k *desk) write(fill func(*store.Batch)) { check(k.t, store.Update(k.db, pebble.NoSync, fill)) }

// take decides and files a document, with its claims sent as they are on a topic, and returns its reports.
func (k *desk) take(d *schemas.Events) []schemas.Report {
	sent, err := store.Encode(Read(d))
	check(k.t, err)
	var claims Claims
	check(k.t, store.Decode(sent, &claims))
	if k.HasOtherNews(DocumentOf(d), claims) {
		d.DuplicateOf = ""
	}
	d.Thread.Reports = k.Decide(DocumentOf(d), claims)
	k.write(func(b *store.Batch) { k.File(b, DocumentOf(d), claims, d.Thread.Reports) })
	return d.Thread.Reports
}

// first takes a document, and returns its first report.
func (k *desk) first(d *schemas.Events) schemas.Report {
	k.t.Helper()
	reports := k.take(d)
	if len(reports) == 0 {
		k.t.Fatalf("no report for %q", d.Sentences[0].Text)
	}
	return reports[0]
}
