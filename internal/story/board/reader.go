package board

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/vmihailenco/msgpack/v5"

	"ensue/internal/store"
)

// A reader keeps its first error.
type reader struct {
	from pebble.Reader
	// recent is nil but for the writer.
	recent *simplelru.LRU[place, *entry]
	err    error
}

func (r *reader) check(errs ...error) { r.err = cmp.Or(r.err, errors.Join(errs...)) }

// get reports whether a key has a value, and decodes it.
func (r *reader) get(key []byte, into any) bool {
	value, err := store.Get(r.from, key)
	if value != nil {
		err = decode(value, into)
	}
	r.check(err)
	return value != nil && err == nil
}

// entry decodes that of a place. With no value, it is a new one.
func (r *reader) entry(at place, value []byte) *entry {
	if r.recent != nil && value != nil {
		if e, ok := r.recent.Get(at); ok {
			return e
		}
	}
	e := &entry{Joined: at.Joined}
	if value != nil {
		r.check(decode(value, e))
	}
	if r.recent != nil {
		r.recent.Add(at, e)
	}
	return e
}

// entries returns those of a story from one time to another, with so many more on each side.
func (r *reader) entries(s storyKey, from, to int64, before, after int) (list []*entry) {
	it, err := r.from.NewIter(s.entries())
	if r.check(err); err != nil {
		return nil
	}
	take := func() *entry {
		e := r.entry(place{s, int64(binary.BigEndian.Uint64(it.Key()[len(it.Key())-8:]))}, it.Value())
		if e.Read {
			list = append(list, e)
		}
		return e
	}
	for ok := it.SeekLT(place{s, from}.key(entryKind)); ok && len(list) < before; ok = it.Prev() {
		take()
	}
	slices.Reverse(list)
	for ok, past := it.SeekGE(place{s, from}.key(entryKind)), 0; ok && past < after; ok = it.Next() {
		if e := take(); e.Read && e.Joined > to {
			past++
		}
	}
	r.check(it.Close())
	return list
}

func (r *reader) latest(s storyKey) []*entry {
	return r.entries(s, math.MaxInt64, math.MaxInt64, window, 0)
}

func encode(v any) ([]byte, error) {
	var b bytes.Buffer
	e := msgpack.NewEncoder(&b)
	e.SetCustomStructTag("json")
	e.UseCompactInts(true)
	err := e.Encode(v)
	return b.Bytes(), err
}

func decode(value []byte, into any) error {
	d := msgpack.NewDecoder(bytes.NewReader(value))
	d.SetCustomStructTag("json")
	return d.Decode(into)
}
