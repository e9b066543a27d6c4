package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/internal/sys"
)

// exiting is locked for good by the first call of exit, so that one failure gives one message.
var exiting sync.Mutex

// exit ends the process with a message. It loses no more than a kill would, which every store is built to bear.
func exit(err error) {
	exiting.Lock()
	slog.Error(err.Error())
	os.Exit(1)
}

// writeError describes a failed write to a file or a folder.
func writeError(path string, err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		err = failed.Err
	}
	if isDiskFull(err) {
		return fmt.Errorf("the disk of %s is full (%w); free some space, and run again", path, err)
	}
	return fmt.Errorf("write to %s: %w; mend the disk or the folder, and run again", path, err)
}

// mustWrite ends the process if a write has failed.
func mustWrite(path string, err error) error {
	if err != nil {
		exit(writeError(path, err))
	}
	return nil
}

// A guardedFS is the file system as pebble sees it. Its folders are private, and a failed write ends the process
// before pebble learns of it. Pebble would panic for a journal, and would write a table again at once and for ever.
type guardedFS struct{ vfs.FS }

func (g guardedFS) MkdirAll(dir string, _ os.FileMode) error {
	return g.FS.MkdirAll(dir, sys.PrivateFolder)
}

func (g guardedFS) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := g.FS.Create(path, category)
	guarded := guardedFile{File: file, path: path}
	if strings.HasPrefix(g.PathBase(path), manifestPrefix) {
		return &manifestFile{guardedFile: guarded, files: g.FS}, mustWrite(path, err)
	}
	return guarded, mustWrite(path, err)
}

func (g guardedFS) ReuseForWrite(old, path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := g.FS.ReuseForWrite(old, path, category)
	return guardedFile{File: file, path: path}, mustWrite(path, err)
}

// OpenDir guards a folder, which pebble opens in order to sync it.
func (g guardedFS) OpenDir(path string) (vfs.File, error) {
	dir, err := g.FS.OpenDir(path)
	if err != nil {
		return nil, err
	}
	return guardedFile{File: dir, path: path}, nil
}

// A guardedFile ends the process if it cannot be written.
type guardedFile struct {
	vfs.File
	path string
}

func (f guardedFile) Write(p []byte) (int, error) {
	n, err := f.File.Write(p)
	return n, mustWrite(f.path, err)
}

func (f guardedFile) Sync() error     { return mustWrite(f.path, f.File.Sync()) }
func (f guardedFile) SyncData() error { return mustWrite(f.path, f.File.SyncData()) }
func (f guardedFile) Close() error    { return mustWrite(f.path, f.File.Close()) }

func (f guardedFile) SyncTo(length int64) (fullSync bool, err error) {
	fullSync, err = f.File.SyncTo(length)
	return fullSync, mustWrite(f.path, err)
}

// A manifestFile keeps the file syncedName up to date.
type manifestFile struct {
	guardedFile
	files   vfs.FS
	written int64
}

func (f *manifestFile) Write(p []byte) (int, error) {
	n, err := f.guardedFile.Write(p)
	f.written += int64(n)
	return n, err
}

func (f *manifestFile) Sync() error {
	if err := f.guardedFile.Sync(); err != nil {
		return err
	}
	noteSynced(f.files, f.path, f.written)
	return nil
}
