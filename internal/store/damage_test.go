package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2"
)

const countKey = "count"

// addEntry writes the nth entry together with the number of entries, as a view writes its state with its place.
func addEntry(db *pebble.DB, n int) error {
	value := make([]byte, 200)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(value)
	return Update(db, pebble.NoSync, func(b *Batch) {
		b.Set(fmt.Appendf(nil, "e/%06d", n), value)
		b.Put([]byte(countKey), n+1)
	})
}

// countEntries returns the number of entries, and fails the test unless that is the number that was stored.
func countEntries(t *testing.T, db *pebble.DB) (count int) {
	t.Helper()
	var stored int
	r := NewReader(db)
	r.Get([]byte(countKey), &stored)
	r.Each(Within("e/"), func(_, _ []byte) bool {
		count++
		return true
	})
	check(t, r.Err())
	if count != stored {
		t.Fatalf("the database has %d entries and says that it has %d", count, stored)
	}
	return count
}

// filled returns a folder with 350 entries, of which 300 are in three tables and the rest in a journal.
func filled(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	db, err := Open(dir, 1, false, func(o *pebble.Options) { o.DisableAutomaticCompactions = true })
	check(t, err)
	for n := range 350 {
		check(t, addEntry(db, n))
		if n%100 == 99 {
			check(t, db.Flush())
		}
	}
	check(t, db.Close())
	return dir
}

// contents returns the content of each file in a folder, by its name.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		check(t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

// harms are the ways to damage a file. Each returns the new content, or nil for a file that is lost.
var harms = map[string]func([]byte) []byte{
	"lost":    func([]byte) []byte { return nil },
	"emptied": func([]byte) []byte { return []byte{} },
	"halved":  func(b []byte) []byte { return b[:len(b)/2] },
	"clipped": func(b []byte) []byte { return b[:max(len(b)-3, 0)] },
	"garbled": func(b []byte) []byte {
		copy(b[len(b)/2:], "garbage")
		return b
	},
	"overwritten": func(b []byte) []byte { return bytes.Repeat([]byte{'x'}, len(b)) },
}

func harm(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	check(t, os.Remove(path))
	content = change(content)
	if content != nil {
		check(t, os.WriteFile(path, content, 0o600))
	}
}

// forEachHarm runs a test on a copy of a filled folder for each harm to each of its files.
func forEachHarm(t *testing.T, test func(t *testing.T, dir, file string)) {
	whole := filled(t)
	for file := range contents(t, whole) {
		for name, change := range harms {
			t.Run(file+" "+name, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				check(t, os.CopyFS(dir, os.DirFS(whole)))
				harm(t, filepath.Join(dir, file), change)
				test(t, dir, file)
			})
		}
	}
}

// A view may come back whole, empty or at an earlier place, but never with a hole behind its place.
func TestADamagedViewOpensInStepWithItsPlace(t *testing.T) {
	forEachHarm(t, func(t *testing.T, dir, _ string) {
		before := contents(t, dir)
		for _, path := range []string{Shadow(dir), dir} {
			if !maps.Equal(contents(t, dir), before) {
				t.Error("the shadow changed the folder")
			}
			db, err := Open(path, 1, false)
			check(t, err)
			check(t, addEntry(db, countEntries(t, db)))
			check(t, db.Close())
		}
	})
}

// keepsSize reports whether the harm of a subtest leaves its file as long as it was.
func keepsSize(t *testing.T) bool {
	return strings.HasSuffix(t.Name(), "garbled") || strings.HasSuffix(t.Name(), "overwritten")
}

func TestADamagedLogKeepsItsTables(t *testing.T) {
	forEachHarm(t, func(t *testing.T, dir, file string) {
		if strings.HasSuffix(file, tableSuffix) && keepsSize(t) {
			t.Skip("a log ends the process when it reads a garbled table, so a system test has this case")
		}
		before := contents(t, dir)
		db, err := OpenLog(dir, 1)
		if err == nil {
			if countEntries(t, db) < 300 {
				t.Error("the log opened without some of its tables")
			}
			check(t, db.Close())
			return
		}
		if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "backup") {
			t.Errorf("got %v, want damage and its cure", err)
		}
		after := contents(t, dir)
		for name, content := range before {
			if strings.HasSuffix(name, tableSuffix) && after[name] != content {
				t.Errorf("%s was changed or removed", name)
			}
		}
	})
}

func TestAViewThatMeetsDamageInUseIsEmptiedAtTheNextOpen(t *testing.T) {
	for name, pathOf := range map[string]func(string) string{"real": filepath.Clean, "shadow": Shadow} {
		t.Run(name, func(t *testing.T) {
			dir := filled(t)
			open := func() *pebble.DB {
				db, err := Open(pathOf(dir), 1, false, func(o *pebble.Options) {
					o.DisableAutomaticCompactions = true
					o.DisableTableStats = true
				})
				check(t, err)
				return db
			}
			tables, err := filepath.Glob(filepath.Join(dir, "*"+tableSuffix))
			check(t, err)
			whole, err := os.ReadFile(tables[0])
			check(t, err)

			db := open()
			check(t, os.WriteFile(tables[0], harms["garbled"](bytes.Clone(whole)), 0o600))
			err = Each(db, Within("e/"), func(_, _ []byte) (bool, error) { return true, nil })
			if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "rebuilt") {
				t.Errorf("got %v, want damage and its cure", err)
			}
			check(t, db.Close())

			// With the table mended, only the mark can tell of the damage.
			check(t, os.WriteFile(tables[0], whole, 0o600))
			db = open()
			if count := countEntries(t, db); count != 0 {
				t.Errorf("the view has %d entries, want none", count)
			}
			check(t, db.Close())
		})
	}
}

func TestRefusalsAreNotDamage(t *testing.T) {
	d := databaseAt("view", 1, nil)
	for _, code := range []error{syscall.EACCES, syscall.EROFS, syscall.ENOSPC, syscall.EMFILE, syscall.EIO} {
		if err := d.classify(&fs.PathError{Op: "open", Path: "view", Err: code}); errors.Is(err, ErrDamaged) {
			t.Errorf("%v was taken for damage", code)
		}
	}
}

func TestALaterFormatOfPebbleIsNotDamage(t *testing.T) {
	dir := filled(t)
	check(t, os.WriteFile(filepath.Join(dir, "marker.format-version.999999.999"), nil, 0o600))
	before := contents(t, dir)
	if _, err := Open(dir, 1, false); !errors.Is(err, errNewer) {
		t.Errorf("got %v, want advice to upgrade", err)
	}
	if !maps.Equal(contents(t, dir), before) {
		t.Error("the folder was changed")
	}
}

// A crash may tear the last write to a manifest, and the log must then open.
func TestATornManifestIsNotDamage(t *testing.T) {
	dir := filled(t)
	found, err := pebble.Peek(dir, FS)
	check(t, err)
	harm(t, found.ManifestFilename, func(b []byte) []byte { return append(b, b[:20]...) })
	db, err := OpenLog(dir, 1)
	check(t, err)
	if count := countEntries(t, db); count != 350 {
		t.Errorf("the log has %d entries, want 350", count)
	}
	check(t, db.Close())
}
