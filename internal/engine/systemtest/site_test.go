//go:build linux

package systemtest

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ensue/internal/log"
)

// A site is a list of NAME=VALUE environment variables, which say where ensue keeps its data and finds its brokers.
// A later value of a name overrides an earlier value. The variable CORES pins ensue to some processor cores.
type site []string

// embeddedSite returns a site with a new data folder and no brokers.
func embeddedSite(t testing.TB) site { return site{}.withNewFolder(t) }

func (s site) with(variables ...string) site { return slices.Concat(s, variables) }

func (s site) withNewFolder(t testing.TB) site { return s.with("ENSUE_DATA=" + t.TempDir()) }

func (s site) get(name string) string {
	for _, variable := range slices.Backward(s) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// brokers returns the addresses of the site's brokers, or nil if the site uses the embedded log.
func (s site) brokers() []string {
	addresses := s.get("ENSUE_BROKERS")
	if addresses == "" {
		return nil
	}
	return strings.Split(addresses, ",")
}

// command returns an ensue command that has not been started.
func (s site) command(args ...string) *exec.Cmd {
	c := exec.Command(os.Args[0], args...)
	if cores := s.get("CORES"); cores != "" {
		c = exec.Command("taskset", append([]string{"-c", cores}, c.Args...)...)
	}
	c.Env = slices.Concat(os.Environ(), []string{"ENSUE_TEST_CHILD=1", "ENSUE_DEVICE=cpu"}, s)
	return c
}

// run returns the output of an ensue command that must succeed.
func (s site) run(t testing.TB, args ...string) string {
	t.Helper()
	return output(t, s.command(args...))
}

// createTopics runs the source with no input, which only creates the pipeline's topics.
func (s site) createTopics(t testing.TB) {
	t.Helper()
	s.run(t, "run", "--stage=source")
}

// openLog opens the site's log, as another program would.
func (s site) openLog(t testing.TB) log.Log {
	t.Helper()
	if s.brokers() == nil {
		l, err := log.OpenEmbedded(t.Context(), filepath.Join(s.get("ENSUE_DATA"), "log"))
		check(t, err)
		return l
	}
	l, err := log.OpenKafka(t.Context(), log.KafkaOptions{Brokers: s.brokers(), Prefix: s.get("ENSUE_PREFIX")})
	check(t, err)
	return l
}

// objects runs an ensue command with --json, and decodes the objects that it prints.
func objects[T any](t testing.TB, s site, args ...string) []T {
	t.Helper()
	printed := s.run(t, append(args, "--json")...)
	decoder := json.NewDecoder(strings.NewReader(printed))
	var all []T
	for {
		var object T
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return all
		}
		check(t, err)
		all = append(all, object)
	}
}
