package log

import (
	"errors"
	"path/filepath"
	"testing"

	"ensue/internal/sys"
)

func TestAReaderSeesWritersComeAndGo(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "log")
	reader, err := ReadEmbedded(t.Context(), dir)
	check(t, err)
	defer func() { check(t, reader.Close()) }()
	ranges, err := reader.Ranges(t.Context(), testTopic)
	if err != nil || ranges != nil || sys.Exists(dir) {
		t.Fatalf("a missing log gave %v and %v, or was made", ranges, err)
	}
	want := func(count int) {
		t.Helper()
		if got := readAll(t, reader)[onlyPartition]; len(got) != count {
			t.Errorf("got %d messages, want %d", len(got), count)
		}
	}
	for round := range 4 {
		writer := openEmbedded(t, dir)
		check(t, writer.Create(t.Context(), testTopic, Settings{}))
		check(t, writer.Append(t.Context(), testTopic, numbered("key", 3*round, 3*round+3)))
		// In the other rounds the writer comes and goes unseen.
		if round%2 == 0 {
			want(3*round + 3)
		}
		check(t, writer.Close())
		want(3*round + 3)
	}
	if err := reader.Append(t.Context(), testTopic, numbered("key", 0, 1)); !errors.Is(err, ErrReadOnly) {
		t.Errorf("an append gave %v, want ErrReadOnly", err)
	}
}
