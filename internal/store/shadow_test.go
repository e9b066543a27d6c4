package store

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"golang.org/x/sync/errgroup"

	"ensue/internal/sys"
)

func TestAShadowIsWholeBesideAWriter(t *testing.T) {
	dir := t.TempDir()
	// So small a table in memory makes the writer flush, merge and reuse its journals all the time.
	db, err := Open(dir, 1, false, func(o *pebble.Options) { o.MemTableSize = 32 << 10 })
	check(t, err)
	var durable atomic.Int64
	var writer errgroup.Group
	writing, stop := context.WithCancel(t.Context())
	writer.Go(func() error {
		for n := 0; writing.Err() == nil; n++ {
			if err := addEntry(db, n); err != nil {
				return err
			}
			if n%10 == 9 {
				if err := db.LogData(nil, pebble.Sync); err != nil {
					return err
				}
				durable.Store(int64(n + 1))
			}
		}
		return nil
	})
	defer func() {
		stop()
		check(t, writer.Wait())
		check(t, db.Close())
	}()
	for taken := 0; taken < 30 || durable.Load() < 3000; taken++ {
		least := int(durable.Load())
		shadow, err := Open(Shadow(dir), 1, false)
		check(t, err)
		if count := countEntries(t, shadow); count < least {
			t.Errorf("the shadow has %d entries, want at least %d", count, least)
		}
		check(t, shadow.Close())
	}
}

func TestAShadowOutlivesTheFilesThatItShares(t *testing.T) {
	dir := filled(t)
	shadow, err := Open(Shadow(dir), 1, false)
	check(t, err)
	db, err := Open(dir, 1, false)
	check(t, err)
	check(t, db.Compact(t.Context(), []byte("a"), []byte("z"), false))
	check(t, db.Close())
	if count := countEntries(t, shadow); count != 350 {
		t.Errorf("the shadow has %d entries, want 350", count)
	}
	check(t, shadow.Close())
}

func TestAShadowLeavesNothingBehind(t *testing.T) {
	root := t.TempDir()
	for _, temporary := range []string{root, filepath.Join(root, "missing")} {
		t.Setenv("TMPDIR", temporary)
		dir := filepath.Join(root, "view")
		shadow, err := Open(Shadow(dir), 1, false)
		check(t, err)
		check(t, addEntry(shadow, 0))
		check(t, shadow.Flush())
		if count := countEntries(t, shadow); count != 1 {
			t.Errorf("the shadow has %d entries, want 1", count)
		}
		check(t, shadow.Close())
		if left, _ := os.ReadDir(root); len(left) > 0 || sys.Exists(dir) {
			t.Errorf("the shadow left %v", left)
		}
	}
}
