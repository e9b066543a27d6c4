// Package board is the stored view of the stories that a pipeline has threaded. It keeps their
// documents and predictions, and answers queries.
//
// It is a view of the topics of threads and predictions, and of the headers of the other lane. What it holds
// does not depend on how the records of those interleave, or on how often a record is delivered: the threads
// alone decide a document's events, and the predictions alone decide its prediction. Each write stores the caller's
// place in its topic with its effects, so what a crash loses is read again from the topics.
//
// Values are stored under the names of their fields, so those names must not change.
package board

import (
	"errors"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"ensue/internal/store"
	"ensue/schemas"
)

const (
	format = 2
	// window is how many documents of a story are shown.
	window = 50
	// mostSentences is how much of a document is kept.
	mostSentences = 200
	// cachedEntries is how many decoded entries the writer keeps.
	cachedEntries = 40 * window
	// expiredAtOnce bounds the documents that one write expires, so that other writes do not wait long.
	expiredAtOnce = 256
)

// A Board is safe for concurrent use.
type Board struct {
	db  *pebble.DB
	now func() time.Time

	// mu is held for the whole of a write, and guards the cache.
	mu sync.Mutex
	// cache has recent entries as they are stored. Only the writer uses it.
	cache *simplelru.LRU[place, *entry]
}

// Open opens or makes the board in a folder. The clock now stands in for the arrival of a record that has none.
func Open(dir string, now func() time.Time) (*Board, error) {
	cache, err := simplelru.NewLRU[place, *entry](cachedEntries, nil)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(dir, format, false, func(o *pebble.Options) {
		// The keys are hashes, so every flush overlaps every file. Large flushes keep down the merging.
		o.MemTableSize = 24 << 20
		o.CacheSize = 64 << 20
		o.L0CompactionThreshold = 8
	})
	if err != nil {
		return nil, err
	}
	b := &Board{db: db, now: now, cache: cache}
	if err := b.upgrade(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return b, nil
}

// Close closes the board.
func (b *Board) Close() error { return b.db.Close() }

// Mark returns the last mark that was given to Apply for a topic, or nil.
func (b *Board) Mark(topic string) ([]byte, error) { return store.Get(b.db, []byte(markKind+topic)) }

// Apply takes in threaded events and predictions, with the caller's place in their topic.
func (b *Board) Apply(events []*schemas.Events, predictions []*schemas.Prediction, topic string, mark []byte) error {
	return b.write(func(c *change) {
		for _, d := range events {
			c.takeEvents(d)
		}
		for _, p := range predictions {
			c.takePrediction(p)
		}
		c.batch.Set([]byte(markKind+topic), mark)
	})
}

// Expire drops the documents and the predictions that arrived before a time.
// The dates of the documents play no part.
func (b *Board) Expire(before time.Time) error {
	for {
		var documents, predictions int
		err := b.write(func(c *change) {
			documents = c.expireDocuments(before)
			predictions = c.expireLatest(before)
		})
		if err != nil {
			return err
		}
		if documents < expiredAtOnce && predictions < expiredAtOnce {
			return nil
		}
	}
}
