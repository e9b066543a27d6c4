package cli

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ensue/internal/model/bundled"
	"ensue/internal/sys"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// printed returns the output of a command that must succeed. The command's words are parted by spaces.
func printed(t *testing.T, command string, more ...string) string {
	t.Helper()
	o := ensue(t, "The dam burst.", append(strings.Fields(command), more...)...)
	if o.status != 0 {
		t.Fatalf("%s: %+v", command, o)
	}
	return o.stdout
}

// eachEntry gives visit a folder and all that is in it.
func eachEntry(t *testing.T, dir string, visit func(path string, info fs.FileInfo)) {
	t.Helper()
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info)
		}
		return err
	}))
}

// listingOf returns the mode, the time and the hash of a folder and of all that is in it, by path.
func listingOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	listing := map[string]string{}
	eachEntry(t, dir, func(path string, _ fs.FileInfo) {
		info, err := os.Stat(path)
		must(t, err)
		// A folder has no content to read.
		content, _ := os.ReadFile(path)
		listing[path] = fmt.Sprint(info.Mode(), info.ModTime(), sha256.Sum256(content))
	})
	return listing
}

// shown returns what the commands that read views print.
func shown(t *testing.T, flags ...string) (all string) {
	t.Helper()
	for _, command := range []string{"stories --json", "score --json", "kb export"} {
		all += printed(t, command, flags...)
	}
	return all
}

func TestReadingCommandsChangeNothing(t *testing.T) {
	dir := t.TempDir()
	data := "--data=" + dir
	printed(t, "run", examples, data)
	// A frame that zstd passes over gives the bundled weights another name.
	weights, err := bundled.File("knowsemlm")
	must(t, err)
	model := filepath.Join(t.TempDir(), "other.model")
	must(t, os.WriteFile(model, slices.Concat(weights, []byte{0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0}), 0o600))
	printed(t, "models promote", model, data)
	short := filepath.Join(t.TempDir(), "short.yaml")
	must(t, os.WriteFile(short, []byte("retention: 1s"), 0o600))

	want := shown(t, data)
	before := listingOf(t, dir)
	for _, command := range []string{
		"stories", "stories --backfill", "score", "kb stats", "kb query crash", "kb export", "tail predictions", "lag",
		"dlq list", "models", "feeds", "predict",
	} {
		printed(t, command, data, "--config", short)
		if !maps.Equal(listingOf(t, dir), before) {
			t.Fatalf("%s changed the data folder", command)
		}
	}
	if got := shown(t, data, "--config", short); got != want {
		t.Errorf("with a short retention the commands show\n%s\nwant\n%s", got, want)
	}
}

func TestDamagedViewsAreRebuilt(t *testing.T) {
	dir := t.TempDir()
	data := "--data=" + dir
	printed(t, "run", examples, data)
	// The second run moves what the first run wrote from write-ahead logs to tables.
	predictions := printed(t, "run", examples, data)
	want := shown(t, data)
	for _, view := range []string{"knowledge", "threads", "stories", "ledger"} {
		cut := 0
		eachEntry(t, filepath.Join(dir, view), func(path string, info fs.FileInfo) {
			if filepath.Ext(path) == ".sst" {
				must(t, os.Truncate(path, info.Size()/2))
				cut++
			}
		})
		if cut == 0 {
			t.Fatalf("the runs stored nothing in %s", view)
		}
	}
	before := listingOf(t, dir)
	if got := shown(t, data); got != want || !maps.Equal(listingOf(t, dir), before) {
		t.Errorf("the readers changed the folder, or show\n%s\nwant\n%s", got, want)
	}
	if got := printed(t, "run", examples, data); got != predictions {
		t.Errorf("the run printed\n%s\nwant\n%s", got, predictions)
	}
	if got := shown(t, data); got != want {
		t.Errorf("after a run the commands show\n%s\nwant\n%s", got, want)
	}
}

func TestNewFoldersArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("on Windows a folder takes its permissions from its parent")
	}
	for _, command := range []string{"run", "replay"} {
		dir := filepath.Join(t.TempDir(), "new")
		printed(t, command, examples, "--data", dir)
		eachEntry(t, dir, func(path string, info fs.FileInfo) {
			if info.IsDir() && info.Mode().Perm() != sys.PrivateFolder {
				t.Errorf("%s made %s with the mode %v", command, path, info.Mode())
			}
		})
	}
}
