package log

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestASecondOpenerSharesTheLogAndTakesItOver(t *testing.T) {
	// The second is too long a path for a socket.
	for _, name := range []string{"log", strings.Repeat("long", 40)} {
		dir := filepath.Join(t.TempDir(), name)
		first, err := OpenEmbedded(t.Context(), dir)
		check(t, err)
		second, err := OpenEmbedded(t.Context(), dir)
		check(t, err)
		check(t, second.Create(t.Context(), "t", Settings{}))
		check(t, first.Append(t.Context(), "t", numbered("key", 0, 3)))
		check(t, second.Append(t.Context(), "t", numbered("key", 3, 5)))
		check(t, first.Close())
		check(t, second.Append(t.Context(), "t", numbered("key", 5, 6)))
		if got := readAll(t, second)[0]; len(got) != 6 || first.ID() != second.ID() {
			t.Errorf("got %v", got)
		}
		check(t, second.Close())
	}
}

func TestOldMessagesExpire(t *testing.T) {
	dir := t.TempDir()
	log, err := OpenEmbedded(t.Context(), dir)
	check(t, err)
	check(t, log.Create(t.Context(), "t", Settings{}))
	check(t, log.Append(t.Context(), "t", numbered("key", 0, 20)))
	time.Sleep(time.Millisecond)
	cut := time.Now()
	check(t, log.Append(t.Context(), "t", numbered("key", 20, 50)))
	check(t, errors.Join(log.Expire(t.Context(), "t", cut), log.Expire(t.Context(), "unknown", cut), log.Close()))
	log, err = OpenEmbedded(t.Context(), dir)
	check(t, err)
	defer log.Close()
	_, _, err = log.Fetch(t.Context(), "t", 0, 19)
	if got := readAll(t, log)[0]; len(got) != 30 || got[0].Offset != 20 || !errors.Is(err, ErrOutOfRange) {
		t.Errorf("got %d messages and %v, want 30 from offset 20", len(got), err)
	}
}
