// Package store opens, reads and writes the pebble databases in a data folder.
//
// Every database holds the version of its format under the key "format", and Open refuses a version that is later
// than its caller knows. Only one opener has a database at a time; any other gets ErrInUse. If the disk fills up
// during a background write, the process exits rather than hangs.
package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
)

const formatKey = "format"

// ErrInUse is the error of a database that is open elsewhere.
var ErrInUse = errors.New("in use by another ensue; stop that one, or choose another folder with --data")

// FS is the file system of every database. Tests replace it with a file system that fails.
var FS = vfs.Default

// Open opens or makes the database in a folder. It refuses a database that was written in a later format than the
// caller's. Each tune function may change pebble's options first.
func Open(dir string, format int, readOnly bool, tune ...func(*pebble.Options)) (*pebble.DB, error) {
	options := defaultOptions(dir, readOnly)
	for _, change := range tune {
		change(options)
	}
	db, err := pebble.Open(dir, options)
	if err != nil {
		if isLocked(err) {
			return nil, fmt.Errorf("%s is %w", dir, ErrInUse)
		}
		return nil, fmt.Errorf("open %s: %w", dir, err)
	}
	if err := checkFormat(db, format, readOnly); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", dir, err), db.Close())
	}
	return db, nil
}

func defaultOptions(dir string, readOnly bool) *pebble.Options {
	options := &pebble.Options{
		FS:       FS,
		Logger:   logger{},
		ReadOnly: readOnly,
		// The version is fixed, so that a newer pebble does not change the folder unasked.
		FormatMajorVersion: pebble.FormatColumnarBlocks,
		EventListener: &pebble.EventListener{
			BackgroundError: func(err error) { reportBackgroundError(dir, err) },
		},
	}
	// Most lookups are for the keys of new documents, which are absent. A Bloom filter answers them without a read.
	const bitsPerKey = 10
	options.Levels[0].FilterPolicy = bloom.FilterPolicy(bitsPerKey)
	return options
}

// reportBackgroundError logs a failed flush or compaction, and exits if the disk is full. Pebble retries a failed
// flush at once and for ever, so on a full disk the process would hang and flood the log.
func reportBackgroundError(dir string, err error) {
	if isDiskFull(err) {
		logger{}.Fatalf("write to %s: %v; free some space, and run again", dir, err)
	}
	logger{}.Errorf("write to %s: %v", dir, err)
}

// checkFormat fails if a database has a later format than the given format. It marks a new database with that format.
func checkFormat(db *pebble.DB, format int, readOnly bool) error {
	value, err := Get(db, []byte(formatKey))
	if err != nil {
		return err
	}
	if value == nil && !readOnly {
		return db.Set([]byte(formatKey), []byte(strconv.Itoa(format)), pebble.Sync)
	}
	if found, _ := strconv.Atoi(string(value)); found > format {
		return fmt.Errorf("it has format %d and this ensue reads up to %d; upgrade ensue", found, format)
	}
	return nil
}

// FirstFree opens the first copy of a view that no other process has open: dir, then dir-2, dir-3 and so on.
// The copies need not agree, because each follows its topics by itself.
func FirstFree[T any](dir string, open func(dir string) (T, error)) (T, error) {
	const mostCopies = 64
	view, err := open(dir)
	for n := 2; n <= mostCopies && errors.Is(err, ErrInUse); n++ {
		view, err = open(fmt.Sprint(dir, "-", n))
	}
	return view, err
}

// Get returns a copy of a key's value, or nil if the key is absent. An empty value is not nil.
func Get(r pebble.Reader, key []byte) ([]byte, error) {
	value, closer, err := r.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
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
		return err
	}
	for ok := it.First(); ok; ok = it.Next() {
		if more, err := visit(it.Key(), it.Value()); err != nil || !more {
			return errors.Join(err, it.Close())
		}
	}
	return it.Close()
}

// logger sends pebble's messages to slog. Pebble's routine messages show only at the debug level.
type logger struct{}

func (logger) Infof(format string, args ...any)  { slog.Debug(fmt.Sprintf(format, args...)) }
func (logger) Errorf(format string, args ...any) { slog.Error(fmt.Sprintf(format, args...)) }

// Fatalf must not return: pebble calls it when it cannot go on safely.
func (l logger) Fatalf(format string, args ...any) {
	l.Errorf(format, args...)
	os.Exit(1)
}
