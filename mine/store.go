package mine

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A store's keys are
//
//	d/ID                    the latest pairs of a document
//	c/LENGTH:ORIGINAL/ID    nothing; the key says that ID is a live duplicate of ORIGINAL
//	mark                    the caller's mark
//
// A document and its duplicates are a family, of which only one member counts. That representative
// is the original for as long as the original is live, and otherwise the duplicate with the least id.
const (
	storeFormat    = 1
	documentPrefix = "d/"
	markKey        = "mark"
)

func documentKey(id string) []byte { return []byte(documentPrefix + id) }

// copiesPrefix starts the keys of an original's duplicates. The length keeps ids with slashes apart.
func copiesPrefix(original string) string { return fmt.Sprintf("c/%d:%s/", len(original), original) }

func copyKey(duplicate *schemas.Pairs) []byte {
	return []byte(copiesPrefix(duplicate.DuplicateOf) + duplicate.ID)
}

// familyOf returns the id of the original in a record's family.
func familyOf(d *schemas.Pairs) string { return cmp.Or(d.DuplicateOf, d.ID) }

func liveDuplicate(d *schemas.Pairs) bool { return live(d) && d.DuplicateOf != "" }

// A Store keeps the pairs of documents in pebble, and adds them to a
// Knowledge. It is safe for concurrent use.
type Store struct {
	// mu makes the knowledge take changes in the order in which they were stored.
	mu        sync.Mutex
	db        *pebble.DB
	knowledge *Knowledge
}

// Open opens or makes the store in a folder, and adds its documents to k,
// which must have no other store.
func Open(dir string, k *Knowledge) (*Store, error) { return open(dir, k, false) }

// Read adds the documents of the store in a folder to k, and changes nothing in the folder.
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
	err = s.each(nil, func(d *schemas.Pairs, counts bool) {
		k.note(d, put)
		if counts {
			k.choose(d, put)
		}
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("read %s: %w", dir, err), db.Close())
	}
	return s, nil
}

// each gives visit every stored record, and says whether the record represents its family.
// If wanted is not nil, it is shown the bytes of each record first, and a record that it refuses is not decoded.
func (s *Store) each(wanted func(record []byte) bool, visit func(d *schemas.Pairs, counts bool)) error {
	r := store.NewReader(s.db)
	r.Each(store.Within(documentPrefix), func(_, value []byte) bool {
		if wanted != nil && !wanted(value) {
			return true
		}
		d := new(schemas.Pairs)
		if err := schemas.Unmarshal(value, d); err != nil {
			r.Check(err)
			return false
		}
		counted := d
		if d.DuplicateOf != "" {
			counted = representative(r, d.DuplicateOf)
		}
		if r.Err() != nil {
			return false
		}
		visit(d, live(counted) && counted.ID == d.ID)
		return true
	})
	return r.Err()
}

// Apply stores each record that supersedes the stored record of its document, and updates the knowledge
// to match. It stores mark in the same write. So a caller whose mark is its place in a stream
// finds, after a crash, that the mark and the records are in step.
func (s *Store) Apply(docs []*schemas.Pairs, mark []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var c changes
	var failed *schemas.Pairs
	err := store.Update(s.db, pebble.Sync, func(b *store.Batch) {
		for _, d := range docs {
			c.replace(b, d)
			if b.Err() != nil {
				failed = d
				return
			}
		}
		b.Set([]byte(markKey), mark)
	})
	if failed != nil {
		return fmt.Errorf("store the pairs of %q: %w", failed.ID, err)
	}
	if err != nil {
		return err
	}
	s.knowledge.apply(c)
	return nil
}

// A swap puts one record in the place of another. Either may be nil.
type swap struct{ old, next *schemas.Pairs }

// changes collects what a batch does, so that the knowledge can follow once the batch is committed.
type changes struct {
	// stored has the swaps of documents' records, and counted has the swaps of families' representatives.
	stored, counted []swap
}

// replace stores a record, unless the store has a record that is as late for the same document.
func (c *changes) replace(b *store.Batch, d *schemas.Pairs) {
	if err := Check(d); err != nil {
		b.Check(err)
		return
	}
	old := latest(&b.Reader, d.ID)
	if old != nil && !d.Supersedes(&old.Header) {
		return
	}
	// A correction may move the document from one family to another.
	families := []string{familyOf(d)}
	if old != nil && familyOf(old) != familyOf(d) {
		families = append(families, familyOf(old))
	}
	counted := make([]swap, len(families))
	for i, family := range families {
		counted[i].old = representative(&b.Reader, family)
	}

	if liveDuplicate(old) {
		b.Delete(copyKey(old))
	}
	if liveDuplicate(d) {
		b.Set(copyKey(d), nil)
	}
	b.PutRecord(documentKey(d.ID), d)

	for i, family := range families {
		counted[i].next = representative(&b.Reader, family)
	}
	c.stored = append(c.stored, swap{old: old, next: d})
	c.counted = append(c.counted, counted...)
}

// apply makes the knowledge follow a batch that its store has committed.
func (k *Knowledge) apply(c changes) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, s := range c.stored {
		k.note(s.old, takeBack)
		k.note(s.next, put)
	}
	for _, s := range c.counted {
		k.choose(s.old, takeBack)
		k.choose(s.next, put)
	}
}

// representative returns the record that counts for an original and its duplicates, or nil.
func representative(r *store.Reader, original string) *schemas.Pairs {
	if d := latest(r, original); live(d) && d.DuplicateOf == "" {
		return d
	}
	prefix := copiesPrefix(original)
	var first *schemas.Pairs
	r.Each(store.Within(prefix), func(key, _ []byte) bool {
		first = latest(r, string(key[len(prefix):]))
		return false
	})
	return first
}

// latest returns the stored record of a document, or nil.
func latest(r *store.Reader, id string) *schemas.Pairs {
	d := new(schemas.Pairs)
	if !r.GetRecord(documentKey(id), d) {
		return nil
	}
	return d
}

// Has reports whether a record with an id is in force.
func (s *Store) Has(id string) (bool, error) {
	r := store.NewReader(s.db)
	d := latest(r, id)
	return live(d), r.Err()
}

// Mark returns the last mark given to Apply, or nil.
func (s *Store) Mark() ([]byte, error) {
	r := store.NewReader(s.db)
	mark := r.Bytes([]byte(markKey))
	return mark, r.Err()
}

// Close closes the store. Its knowledge stays usable.
func (s *Store) Close() error { return s.db.Close() }
