package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/gofrs/flock"

	"ensue/internal/store"
)

// scratchDir is in the data folder, because the system's temporary folder may be small or held in memory.
const scratchDir = "scratch"

// A scratch is a database for what a run must sort, so that memory does not grow with the input.
// It is opened when it is first needed, and nothing in it outlives the run.
type scratch struct {
	data string

	mu     sync.Mutex
	lock   *flock.Flock
	dir    string
	db     *pebble.DB
	spools uint64
}

// open takes the first folder that no other process holds, and clears what a killed process left there.
func (s *scratch) open() error {
	parent := filepath.Join(s.data, scratchDir)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	for n := 1; s.lock == nil; n++ {
		s.dir = filepath.Join(parent, fmt.Sprint(n))
		lock := flock.New(s.dir + ".lock")
		free, err := lock.TryLock()
		if err != nil {
			return err
		}
		if free {
			s.lock = lock
		}
	}
	if err := os.RemoveAll(s.dir); err != nil {
		return err
	}
	db, err := store.Open(s.dir, 1, false)
	s.db = db
	return err
}

func (s *scratch) close() error {
	if s.lock == nil {
		return nil
	}
	var err error
	if s.db != nil {
		err = s.db.Close()
	}
	return errors.Join(err, os.RemoveAll(s.dir), s.lock.Close())
}

// newSpool returns an empty spool. Its owner must clear it, unless the run is ending.
func (s *scratch) newSpool() (*spool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		if err := s.open(); err != nil {
			return nil, fmt.Errorf("make room to sort by date: %w", err)
		}
	}
	s.spools++
	prefix := binary.BigEndian.AppendUint64([]byte{'s'}, s.spools)
	return &spool{db: s.db, prefix: string(prefix) + "/"}, nil
}

// A spool is a sorted map on disk, which is mostly emptied from its front. It is for one goroutine.
type spool struct {
	db     *pebble.DB
	prefix string
	// floor is no greater than any key, so that finding the front skips the entries that were removed.
	floor []byte
	count int
}

type spoolEntry struct{ key, value []byte }

func (s *spool) stored(key []byte) []byte { return append([]byte(s.prefix), key...) }

// put stores a value under a key that the spool does not have.
func (s *spool) put(key []byte, value any) error {
	if s.count == 0 || bytes.Compare(key, s.floor) < 0 {
		s.floor = key
	}
	s.count++
	return s.set(key, value)
}

// set stores a value in a spool that is used only through set and get.
func (s *spool) set(key []byte, value any) error {
	encoded, err := store.Encode(value)
	if err != nil {
		return err
	}
	return s.db.Set(s.stored(key), encoded, pebble.NoSync)
}

// get decodes the value of a key, and leaves into as it is if the key has none.
func (s *spool) get(key []byte, into any) error {
	r := store.NewReader(s.db)
	r.Get(s.stored(key), into)
	return r.Err()
}

// remove takes out a key that put has stored.
func (s *spool) remove(key []byte) error {
	s.count--
	return s.db.Delete(s.stored(key), pebble.NoSync)
}

// front returns the first entries, up to a number, and leaves them in the spool.
func (s *spool) front(most int) (entries []spoolEntry, err error) {
	if s.count == 0 {
		return nil, nil
	}
	bounds := store.Within(s.prefix)
	bounds.LowerBound = s.stored(s.floor)
	r := store.NewReader(s.db)
	r.Each(bounds, func(key, value []byte) bool {
		entries = append(entries, spoolEntry{slices.Clone(key[len(s.prefix):]), slices.Clone(value)})
		return len(entries) < most
	})
	if len(entries) > 0 {
		s.floor = entries[0].key
	}
	return entries, r.Err()
}

// clear removes every entry. It deletes key by key, since many small range deletions would slow every later read.
func (s *spool) clear() error {
	r := store.NewReader(s.db)
	r.Each(store.Within(s.prefix), func(key, _ []byte) bool {
		r.Check(s.db.Delete(key, pebble.NoSync))
		return true
	})
	s.count = 0
	return r.Err()
}
