// Package board keeps the stories that a pipeline has threaded, and scores
// their forecasts against what they went on to tell.
//
// It is a view of two topics. What it holds does not depend on how the records
// of the two interleave, or on how often one is delivered.
package board

import (
	"encoding/binary"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"ensue/internal/store"
	"ensue/schemas"
)

const (
	format = 1
	// window is how many documents of a story are shown, and how many after a forecast can make it come true.
	window = 50
	// mostSentences is how much of a document is kept.
	mostSentences = 200
)

// A Board is safe for concurrent use.
type Board struct {
	db  *pebble.DB
	now func() time.Time
	// mu is held to write. Recent has entries as they are stored, for the writer alone.
	mu     sync.Mutex
	recent *simplelru.LRU[place, *entry]
}

// Open opens or makes the board in a folder.
func Open(dir string, now func() time.Time) (*Board, error) {
	// Its keys are hashes, so every flush overlaps every file. Large flushes keep down the merging.
	db, err := store.Open(dir, format, false, func(o *pebble.Options) { o.MemTableSize, o.CacheSize, o.L0CompactionThreshold = 24<<20, 64<<20, 8 })
	if err != nil {
		return nil, err
	}
	recent, err := simplelru.NewLRU[place, *entry](40*window, nil)
	return &Board{db: db, now: now, recent: recent}, err
}

// Close closes the board.
func (b *Board) Close() error { return b.db.Close() }

// Mark returns the last one given to Apply for a topic, or nil.
func (b *Board) Mark(topic string) ([]byte, error) { return store.Get(b.db, []byte(marksKey+topic)) }

// Apply takes in threaded events and predictions, with the caller's place in their topic.
// Of the events of one document, the last to be applied count.
func (b *Board) Apply(events []*schemas.Events, predictions []*schemas.Prediction, topic string, mark []byte) error {
	return b.write(func(c *change) {
		for _, d := range events {
			c.takeEvents(d)
		}
		for _, p := range predictions {
			c.takePrediction(p)
			c.takeLatest(p)
		}
		c.check(c.batch.Set([]byte(marksKey+topic), mark, nil))
	})
}

// Expire drops the documents that came before a time, with their scores.
func (b *Board) Expire(before time.Time) (err error) {
	const atOnce = 256
	for full := true; full && err == nil; {
		err = b.write(func(c *change) {
			var old []place
			c.check(store.Each(c.batch, &pebble.IterOptions{LowerBound: []byte(ageKind), UpperBound: timeKey(ageKind, before.UnixMicro(), storyKey{})}, func(key, _ []byte) (bool, error) {
				key = key[len(ageKind):]
				old = append(old, place{storyKey(key[8:]), int64(binary.BigEndian.Uint64(key))})
				return len(old) < atOnce, nil
			}))
			for _, at := range old {
				c.remove(at)
			}
			full = max(len(old), c.expireLatest(before, atOnce)) == atOnce
		})
	}
	return err
}
