package store

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/internal/sys"
)

// A shadowFS holds the files of one shadow. Their names are in memory, and so is all content but that of tables.
//
// A table of the real folder is held open, so it stays readable after the folder's writer has removed it. A new table
// is a temporary file that has lost its name, so not even a kill leaves it behind.
type shadowFS struct {
	vfs.FS
	// dir is the one folder. Its name is unique, so that the path of a table tells which shadow has it.
	dir string

	mu sync.Mutex
	// tables has the open file of each table, by its path in memory. The file at that path is empty.
	tables map[string]vfs.File
}

func newShadowFS() *shadowFS {
	s := &shadowFS{FS: vfs.NewMem(), dir: "shadow-" + rand.Text()[:8], tables: map[string]vfs.File{}}
	// A folder at the root of an empty file system in memory can always be made.
	_ = s.MkdirAll(s.dir, sys.PrivateFolder)
	return s
}

// addTable gives a path to an open file, which the shadow closes when the path is removed.
func (s *shadowFS) addTable(path string, file vfs.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tables[path] = file
	return writeSmall(s.FS, path, nil)
}

func (s *shadowFS) table(path string) vfs.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tables[path]
}

func (s *shadowFS) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if !strings.HasSuffix(path, tableSuffix) {
		return s.FS.Create(path, category)
	}
	file, err := createTemporary()
	if err != nil {
		// A machine with no folder to write in can still keep the table in memory.
		return s.FS.Create(path, category)
	}
	return lentFile{guardedFile{File: file, path: os.TempDir()}}, s.addTable(path, file)
}

func (s *shadowFS) Open(path string, options ...vfs.OpenOption) (vfs.File, error) {
	if file := s.table(path); file != nil {
		return lentFile{file}, nil
	}
	return s.FS.Open(path, options...)
}

func (s *shadowFS) Stat(path string) (vfs.FileInfo, error) {
	if file := s.table(path); file != nil {
		return file.Stat()
	}
	return s.FS.Stat(path)
}

func (s *shadowFS) Remove(path string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if file := s.tables[path]; file != nil {
		_ = file.Close()
		delete(s.tables, path)
	}
	return s.FS.Remove(path)
}

// Lock returns the shadow itself. Pebble closes the lock when it has finished with the files.
func (s *shadowFS) Lock(string) (io.Closer, error) { return s, nil }

// Close closes the tables.
func (s *shadowFS) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, file := range s.tables {
		errs = append(errs, file.Close())
	}
	clear(s.tables)
	return errors.Join(errs...)
}

// A lentFile is a table that stays open when pebble closes it, and that need not be durable.
type lentFile struct{ vfs.File }

func (lentFile) Close() error               { return nil }
func (lentFile) Sync() error                { return nil }
func (lentFile) SyncData() error            { return nil }
func (lentFile) SyncTo(int64) (bool, error) { return false, nil }

// createTemporary returns a private file that is gone once it is closed.
func createTemporary() (vfs.File, error) {
	reserved, err := os.CreateTemp("", "ensue-")
	if err != nil {
		return nil, err
	}
	_ = reserved.Close()
	file, err := vfs.Default.OpenReadWrite(reserved.Name(), vfs.WriteCategoryUnspecified)
	kept := os.Remove(reserved.Name()) != nil
	if err == nil && kept {
		return namedTemporary{File: file, path: reserved.Name()}, nil
	}
	return file, err
}

// A namedTemporary is a temporary file on Windows, where a file cannot lose its name while it is open.
type namedTemporary struct {
	vfs.File
	path string
}

func (f namedTemporary) Close() error { return errors.Join(f.File.Close(), os.Remove(f.path)) }
