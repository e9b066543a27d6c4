package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/cockroachdb/pebble/v2"
)

func TestFlushedJournalsAreDropped(t *testing.T) {
	dir := t.TempDir()
	db, err := Open(dir, 1, false, DropJournals)
	if err != nil {
		t.Fatal(err)
	}
	for range 3 {
		if err := errors.Join(db.Set([]byte("key"), nil, pebble.NoSync), db.Flush()); err != nil {
			t.Fatal(err)
		}
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	journals, _ := filepath.Glob(filepath.Join(dir, "*"+journalSuffix))
	if _, err := os.Stat(filepath.Join(dir, "archive")); len(journals) != 1 || err == nil {
		t.Errorf("it has the journals %q, and an archive unless %v", journals, err)
	}
}
