package board

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

const format = 3

// A Board is safe for concurrent use.
type Board struct {
	db  *pebble.DB
	now func() time.Time
	// lasting says that the board is no shadow, so what it writes is there for the next reader.
	lasting bool

	// mu is held for the whole of a write.
	mu sync.Mutex
}

// Open opens or makes the board in a folder. The clock now stands in for the arrival of a record that has none.
func Open(dir string, now func() time.Time) (*Board, error) {
	db, err := store.Open(dir, format, false, store.DropJournals, func(o *pebble.Options) {
		// A command that reads beside a running pipeline must first replay what has not been flushed.
		o.MemTableSize = 8 << 20
		o.CacheSize = 64 << 20
		o.Levels[0].BlockSize = 16 << 10
	})
	if err != nil {
		return nil, err
	}
	b := &Board{db: db, now: now, lasting: !store.IsShadow(dir)}
	if err := b.upgrade(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return b, nil
}

// Close closes the board. It leaves nothing for the next reader to replay.
func (b *Board) Close() error {
	if !b.lasting {
		return b.db.Close()
	}
	return errors.Join(b.db.Flush(), b.db.Close())
}

// Mark returns the last mark that was given to Apply for a topic, or nil.
func (b *Board) Mark(topic string) ([]byte, error) { return store.Get(b.db, []byte(markKind+topic)) }

// Apply takes in threaded events and predictions, with the caller's place in their topic.
func (b *Board) Apply(events []*schemas.Events, predictions []*schemas.Prediction, topic string, mark []byte) error {
	return b.write(func(c *change) {
		for _, d := range events {
			c.takeEvents(d)
		}
		for _, p := range predictions {
			c.takePrediction(p, c.arrival(&p.Header))
		}
		c.batch.Set([]byte(markKind+topic), mark)
	})
}

// Count returns how many stories there are.
func (b *Board) Count() (int, error) {
	return read(b, func(r reader) int { return r.state().Stories })
}

// Clock returns the time on the stream's clock. Until the stream has had a dated document, it returns the time of
// the latest document, and with no documents it returns the zero time.
func (b *Board) Clock() (time.Time, error) {
	return read(b, func(r reader) time.Time {
		s := r.state()
		now, _ := time.Parse(time.RFC3339, cmp.Or(s.Clock, s.Latest))
		return now
	})
}

// A reader reads a snapshot of the board, or the board as a write has left it so far.
type reader struct {
	*store.Reader
	// snapshot is nil in a write.
	snapshot *pebble.Snapshot
}

// read returns what ask finds in a snapshot of a board.
func read[T any](b *Board, ask func(reader) T) (T, error) {
	snapshot := b.db.NewSnapshot()
	defer snapshot.Close()
	r := reader{Reader: store.NewReader(snapshot), snapshot: snapshot}
	answer := ask(r)
	if err := r.Err(); err != nil {
		return *new(T), err
	}
	return answer, nil
}

// state is what is kept of the board as a whole.
type state struct {
	// Stories and Incidents count those that have documents.
	Stories, Incidents int
	// Issued is the last number that has been given out.
	Issued number
	// Clock is the latest time that the stream's clock has shown, and Latest is the time of the latest document.
	// Both are in RFC 3339 and UTC, in which a later time is a greater string.
	Clock, Latest string
}

func (r reader) state() (s state) {
	r.Get([]byte(stateKey), &s)
	return s
}
