package store

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// shadowMark starts the path of a shadow. No system allows it in a path, so nothing can be written there by mistake.
const shadowMark = "\x00"

// Shadow returns a path that this package opens as a private copy of the database in a folder, as it is at that moment.
// The copy may be written, and is gone once it is closed. The folder may be read-only, missing, or in use by a
// writer. It is neither locked nor changed.
func Shadow(dir string) string { return shadowMark + dir }

// IsShadow reports whether Shadow has made a path.
func IsShadow(path string) bool { return strings.HasPrefix(path, shadowMark) }

// errRestless is the error of a database whose files keep changing under the making of a shadow.
var errRestless = errors.New("it changes faster than it can be read; try again")

// shadow returns the files of a new shadow of the database, unless they show damage that pebble would miss.
func (d *database) shadow() (*shadowFS, error) {
	if verdict, found := nextShadows.LoadAndDelete(d.dir); found {
		err, _ := verdict.(error)
		return newShadowFS(), err
	}
	shadow, err := castShadow(d.dir)
	if err == nil {
		err = d.inspect(shadow, shadow.dir)
	}
	if err != nil {
		_ = shadow.Close()
	}
	return shadow, err
}

// castShadow takes the files of a database as they are at one moment.
//
// A writer removes a table or reuses a journal only after it has added to the manifest. So if the manifest is the
// same before and after the files are taken, they are what a kill of the writer could have left.
func castShadow(dir string) (*shadowFS, error) {
	const mostAttempts, pause = 200, 10 * time.Millisecond
	isManifest := func(name string) bool {
		return strings.HasPrefix(name, manifestPrefix) || strings.HasPrefix(name, "marker.")
	}
	for range mostAttempts {
		before := describe(dir, isManifest)
		shadow := newShadowFS()
		err := shadow.takeAll(dir)
		if describe(dir, isManifest) == before {
			return shadow, err
		}
		_ = shadow.Close()
		time.Sleep(pause)
	}
	return newShadowFS(), errRestless
}

// takeAll adds the files of a real folder to the shadow.
func (s *shadowFS) takeAll(dir string) error {
	names, err := FS.List(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// The journals are then read oldest first, so a later write is never taken without an earlier one.
	slices.Sort(names)
	for _, name := range names {
		// A file that has gone was of no more use to the writer.
		if err := s.take(dir, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// take shares a table with the real folder, and copies any other file of the database.
func (s *shadowFS) take(dir, name string) error {
	from := FS.PathJoin(dir, name)
	to := s.PathJoin(s.dir, name)
	// To close a lock's file would free a lock that this process holds through another handle.
	if name == lockName {
		return nil
	}
	info, err := FS.Stat(from)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if strings.HasSuffix(name, tableSuffix) {
		table, err := FS.Open(from)
		if err != nil {
			return err
		}
		return s.addTable(to, table)
	}
	content, err := readSmall(FS, from)
	if err != nil {
		return err
	}
	return writeSmall(s.FS, to, content)
}

// Stamp returns a text that changes whenever the database in a folder is written, so that a shadow can be renewed.
func Stamp(dir string) string {
	return describe(dir, func(name string) bool { return !strings.HasSuffix(name, tableSuffix) })
}

// describe returns the name, the size and the time of some of a folder's files.
func describe(dir string, wanted func(name string) bool) string {
	// What cannot be listed cannot be taken either, and that gives the error.
	names, _ := FS.List(dir)
	slices.Sort(names)
	var text strings.Builder
	for _, name := range names {
		if !wanted(name) {
			continue
		}
		if info, err := FS.Stat(FS.PathJoin(dir, name)); err == nil {
			fmt.Fprintln(&text, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return text.String()
}
