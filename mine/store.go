package mine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A store's keys are
//
//	d/ID                    the latest pairs of a document
//	c/LENGTH:ORIGINAL/ID    nothing; the document is a live duplicate
//	mark                    the caller's mark
//
// Of a document and its duplicates one counts: the original while it stands, and
// else the duplicate with the least id.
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
	if err := s.each(nil, func(d *schemas.Pairs, counts bool) {
		if k.note(d, 1); counts {
			k.choose(d, 1)
		}
	}); err != nil {
		return nil, errors.Join(fmt.Errorf("read %s: %w", dir, err), db.Close())
	}
	return s, nil
}

// each gives f the stored documents. If wanted is set, it passes over those whose bytes that refuses.
func (s *Store) each(wanted func([]byte) bool, f func(d *schemas.Pairs, counts bool)) error {
	it, err := s.db.NewIter(store.Within(documentPrefix))
	if err != nil {
		return err
	}
	for it.First(); it.Valid() && err == nil; it.Next() {
		if wanted != nil && !wanted(it.Value()) {
			continue
		}
		var d schemas.Pairs
		counted := &d
		if err = schemas.Unmarshal(it.Value(), &d); err == nil && d.DuplicateOf != "" {
			counted, err = representative(s.db, d.DuplicateOf)
		}
		if err == nil {
			f(&d, live(counted) && counted.ID == d.ID)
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
	var c changes
	for _, d := range docs {
		if err := c.replace(batch, d); err != nil {
			return fmt.Errorf("store the pairs of %q: %w", d.ID, err)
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
	for _, pair := range c.held {
		k.note(pair[0], -1)
		k.note(pair[1], 1)
	}
	for _, pair := range c.counted {
		k.choose(pair[0], -1)
		k.choose(pair[1], 1)
	}
	return nil
}

// changes has pairs of an old record and a new one, of which either may be nil.
type changes struct{ held, counted [][2]*schemas.Pairs }

// replace stores a record, unless it is not the latest of its document.
func (c *changes) replace(batch *pebble.Batch, d *schemas.Pairs) error {
	old, err := get(batch, d.ID)
	if err := cmp.Or(Check(d), err); err != nil || old != nil && !d.Supersedes(&old.Header) {
		return err
	}
	families := []string{cmp.Or(d.DuplicateOf, d.ID)}
	if old != nil {
		families = slices.Compact(append(families, cmp.Or(old.DuplicateOf, d.ID)))
	}
	counted := make([][2]*schemas.Pairs, len(families))
	look := func(when int) {
		for i := 0; i < len(families) && err == nil; i++ {
			counted[i][when], err = representative(batch, families[i])
		}
	}
	if look(0); live(old) && old.DuplicateOf != "" {
		err = errors.Join(err, batch.Delete([]byte(copiesOf(old.DuplicateOf)+d.ID), nil))
	}
	if live(d) && d.DuplicateOf != "" {
		err = errors.Join(err, batch.Set([]byte(copiesOf(d.DuplicateOf)+d.ID), nil, nil))
	}
	value, bad := schemas.Marshal(d)
	err = errors.Join(err, bad, batch.Set([]byte(documentPrefix+d.ID), value, nil))
	look(1)
	c.held, c.counted = append(c.held, [2]*schemas.Pairs{old, d}), append(c.counted, counted...)
	return err
}

func copiesOf(original string) string { return fmt.Sprintf("c/%d:%s/", len(original), original) }

// representative returns the record that counts for a document and its duplicates, or nil.
func representative(r pebble.Reader, original string) (*schemas.Pairs, error) {
	if d, err := get(r, original); err != nil || live(d) && d.DuplicateOf == "" {
		return d, err
	}
	it, err := r.NewIter(store.Within(copiesOf(original)))
	if err != nil {
		return nil, err
	}
	var d *schemas.Pairs
	if it.First() {
		d, err = get(r, string(it.Key()[len(copiesOf(original)):]))
	}
	return d, errors.Join(err, it.Close())
}

// get returns the latest record of a document, or nil.
func get(r pebble.Reader, id string) (*schemas.Pairs, error) {
	value, err := store.Get(r, []byte(documentPrefix+id))
	if value == nil {
		return nil, err
	}
	d := new(schemas.Pairs)
	return d, schemas.Unmarshal(value, d)
}

// Has reports whether a record with an id is in force.
func (s *Store) Has(id string) (bool, error) {
	d, err := get(s.db, id)
	return live(d), err
}

// Mark returns the last mark given to Apply, or nil.
func (s *Store) Mark() ([]byte, error) { return store.Get(s.db, []byte(markKey)) }

// Close closes the store. Its knowledge stays usable.
func (s *Store) Close() error { return s.db.Close() }
