package story

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/internal/story/clock"
	"ensue/internal/story/incident"
	"ensue/schemas"
)

const storeFormat = 2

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
	// leadPrefix and a document's id hold the lead of a document that is on a roll.
	leadPrefix = "d/"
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

// A Store is an Index that lasts, with the recent documents of each story. It is safe for concurrent use.
//
// It never waits for the disk. What a crash loses is either threaded again or restored.
type Store struct {
	db *pebble.DB

	// mu guards the fields below, and is held for the whole of each exported method.
	mu        sync.Mutex
	index     *Index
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
	index, err := newIndex(o, now)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(dir, storeFormat, false)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, index: index, incidents: incident.NewRegister(incidentPrefix, incident.DefaultCapacity)}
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
	s.mu.Lock()
	defer s.mu.Unlock()
	// If another instance's record has undone steps in mid-turn, their numbers have still gone out.
	if s.issued > s.progress.Applied {
		s.settleThrough(s.issued)
	}
	s.settleThrough(s.progress.Applied - mostSteps)
	s.batch = s.progress.Applied + 1
	out := make([]*schemas.Events, len(batch))
	for i, in := range batch {
		if err := check(in); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		d := *in
		d.Thread = nil
		s.fileWaiting(s.waitingFor(&d))
		s.write(func(c *change) { c.thread(&d) })
		if d.Thread != nil {
			d.Thread.Batch = s.batch
		}
		out[i] = &d
	}
	s.fileWaiting(0)
	s.issued = s.progress.Applied
	return out, s.failure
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
		s.index.dropped = c.drop
		fill(c)
		s.index.dropped = nil
		s.stale = wasStale
		c.Put([]byte(progressKey), s.progress)
	})
}

// load fills the index with the stored stories alone, in the order in which they last changed.
func (c *change) load() {
	var stories []*story
	c.Each(store.Within(storyPrefix), func(_, value []byte) bool {
		s := new(story)
		c.Check(store.Decode(value, s))
		stories = append(stories, s)
		return true
	})
	slices.SortFunc(stories, func(a, b *story) int {
		return cmp.Or(cmp.Compare(a.Touched, b.Touched), cmp.Compare(a.Floor, b.Floor))
	})
	c.index.replace(stories)
	c.incidents.Load(c.Batch)
}

// clock returns a copy of the stream's clock.
func (c *change) clock() *clock.Clock {
	stored := new(clock.Clock)
	c.Get([]byte(clockKey), stored)
	return stored
}

// save stores a story with its roll.
func (c *change) save(s *story, r *roll) {
	c.Put([]byte(storyPrefix+s.ID), s)
	c.Put([]byte(rollPrefix+s.ID), r)
}

// drop deletes a story with its roll and the leads of its documents.
func (c *change) drop(id string) {
	for _, m := range c.roll(id).Members {
		c.Delete([]byte(leadPrefix + m.ID))
	}
	c.Delete([]byte(storyPrefix+id), []byte(rollPrefix+id))
}

// roll returns the roll of a story, which is empty if the story is new.
func (c *change) roll(id string) *roll {
	r := new(roll)
	c.Get([]byte(rollPrefix+id), r)
	return r
}

// lead returns the stored lead of a document, or nil if the document is on no roll.
func (c *change) lead(id string) *schemas.Events {
	d := new(schemas.Events)
	if !c.GetRecord([]byte(leadPrefix+id), d) {
		return nil
	}
	return d
}

// leads returns the leads of the last few members that are not quiet, oldest first.
func (c *change) leads(members []member, most int) (leads []*schemas.Events) {
	for _, m := range slices.Backward(members) {
		if len(leads) == most {
			break
		}
		if m.Quiet {
			continue
		}
		if d := c.lead(m.ID); d != nil {
			leads = append(leads, d)
		}
	}
	slices.Reverse(leads)
	return leads
}
