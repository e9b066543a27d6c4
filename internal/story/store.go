package story

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/internal/story/clock"
	"ensue/internal/story/grouping"
	"ensue/internal/story/incident"
	"ensue/internal/sys"
	"ensue/schemas"
)

const storeFormat = 3

// The keys of a store, and what each holds.
const (
	// markKey holds the caller's place in the stream of its own outputs.
	markKey = "mark"
	// progressKey holds the store's place in the sequence of those outputs.
	progressKey = "progress"
	// clockKey holds the stream's clock.
	clockKey = "clock"
	// storyPrefix and a story's id hold the story, as documents are compared with it.
	storyPrefix = "s/"
	// rollPrefix and a story's id hold the story's roll.
	rollPrefix = "r/"
	// profilePrefix and a document's id hold the profile of a document that is on a roll.
	profilePrefix = "p/"
	// situationPrefix and a situation's id hold its profile, if it has had more than one story.
	situationPrefix = "g/"
	// mergedPrefix and a story's id hold the id of the story that it was merged into.
	mergedPrefix = "m/"
	// filingPrefix and a document's id hold the document's filing.
	filingPrefix = "f/"
	// secondPrefix and a second since 1970 hold the highest Joined that has been given in that second.
	secondPrefix = "t/"
	// copiesPrefix starts the keys of the index of originals.
	copiesPrefix = "c/"
	// incidentPrefix starts the keys of the register of incidents.
	incidentPrefix = "i/"
	// stepPrefix and an output's number hold the step that can undo the output.
	stepPrefix = "u/"
	// parkedPrefix and an output's number hold the output, if it has come before its turn.
	parkedPrefix = "w/"
)

// ErrInvalid is wrapped in the error for a document that cannot be threaded.
var ErrInvalid = errors.New("cannot thread the document")

// A Store threads documents, and keeps what it needs for that on disk. It is safe for concurrent use.
//
// It never waits for the disk. What a crash loses is either threaded again or restored.
type Store struct {
	db  *pebble.DB
	now func() time.Time

	// mu guards the fields below, and is held for the whole of each exported method.
	mu        sync.Mutex
	index     *grouping.Index
	incidents *incident.Register
	// stale says that the index must be loaded again, because it does not match the disk.
	stale    bool
	progress progress
	// waiting has the filings of the records that lie beyond a gap in the last batch, in order.
	waiting []*filing
	// batch is the first number of the last call of Thread, and issued is the last number that has gone out.
	batch, issued int64
	// failure is the error of the first read or write to fail. Every later one then does nothing.
	failure error
}

// Open opens or makes the store in a folder. The clock now stands in for the arrival of a document that has none.
func Open(dir string, o Options, now func() time.Time) (*Store, error) {
	index, err := newIndex(o, nil)
	if err != nil {
		return nil, err
	}
	return openWith(dir, index, now)
}

func openWith(dir string, index *grouping.Index, now func() time.Time) (*Store, error) {
	db, err := store.Open(dir, storeFormat, false, func(o *pebble.Options) {
		// Most of what a document writes is overwritten or deleted within moments, and a larger table in memory
		// spares the disk that. The cache must hold those tables as well as the files' filters.
		o.MemTableSize = 16 << 20
		o.CacheSize = 64 << 20
	})
	if err != nil {
		return nil, err
	}
	incidents := incident.NewRegister(incidentPrefix, incident.DefaultCapacity)
	s := &Store{db: db, now: now, index: index, incidents: incidents}
	s.read(func(c *change) { c.Get([]byte(progressKey), &c.progress) })
	s.write((*change).upgrade)
	// Loading is a write, because it drops the stories that a lower Options.Stories has no room for.
	s.write((*change).load)
	if s.failure != nil {
		return nil, errors.Join(s.failure, db.Close())
	}
	return s, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// Mark returns the last mark that was given to Restore, or nil.
func (s *Store) Mark() ([]byte, error) { return store.Get(s.db, []byte(markKey)) }

// Restore takes in records from the topic of the outputs, with the caller's place among them. They may be this
// store's or another's, and in any order. Where the store has done otherwise, the records win.
func (s *Store) Restore(documents []*schemas.Events, mark []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range documents {
		s.restore(d)
	}
	s.write(func(c *change) { c.Set([]byte(markKey), mark) })
	return s.failure
}

// Begin starts the store's turn at threading. Restore must have been given all that the topic holds.
// The store forgets whatever it has threaded that is not on the topic.
func (s *Store) Begin() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.undoAfter(s.progress.Settled)
	s.settleParked()
	s.settleThrough(s.progress.LastBatch - 1)
	s.listWaiting()
	s.issued = s.progress.Applied
	return s.failure
}

