package mine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A store's keys are documentPrefix and an id, for the latest pairs of a
// document, and markKey.
const (
	storeFormat    = 1
	documentPrefix = "d/"
	markKey        = "mark"
)

// A Store keeps the pairs of documents in pebble, and adds them to a
// Knowledge. It is safe for concurrent use.
type Store struct {
	mu        sync.Mutex
	db        *pebble.DB
	knowledge *Knowledge
}

// Open opens or makes the store in a folder, and adds its documents to k,
// which must have no other store.
func Open(dir string, k *Knowledge) (*Store, error) { return open(dir, k, false) }

// Read adds the documents of the store in a folder to k, and changes nothing there.
func Read(dir string, k *Knowledge) error {
	s, err := open(dir, k, true)
	if err != nil {
		return err
	}
	return s.Close()
}

func open(dir string, k *Knowledge, readOnly bool) (*Store, error) {
	db, err := store.Open(dir, storeFormat, readOnly)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, knowledge: k}
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := s.each(func(d *schemas.Pairs) { k.add(d, 1) }); err != nil {
		return nil, errors.Join(fmt.Errorf("read %s: %w", dir, err), db.Close())
	}
	return s, nil
}

func (s *Store) each(f func(*schemas.Pairs)) error {
	it, err := s.db.NewIter(store.Within(documentPrefix))
	if err != nil {
		return err
	}
	for it.First(); it.Valid() && err == nil; it.Next() {
		var d schemas.Pairs
		if err = schemas.Unmarshal(it.Value(), &d); err == nil {
			f(&d)
		}
	}
	return errors.Join(err, it.Close())
}

// Apply makes each record that supersedes its document's last one count in its
// place. It stores mark in the same write, so a caller who keeps its place in a
// stream there finds the two in step after a crash.
func (s *Store) Apply(docs []*schemas.Pairs, mark []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	batch := s.db.NewIndexedBatch()
	defer batch.Close()
	var changes [][2]*schemas.Pairs
	for _, d := range docs {
		old, err := replace(batch, d)
		if err != nil {
			return fmt.Errorf("store the pairs of %q: %w", d.ID, err)
		}
		if old != nil {
			changes = append(changes, [2]*schemas.Pairs{old, d})
		}
	}
	if err := batch.Set([]byte(markKey), mark, nil); err != nil {
		return err
	}
	if err := batch.Commit(pebble.Sync); err != nil {
		return err
	}
	k := s.knowledge
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, c := range changes {
		k.add(c[0], -1)
		k.add(c[1], 1)
	}
	return nil
}

// replace returns the record that d takes the place of, which is a tombstone
// for a new document. It returns nil if d is not the latest.
func replace(batch *pebble.Batch, d *schemas.Pairs) (*schemas.Pairs, error) {
	if err := Check(d); err != nil {
		return nil, err
	}
	key, old := []byte(documentPrefix+d.ID), new(schemas.Pairs)
	value, err := store.Get(batch, key)
	if err != nil {
		return nil, err
	}
	if value == nil {
		old.Deleted = true
	} else if err := schemas.Unmarshal(value, old); err != nil || !d.Supersedes(&old.Header) {
		return nil, err
	}
	if value, err = schemas.Marshal(d); err != nil {
		return nil, err
	}
	return old, batch.Set(key, value, nil)
}

// Has reports whether a record with an id is in force.
func (s *Store) Has(id string) (bool, error) {
	value, err := store.Get(s.db, []byte(documentPrefix+id))
	if value == nil {
		return false, err
	}
	var h schemas.Header
	err = schemas.Unmarshal(value, &h)
	return !h.Deleted, err
}

// Mark returns the last mark given to Apply, or nil.
func (s *Store) Mark() ([]byte, error) { return store.Get(s.db, []byte(markKey)) }

// Close closes the store. Its knowledge stays usable.
func (s *Store) Close() error { return s.db.Close() }
