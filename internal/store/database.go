package store

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
)

const formatKey = "format"

// ErrAbsent is the error of reading a database that has never been made.
var ErrAbsent = pebble.ErrDBDoesNotExist

// errNewer is the error of a database that a later ensue has written.
var errNewer = errors.New("upgrade ensue")

// A database is a folder of pebble's files, and the way in which it is to be opened.
type database struct {
	// dir is the real folder, even for a shadow.
	dir    string
	format int
	tune   []func(*pebble.Options)

	isLog, isShadow, readOnly bool
	// inUse is set once the database has been handed to its owner. Until then, open deals with any damage.
	inUse atomic.Bool
}

func databaseAt(path string, format int, tune []func(*pebble.Options)) *database {
	dir, isShadow := strings.CutPrefix(path, shadowMark)
	return &database{dir: dir, format: format, tune: tune, isShadow: isShadow}
}

// open opens the database as it is, and fails with ErrDamaged if it finds damage.
func (d *database) open() (*pebble.DB, error) {
	files, dir, err := d.files()
	if err != nil {
		return nil, d.classify(err)
	}
	options := d.options(files)
	db, err := pebble.Open(dir, options)
	if err != nil {
		if shadow, ok := files.(*shadowFS); ok {
			_ = shadow.Close()
		}
		return nil, d.classify(err)
	}
	if err := d.check(db, options, dir); err != nil {
		_ = db.Close()
		return nil, d.classify(err)
	}
	d.inUse.Store(true)
	return db, nil
}

// files returns the file system and the folder for pebble to open, unless the files show damage that pebble would miss.
func (d *database) files() (vfs.FS, string, error) {
	if d.isShadow {
		shadow, err := d.shadow()
		return shadow, shadow.dir, err
	}
	return guardedFS{FS}, d.dir, d.whileLocked(func() error { return d.inspect(FS, d.dir) })
}

// whileLocked calls use while no other opener has the real folder. It does nothing if there is no such folder.
func (d *database) whileLocked(use func() error) error {
	if _, err := FS.Stat(d.dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lock, err := pebble.LockDirectory(d.dir, FS)
	if err != nil {
		return err
	}
	return errors.Join(use(), lock.Close())
}

func (d *database) options(files vfs.FS) *pebble.Options {
	options := &pebble.Options{
		FS:       files,
		Logger:   logger{},
		ReadOnly: d.readOnly,
		// The version is fixed, so that a newer pebble does not change the folder unasked.
		FormatMajorVersion: pebble.FormatColumnarBlocks,
		EventListener: &pebble.EventListener{
			BackgroundError: d.reportBackgroundError,
			DataCorruption:  d.reportCorruption,
		},
	}
	// Most lookups are for the keys of new documents, which are absent. A Bloom filter answers them without a read.
	const bitsPerKey = 10
	options.Levels[0].FilterPolicy = bloom.FilterPolicy(bitsPerKey)
	for _, change := range d.tune {
		change(options)
	}
	options.EnsureDefaults()
	if d.isShadow {
		// What a shadow merges is thrown away, so it puts off merging for longer than the folder's writer does.
		options.L0CompactionThreshold *= 4
		options.L0StopWritesThreshold *= 8
	}
	return options
}

// check fails if a database that pebble has opened is in a later format, or is a view with a garbled table.
func (d *database) check(db *pebble.DB, options *pebble.Options, dir string) error {
	if err := d.checkFormat(db); err != nil || d.isLog {
		return err
	}
	if d.isShadow {
		return checkTables(db, options, dir, checkedShadowBytes)
	}
	return checkTables(db, options, dir, checkedBytes)
}

// checkFormat fails if a database has a later format than the caller's. It marks a new database with that format.
func (d *database) checkFormat(db *pebble.DB) error {
	value, err := Get(db, []byte(formatKey))
	if err != nil {
		return err
	}
	if value == nil && !d.readOnly {
		return db.Set([]byte(formatKey), []byte(strconv.Itoa(d.format)), pebble.Sync)
	}
	if found, _ := strconv.Atoi(string(value)); found > d.format {
		return fmt.Errorf("it has format %d and this ensue reads up to %d; %w", found, d.format, errNewer)
	}
	return nil
}

// reportBackgroundError deals with a failed flush or compaction. Pebble would try a damaged table again for ever.
func (d *database) reportBackgroundError(err error) {
	switch {
	case !d.inUse.Load():
		slog.Debug("background work failed as a database opened", "folder", d.dir, "error", err)
	case pebble.IsCorruptionError(err):
		exit(d.condemn(err))
	default:
		slog.Error("background work on a database failed", "folder", d.dir, "error", err)
	}
}

// logger sends pebble's messages to slog. Pebble's routine messages show only at the debug level.
type logger struct{}

func (logger) Infof(format string, args ...any)  { slog.Debug(fmt.Sprintf(format, args...)) }
func (logger) Errorf(format string, args ...any) { slog.Error(fmt.Sprintf(format, args...)) }

// Fatalf must not return: pebble calls it when it cannot go on safely.
func (logger) Fatalf(format string, args ...any) { exit(fmt.Errorf(format, args...)) }
