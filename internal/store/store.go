// Package store opens the pebble databases in a data folder.
package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
)

const formatKey = "format"

// ErrInUse is the error of a database that is open elsewhere.
var ErrInUse = errors.New("in use by another ensue; stop that one, or choose another folder with --data")

// FS holds every database. Tests put a disk that fails in its place.
var FS = vfs.Default

// Open opens or makes the database in a folder. It refuses one whose format
// is later than the given one.
func Open(dir string, format int, readOnly bool, tune ...func(*pebble.Options)) (*pebble.DB, error) {
	o := &pebble.Options{
		FS: FS, Logger: logger{}, ReadOnly: readOnly,
		// Fixed, so that a newer pebble does not change the folder unasked.
		FormatMajorVersion: pebble.FormatColumnarBlocks,
	}
	// Pebble tries a failed flush again at once and for ever, which on a full disk is a hang that floods the log.
	o.EventListener = &pebble.EventListener{BackgroundError: func(err error) {
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
			logger{}.Fatalf("write to %s: %v; free some space, and run again", dir, err)
		}
		logger{}.Errorf("write to %s: %v", dir, err)
	}}
	// Most keys that are asked for are those of new documents, and are not there.
	o.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	for _, f := range tune {
		f(o)
	}
	db, err := pebble.Open(dir, o)
	// Pebble has no value for the error of a lock that this process holds.
	if errors.Is(err, syscall.EAGAIN) || err != nil && strings.Contains(err.Error(), "lock held by current process") {
		return nil, fmt.Errorf("%s is %w", dir, ErrInUse)
	} else if err != nil {
		return nil, fmt.Errorf("open %s: %w", dir, err)
	}
	value, err := Get(db, []byte(formatKey))
	switch found, _ := strconv.Atoi(string(value)); {
	case err == nil && value == nil && !readOnly:
		err = db.Set([]byte(formatKey), []byte(strconv.Itoa(format)), pebble.Sync)
	case found > format:
		err = fmt.Errorf("it has format %d and this ensue reads up to %d; upgrade ensue", found, format)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", dir, err), db.Close())
	}
	return db, nil
}

// Get returns a copy of a value, or nil if the key has none.
func Get(r pebble.Reader, key []byte) ([]byte, error) {
	value, closer, err := r.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return append([]byte{}, value...), closer.Close()
}

// Within returns the bounds of the keys with a prefix, which must not end in 0xff.
func Within(prefix string) *pebble.IterOptions {
	end := []byte(prefix)
	end[len(end)-1]++
	return &pebble.IterOptions{LowerBound: []byte(prefix), UpperBound: end}
}

type logger struct{}

func (logger) Infof(format string, args ...any)  { slog.Debug(fmt.Sprintf(format, args...)) }
func (logger) Errorf(format string, args ...any) { slog.Error(fmt.Sprintf(format, args...)) }

// Fatalf must not return: pebble calls it when it cannot go on safely.
func (l logger) Fatalf(format string, args ...any) {
	l.Errorf(format, args...)
	os.Exit(1)
}

// Each gives f the entries within some bounds, in order, for as long as it returns true. F must not keep the bytes.
func Each(r pebble.Reader, bounds *pebble.IterOptions, f func(key, value []byte) (more bool, err error)) error {
	it, err := r.NewIter(bounds)
	if err != nil {
		return err
	}
	for more := it.First(); more && err == nil; more = more && it.Next() {
		more, err = f(it.Key(), it.Value())
	}
	return errors.Join(err, it.Close())
}

// FirstFree opens the first copy of a view that no other process has. Each copy follows its topics by itself.
func FirstFree[T any](dir string, open func(dir string) (T, error)) (T, error) {
	const mostCopies = 64
	view, err := open(dir)
	for n := 2; errors.Is(err, ErrInUse) && n <= mostCopies; n++ {
		view, err = open(fmt.Sprint(dir, "-", n))
	}
	return view, err
}
