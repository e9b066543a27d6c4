package store

import (
	"bytes"
	"cmp"
	"errors"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/vmihailenco/msgpack/v5"

	"ensue/schemas"
)

// A Reader reads a database, a snapshot or a batch. It keeps its first error, so that a caller
// can make many reads and check Err once. It is for one goroutine.
type Reader struct {
	from pebble.Reader
	err  error
	// seen, if it is not nil, has the value of each key that has been read and not since written.
	seen map[string][]byte
}

// NewReader returns a reader that has no error yet.
func NewReader(from pebble.Reader) *Reader { return &Reader{from: from} }

// Err returns the first error of the reader.
func (r *Reader) Err() error { return r.err }

// Check notes errors of the caller's own as the reader's.
func (r *Reader) Check(errs ...error) { r.err = cmp.Or(r.err, explain(errors.Join(errs...))) }

// Bytes returns a copy of a key's value, or nil if the key has none.
func (r *Reader) Bytes(key []byte) []byte {
	if value, isSeen := r.seen[string(key)]; isSeen {
		return value
	}
	value, err := Get(r.from, key)
	r.Check(err)
	if r.seen != nil && err == nil {
		r.seen[string(key)] = value
	}
	return value
}

// Get decodes a value that Put stored, and reports whether it has done so.
func (r *Reader) Get(key []byte, into any) bool {
	value := r.Bytes(key)
	if value == nil {
		return false
	}
	err := Decode(value, into)
	r.Check(err)
	return err == nil
}

// GetRecord decodes a record that PutRecord stored, and reports whether it has done so.
func (r *Reader) GetRecord(key []byte, into schemas.Record) bool {
	value := r.Bytes(key)
	if value == nil {
		return false
	}
	err := schemas.Unmarshal(value, into)
	r.Check(err)
	return err == nil
}

// Each gives visit the entries within some bounds, in order, for as long as it returns true.
// The key and the value are valid only until visit returns.
func (r *Reader) Each(bounds *pebble.IterOptions, visit func(key, value []byte) (more bool)) {
	r.Iterate(bounds, func(it *pebble.Iterator) {
		for ok := it.First(); ok && r.err == nil; ok = it.Next() {
			if !visit(it.Key(), it.Value()) {
				return
			}
		}
	})
}

// Iterate lends an iterator to a caller that must seek or go backwards.
func (r *Reader) Iterate(bounds *pebble.IterOptions, use func(*pebble.Iterator)) {
	it, err := r.from.NewIter(bounds)
	if err != nil {
		r.Check(err)
		return
	}
	use(it)
	r.Check(it.Close())
}

// A Batch is a set of writes that take effect together. Its reads see its own writes.
type Batch struct {
	Reader
	batch *pebble.Batch
	// formers has what Remember has noted, and written has the keys of those.
	db      *pebble.DB
	formers []Former
	written map[string]bool
}

// Update commits the writes that fill makes, unless any of its reads or writes has failed.
// Durability is pebble.Sync, or pebble.NoSync for what can be read again from a topic.
func Update(db *pebble.DB, durability *pebble.WriteOptions, fill func(*Batch)) error {
	batch := db.NewIndexedBatch()
	defer batch.Close()
	b := &Batch{Reader: Reader{from: batch}, batch: batch, db: db}
	fill(b)
	if b.err != nil {
		return b.err
	}
	return batch.Commit(durability)
}

// Set stores some bytes under a key.
func (b *Batch) Set(key, value []byte) {
	b.noteFormer(key)
	b.Check(b.batch.Set(key, value, nil))
}

// Put stores a value in the form of Encode.
func (b *Batch) Put(key []byte, v any) {
	value, err := Encode(v)
	b.Check(err)
	b.Set(key, value)
}

// PutRecord stores a record with its format version, as a topic would hold it.
func (b *Batch) PutRecord(key []byte, record schemas.Record) {
	value, err := schemas.Marshal(record)
	b.Check(err)
	b.Set(key, value)
}

// Delete removes some keys.
func (b *Batch) Delete(keys ...[]byte) {
	for _, key := range keys {
		b.noteFormer(key)
		b.Check(b.batch.Delete(key, nil))
	}
}

// DeleteRange removes every key within some bounds.
func (b *Batch) DeleteRange(bounds *pebble.IterOptions) {
	b.Check(b.batch.DeleteRange(bounds.LowerBound, bounds.UpperBound, nil))
}

// Encode returns the msgpack form of a value. A field is named by its msgpack tag, or else by its json tag.
func Encode(v any) ([]byte, error) {
	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b)
	b.Reset()
	e := msgpack.NewEncoder(b)
	e.SetCustomStructTag("json")
	e.UseCompactInts(true)
	err := e.Encode(v)
	return bytes.Clone(b.Bytes()), err
}

// buffers saves each encoding from growing a buffer of its own by steps.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Decode reads what Encode wrote.
func Decode(value []byte, into any) error {
	d := msgpack.NewDecoder(bytes.NewReader(value))
	d.SetCustomStructTag("json")
	return d.Decode(into)
}
