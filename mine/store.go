package mine

import (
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
//	o/ID                    nothing; the key says that ID has a sketch, and counts for its family
//	s/...                   the lineup of the live records that have a sketch
//	c/LENGTH:ORIGINAL/ID    nothing; the key says that ID is live, and names ORIGINAL in its DuplicateOf
//	mark                    the caller's mark
//
// A store of format 1 has no record with a sketch, and so it is a sound store of format 2.
const (
	storeFormat    = 2
	documentPrefix = "d/"
	markKey        = "mark"
)

func documentKey(id string) []byte { return []byte(documentPrefix + id) }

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

// each gives visit every stored record, and says whether the record counts for its family.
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
		counted := counts(r, d)
		if r.Err() != nil {
			return false
		}
		visit(d, counted)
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
	// stored has the swaps of documents' records, and counted has the swaps of the records that count.
	stored, counted []swap
}

// replace stores a record, unless the store has a record that is as late for the same document.
func (c *changes) replace(b *store.Batch, d *schemas.Pairs) {
	if err := Check(d); err != nil {
		b.Check(err)
		return
	}
	old := latest(&b.Reader, d.ID)
	if old != nil && !replaces(d, old) {
		return
	}
	// A correction may move the document from one named family to another.
	families := []string{familyOf(d)}
	if old != nil && familyOf(old) != familyOf(d) {
		families = append(families, familyOf(old))
	}
	heads := make([]swap, len(families))
	for i, family := range families {
		heads[i].old = unsketchedHead(&b.Reader, family)
	}

	affected := c.leave(b, old)
	b.PutRecord(documentKey(d.ID), d)
	affected = append(affected, join(b, d)...)
	c.stored = append(c.stored, swap{old: old, next: d})

	for i, family := range families {
		heads[i].next = unsketchedHead(&b.Reader, family)
		if (heads[i].old == nil) != (heads[i].next == nil) {
			eachDuplicate(&b.Reader, family, func(id string) bool {
				affected = append(affected, id)
				return true
			})
		}
	}
	c.counted = append(c.counted, heads...)
	c.judge(b, d)
	slices.Sort(affected)
	for _, id := range slices.Compact(affected) {
		c.judge(b, latest(&b.Reader, id))
	}
}

// replaces reports whether a record takes the place of a stored record of its document.
// Of two records of one version, the record with a sketch wins.
func replaces(d, old *schemas.Pairs) bool {
	gainsSketch := sketched(d) && !sketched(old)
	return d.Supersedes(&old.Header) || gainsSketch && !old.Supersedes(&d.Header)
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
