//go:build linux

package systemtest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadersSeeAllBesideARunAndAfterItIsKilled(t *testing.T) {
	needSystem(t)
	const count = 5
	s := embeddedSite(t)
	run := start(t, s.command("run", "--follow", newsFile(t, articles(t, count))))
	sawAll := func() bool {
		predictions := strings.Count(s.run(t, "tail", "predictions", "--from-start", "--json"), "\n")
		stats := objects[struct{ Documents int }](t, s, "kb", "stats")
		return predictions == count && stats[0].Documents == count
	}
	eventually(t, "the readers to see every document", sawAll)
	stories := s.run(t, "stories", "--json")
	run.end(syscall.SIGKILL)
	if !sawAll() || s.run(t, "stories", "--json") != stories {
		t.Error("the readers see less after the kill")
	}
}

func TestAGarbledLogIsKeptAndTheCureIsNamed(t *testing.T) {
	needSystem(t)
	s := embeddedSite(t)
	s.run(t, "run", "--stage=source", newsFile(t, articles(t, 50)))
	tables, err := filepath.Glob(filepath.Join(s.get("ENSUE_DATA"), "log", "*.sst"))
	check(t, err)
	table, err := os.ReadFile(tables[0])
	check(t, err)
	copy(table[len(table)/2:], "garbage")
	check(t, os.WriteFile(tables[0], table, 0o600))
	for _, command := range []string{"tail documents --from-start", "run --stage=preprocess"} {
		p := start(t, s.command(strings.Fields(command)...))
		if p.status() != 1 || !p.said("restore the data folder from a backup") {
			t.Errorf("%s gave the status %d and %s", command, p.status(), p.stderr())
		}
	}
	if after, _ := os.ReadFile(tables[0]); !bytes.Equal(after, table) {
		t.Error("the table was changed or removed")
	}
}
