package story

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

const format = 1

// The keys of a store, and what each holds.
const (
	// markKey holds the caller's place in the stream of its own outputs.
	markKey = "mark"
	// storyPrefix and a story's id hold the story, as documents are compared with it.
	storyPrefix = "s/"
	// rollPrefix and a story's id hold the story's roll.
	rollPrefix = "r/"
	// leadPrefix and a document's id hold the lead of a document that is on a roll.
	leadPrefix = "d/"
)

// A Store is an Index that lasts, with the recent documents of each story. It is safe for concurrent use.
//
// It never waits for the disk. What a crash loses is either threaded again or restored.
type Store struct {
	db *pebble.DB

	// mu guards the fields below, and is held for the whole of a write.
	mu    sync.Mutex
	index *Index
	// lastJoined is the latest Thread.Joined of any document. Each new document is given a later time.
	lastJoined int64
	// failure is the error of the first write to fail. The index may then not match the disk, so
	// every later write fails too.
	failure error
}

// Open opens or makes the store in a folder. The clock now dates the documents as they join.
func Open(dir string, o Options, now func() time.Time) (*Store, error) {
	index, err := newIndex(o, now)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(dir, format, false)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, index: index}
	// Loading is a write, because it drops the stories that a lower Options.Stories has no room for.
	if err := s.write((*change).load); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// Mark returns the last mark that was given to Restore, or nil.
func (s *Store) Mark() ([]byte, error) { return store.Get(s.db, []byte(markKey)) }

// Thread returns a copy of a valid document, with its story and its place there. A document that comes again,
// or is corrected, keeps both. A version that is older than the version in the store is given only the story.
func (s *Store) Thread(in *schemas.Events) (*schemas.Events, error) {
	d := *in
	d.Thread = nil
	if err := s.write(func(c *change) { c.thread(&d) }); err != nil {
		return nil, err
	}
	return &d, nil
}

// Restore takes in documents that this store or another has threaded, with the caller's place among them.
// Where the store has put one of them elsewhere, the given document wins.
func (s *Store) Restore(documents []*schemas.Events, mark []byte) error {
	return s.write(func(c *change) {
		for _, d := range documents {
			c.restore(d)
		}
		c.Set([]byte(markKey), mark)
	})
}

func (s *Store) write(fill func(*change)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		return s.failure
	}
	s.failure = store.Update(s.db, pebble.NoSync, func(batch *store.Batch) {
		c := &change{Batch: batch, index: s.index, lastJoined: s.lastJoined}
		s.index.dropped = c.drop
		fill(c)
		s.index.dropped = nil
		s.lastJoined = c.lastJoined
	})
	return s.failure
}

// A change is one write to a store. It updates the index at once, and the disk when it is committed.
type change struct {
	*store.Batch
	index      *Index
	lastJoined int64
}

// load fills the index with the stored stories, in the order in which they last grew.
func (c *change) load() {
	var stories []*story
	c.Each(store.Within(storyPrefix), func(_, value []byte) bool {
		s := new(story)
		c.Check(store.Decode(value, s))
		stories = append(stories, s)
		return true
	})
	slices.SortFunc(stories, func(a, b *story) int { return cmp.Compare(a.Joined, b.Joined) })
	for _, s := range stories {
		c.index.put(s)
		c.lastJoined = s.Joined
	}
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
	r := &roll{Told: map[string]int64{}}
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
