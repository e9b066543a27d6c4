// Package store opens, reads and writes the pebble databases in a data folder.
//
// Every database holds the version of its format under the key "format", and a version that is later than the caller
// knows is refused. Only one opener has a database at a time; any other gets ErrInUse. A reader opens a Shadow, which
// changes nothing and shuts nobody out.
//
// A database is either a view, which can be worked out again from topics, or the log. A damaged view is emptied, so
// that its owner rebuilds it. A damaged log is left as it is. If a write to the disk fails, the process exits with a
// message, because pebble would panic or try again for ever.
package store

import (
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// ErrInUse is the error of a database that is open elsewhere.
var ErrInUse = errors.New("in use by another ensue; stop that one, or choose another folder with --data")

// FS is the file system of every database. Tests replace it with a file system that fails.
var FS = vfs.Default

// Open opens or makes the database of a view in a folder, and empties it first if it is damaged. It refuses a database
// that was written in a later format than the caller's. Each tune function may change pebble's options first.
//
// With readOnly, it opens what the folder holds now and changes nothing, so a damaged or missing view is an error.
func Open(dir string, format int, readOnly bool, tune ...func(*pebble.Options)) (*pebble.DB, error) {
	d := databaseAt(dir, format, tune)
	d.isShadow = d.isShadow || readOnly
	d.readOnly = readOnly
	db, err := d.open()
	if readOnly || !errors.Is(err, ErrDamaged) {
		return db, err
	}
	if err := d.discard("it is damaged: " + causeOf(err)); err != nil {
		return nil, err
	}
	return d.open()
}

// OpenLog opens or makes the database of the embedded log in a folder. It never empties it. A Shadow of the log cannot
// be written, and gives ErrAbsent if there is no log.
func OpenLog(dir string, format int) (*pebble.DB, error) {
	d := databaseAt(dir, format, nil)
	d.isLog = true
	d.readOnly = d.isShadow
	return d.open()
}

// FirstFree opens the first copy of a view that no other process has open: dir, then dir-2, dir-3 and so on.
// The copies need not agree, because each follows its topics by itself. If open meets damage as it loads
// a copy, it is called once more, and then finds that copy empty.
func FirstFree[T any](dir string, open func(dir string) (T, error)) (T, error) {
	const mostCopies = 64
	openWhole := func(dir string) (T, error) {
		view, err := open(dir)
		if errors.Is(err, ErrDamaged) {
			return open(dir)
		}
		return view, err
	}
	view, err := openWhole(dir)
	for n := 2; n <= mostCopies && errors.Is(err, ErrInUse); n++ {
		view, err = openWhole(fmt.Sprint(dir, "-", n))
	}
	return view, err
}

// Discard empties the copy of a view that FirstFree would open, and logs the reason.
func Discard(dir, reason string) error {
	_, err := FirstFree(dir, func(dir string) (any, error) { return nil, databaseAt(dir, 0, nil).discard(reason) })
	return err
}

// Get returns a copy of a key's value, or nil if the key is absent. An empty value is not nil.
func Get(r pebble.Reader, key []byte) ([]byte, error) {
	value, closer, err := r.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, explain(err)
	}
	copied := append([]byte{}, value...)
	return copied, closer.Close()
}

// Within returns the bounds of the keys with a prefix, which must not be empty or end in 0xff.
func Within(prefix string) *pebble.IterOptions {
	end := []byte(prefix)
	end[len(end)-1]++
	return &pebble.IterOptions{LowerBound: []byte(prefix), UpperBound: end}
}

// Each gives visit the entries within some bounds, in order, until visit returns false or an error.
// The key and the value are valid only until visit returns.
func Each(r pebble.Reader, bounds *pebble.IterOptions, visit func(key, value []byte) (more bool, err error)) error {
	it, err := r.NewIter(bounds)
	if err != nil {
		return explain(err)
	}
	for ok := it.First(); ok; ok = it.Next() {
		if more, err := visit(it.Key(), it.Value()); err != nil || !more {
			return errors.Join(err, explain(it.Close()))
		}
	}
	return explain(it.Close())
}
