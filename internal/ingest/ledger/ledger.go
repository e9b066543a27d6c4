// Package ledger remembers what a log has been sent and what it has predicted, so that a document is
// processed once, its corrections are numbered, and its copies are marked. It also follows the documents
// topics, so that it never takes a document for unchanged when another route has corrected or retracted it.
//
// The ledger never waits for the disk. What a crash loses is either read again from the predictions
// topic, or sent again, which every stage bears.
package ledger

import (
	"crypto/rand"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

const format = 1

// The keys of a ledger start with the id of its log and a slash, and go on with one of these,
// or as the keys of a copies.Index do.
const (
	// placeKey has the ledger's place in the predictions topic.
	placeKey = "at"
	// predictionPrefix and an id give the document's latest prediction.
	predictionPrefix = "p/"
	// sendingPrefix and an id give the last sending of the document from here.
	sendingPrefix = "s/"
	// historyPrefix and an id give what the documents topics hold of the document.
	historyPrefix = "h/"
	// witnessPrefix and the name of a documents topic give the ledger's place there.
	witnessPrefix = "w/"
)

// A Ledger is for one goroutine at a time.
type Ledger struct {
	db     *pebble.DB
	prefix string
	// run tells what this run has sent from what an earlier run may have lost.
	run string
	// firsts has the first offset that each partition of the documents topic still holds.
	firsts []int64
	// clashed says that the user has been warned of an id that is used twice.
	clashed bool
}

// Open opens or makes the ledger in a folder. It keeps the records of each log apart, by the log's id.
func Open(dir, logID string) (*Ledger, error) {
	db, err := store.Open(dir, format, false)
	if err != nil {
		return nil, err
	}
	return &Ledger{db: db, prefix: logID + "/", run: rand.Text()}, nil
}

// Close closes the ledger.
func (l *Ledger) Close() error { return l.db.Close() }

func (l *Ledger) key(rest string) []byte { return []byte(l.prefix + rest) }

func (l *Ledger) update(fill func(*store.Batch)) error {
	return store.Update(l.db, pebble.NoSync, fill)
}

// Place returns the offsets that Record was last given.
func (l *Ledger) Place() ([]int64, error) {
	var offsets []int64
	r := store.NewReader(l.db)
	r.Get(l.key(placeKey), &offsets)
	return offsets, r.Err()
}

// ForgetPredictions drops every prediction. It is for when their topic has been made anew.
func (l *Ledger) ForgetPredictions() error {
	return store.Update(l.db, pebble.Sync, func(b *store.Batch) {
		b.DeleteRange(store.Within(l.prefix + predictionPrefix))
	})
}

// Record stores the predictions that are the latest of their documents, with the offsets after them.
func (l *Ledger) Record(predictions []*schemas.Prediction, offsets []int64) error {
	return l.update(func(b *store.Batch) {
		for _, p := range predictions {
			key := l.key(predictionPrefix + p.ID)
			var old schemas.Header
			found := b.GetRecord(key, &old)
			// The same text may have been read again with other models, and the last reading stands.
			sameText := old.Revision == p.Revision && old.SameContent(&p.Header)
			if !found || !old.Supersedes(&p.Header) || sameText {
				b.PutRecord(key, p)
			}
		}
		b.Put(l.key(placeKey), offsets)
	})
}

// Note returns a record that Keep has stored under a name, and reports whether there is one.
func (l *Ledger) Note(name string, into schemas.Record) (bool, error) {
	r := store.NewReader(l.db)
	found := r.GetRecord(l.key(name), into)
	return found, r.Err()
}

// Keep stores a record of the caller's own under a name, which must have no slash.
func (l *Ledger) Keep(name string, note schemas.Record) error {
	return l.update(func(b *store.Batch) { b.PutRecord(l.key(name), note) })
}
