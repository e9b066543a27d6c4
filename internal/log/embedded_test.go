package log

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ensue/internal/sys"
)

// longName makes the path of a folder too long for a socket.
var longName = strings.Repeat("long", 40)

func openEmbedded(t *testing.T, dir string) Log {
	t.Helper()
	log, err := OpenEmbedded(t.Context(), dir)
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	return log
}

func TestASecondOpenerSharesTheLogAndTakesItOver(t *testing.T) {
	for name, folder := range map[string]string{"short path": "log", "long path": longName} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), folder)
			first := openEmbedded(t, dir)
			second := openEmbedded(t, dir)
			if first.ID() != second.ID() {
				t.Errorf("one log has the IDs %s and %s", first.ID(), second.ID())
			}
			check(t, second.Create(t.Context(), testTopic, Settings{}))
			check(t, first.Append(t.Context(), testTopic, numbered("key", 0, 3)))
			check(t, second.Append(t.Context(), testTopic, numbered("key", 3, 5)))
			check(t, first.Close())
			check(t, second.Append(t.Context(), testTopic, numbered("key", 5, 6)))
			if got := readAll(t, second)[onlyPartition]; len(got) != 6 {
				t.Errorf("got %v, want 6 messages", got)
			}
		})
	}
}

// Linux never takes this route by itself, so the test calls it directly.
func TestALinkReachesTheSocketOfALongPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), longName)
	check(t, os.Mkdir(dir, 0o700))
	path, release, err := socketPathByLink(dir)
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("this test needs the right to make symbolic links:", err)
	}
	check(t, err)
	listener, err := net.Listen("unix", path)
	check(t, err)
	defer listener.Close()
	conn, err := net.Dial("unix", path)
	check(t, err)
	check(t, conn.Close())

	release()
	if link := filepath.Dir(path); sys.Exists(filepath.Dir(link)) {
		t.Errorf("the folder of %s was left behind", link)
	}
	if _, err := os.Lstat(filepath.Join(dir, socketName)); err != nil {
		t.Errorf("the socket is not in the log's folder: %v", err)
	}
}

func TestOldMessagesExpire(t *testing.T) {
	dir := t.TempDir()
	log := openEmbedded(t, dir)
	check(t, log.Create(t.Context(), testTopic, Settings{}))
	check(t, log.Append(t.Context(), testTopic, numbered("key", 0, 20)))
	cut := []int64{20}
	check(t, log.Append(t.Context(), testTopic, numbered("key", 20, 50)))
	check(t, log.Cut(t.Context(), testTopic, cut))
	check(t, log.Cut(t.Context(), "unknown", cut))
	check(t, log.Close())

	log = openEmbedded(t, dir)
	if got := readAll(t, log)[onlyPartition]; len(got) != 30 || got[0].Offset != 20 {
		t.Errorf("got %v, want 30 messages from offset 20", got)
	}
	if _, _, err := log.Fetch(t.Context(), testTopic, onlyPartition, 19); !errors.Is(err, ErrOutOfRange) {
		t.Errorf("an expired offset gave %v, want ErrOutOfRange", err)
	}
}