// Thread returns a copy of each document of a batch, with its story and its place there. A document that comes again,
// or is corrected, keeps both. A version that is older than the version in the store is given only the story.
//
// The caller must write the outputs to the topic after those of the batch before, or else call Discard.
func (s *Store) Thread(batch []*schemas.Events) ([]*schemas.Events, error) {
	out, fingerprints, err := prepare(batch)
	s.mu.Lock()
	defer s.mu.Unlock()
	// If another instance's record has undone steps in mid-turn, their numbers have still gone out.
	if s.issued > s.progress.Applied {
		s.settleThrough(s.issued)
	}
	s.settleThrough(s.progress.Applied - mostSteps)
	s.batch = s.progress.Applied + 1
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	for i, d := range out {
		s.fileWaiting(s.waitingFor(d))
		s.write(func(c *change) { c.thread(d, fingerprints[i]) })
		if d.Thread != nil {
			d.Thread.Batch = s.batch
		}
	}
	s.fileWaiting(0)
	s.issued = s.progress.Applied
	return out, s.failure
}

// prepare returns a stamped copy of each document, with its fingerprint. It needs no state, so it uses every core.
func prepare(batch []*schemas.Events) ([]*schemas.Events, []*fingerprint, error) {
	out := make([]*schemas.Events, len(batch))
	fingerprints := make([]*fingerprint, len(batch))
	return out, fingerprints, sys.InParallel(len(batch), func(i int) (err error) {
		d := *batch[i]
		d.Thread = nil
		out[i] = &d
		if err := check(&d); err != nil {
			return err
		}
		fingerprints[i], err = fingerprintOf(&d)
		return err
	})
}

func check(d *schemas.Events) error {
	if len(d.Story) > schemas.MaxField {
		return fmt.Errorf(`"story" has %d bytes and the limit is %d`, len(d.Story), schemas.MaxField)
	}
	return d.Validate()
}

// Discard undoes the last call of Thread, which has failed or whose outputs will not be written.
func (s *Store) Discard() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.undoAfter(s.batch - 1)
	s.listWaiting()
	s.issued = s.progress.Applied
	return s.failure
}

// A change is one write to a store. It updates the store's memory at once, and the disk when it is committed.
type change struct {
	*store.Batch
	*Store
}

// read lends a change that writes nothing.
func (s *Store) read(use func(*change)) {
	if s.failure == nil {
		s.failure = store.Update(s.db, pebble.NoSync, func(batch *store.Batch) { use(&change{batch, s}) })
	}
}

// write commits what fill does, with the store's progress.
func (s *Store) write(fill func(*change)) {
	s.read(func(c *change) {
		// If fill panics, the index has changes that the disk has not.
		wasStale := s.stale
		s.stale = true
		fill(c)
		s.stale = wasStale
		c.Put([]byte(progressKey), s.progress)
	})
}

// clock returns a copy of the stream's clock.
func (c *change) clock() *clock.Clock {
	stored := new(clock.Clock)
	c.Get([]byte(clockKey), stored)
	return stored
}

// fingerprint returns the fingerprint of a valid record from the topic, which it works out if it must.
func (c *change) fingerprint(d *schemas.Events) *fingerprint {
	stamped := *d
	f, err := fingerprintOf(&stamped)
	c.Check(err)
	return f
}
