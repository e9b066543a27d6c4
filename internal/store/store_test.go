package store

import (
	"strings"
	"testing"
)

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	db, err := Open(dir, 2, false)
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir, 1, false); err == nil || !strings.Contains(err.Error(), "upgrade ensue") {
		t.Errorf("got %v", err)
	}
}
