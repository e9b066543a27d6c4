//go:build linux

package systemtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"ensue"
	"ensue/internal/ingest"
	"ensue/schemas"
)

const root = "../../.."

// The test binary is also the ensue that the tests run.
func TestMain(m *testing.M) {
	if os.Getenv("ENSUE_TEST_CHILD") != "" {
		breakDisk()
		ensue.Main()
	} else if os.Getenv("ENSUE_TEST_SYSTEM") != "" {
		m.Run()
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Since(start) > 10*time.Minute {
			t.Fatal("waited in vain for " + what)
		}
	}
}

// A process is a child that does not outlive its test.
type process struct {
	*exec.Cmd
	log   string
	ended chan struct{}
}

func start(t testing.TB, c *exec.Cmd) *process {
	t.Helper()
	log, err := os.CreateTemp(t.TempDir(), "")
	check(t, err)
	defer log.Close()
	c.Stderr, c.SysProcAttr = log, &syscall.SysProcAttr{Setpgid: true}
	check(t, c.Start())
	p := &process{c, log.Name(), make(chan struct{})}
	go func() { _ = c.Wait(); close(p.ended) }()
	t.Cleanup(func() { p.end(syscall.SIGKILL) })
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *process) end(signal syscall.Signal) {
	if p.running() {
		_ = syscall.Kill(-p.Process.Pid, signal)
	}
	<-p.ended
}

func (p *process) status() int {
	<-p.ended
	return p.ProcessState.ExitCode()
}

func (p *process) stderr() string {
	log, _ := os.ReadFile(p.log)
	return string(log[max(0, len(log)-3000):])
}

// A site is some environment variables, which say where ensue keeps its data and finds its brokers.
type site []string

func (s site) with(variables ...string) site { return append(s[:len(s):len(s)], variables...) }

// folder returns the site with a new data folder.
func (s site) folder(t testing.TB) site { return s.with("ENSUE_DATA=" + t.TempDir()) }

func (s site) get(name string) (value string) {
	for _, v := range s {
		if after, ok := strings.CutPrefix(v, name+"="); ok {
			value = after
		}
	}
	return value
}

func (s site) command(args ...string) *exec.Cmd {
	c := exec.Command(os.Args[0], args...)
	if cores := s.get("CORES"); cores != "" {
		c = exec.Command("taskset", append([]string{"-c", cores}, c.Args...)...)
	}
	c.Env = append(append(os.Environ(), "ENSUE_TEST_CHILD=1", "ENSUE_DEVICE=cpu"), s...)
	return c
}

// run returns the output of a command that must succeed.
func (s site) run(t testing.TB, args ...string) string {
	t.Helper()
	return output(t, s.command(args...))
}

func output(t testing.TB, c *exec.Cmd) string {
	t.Helper()
	var out bytes.Buffer
	c.Stdout = &out
	if p := start(t, c); p.status() != 0 {
		t.Fatalf("%s: %s%s", c, out.String(), p.stderr())
	}
	return out.String()
}

func objects[T any](t testing.TB, s site, args ...string) (all []T) {
	t.Helper()
	d := json.NewDecoder(strings.NewReader(s.run(t, append(args, "--json")...)))
	for {
		var v T
		if err := d.Decode(&v); err == io.EOF {
			return all
		} else if all = append(all, v); err != nil {
			t.Fatal(err)
		}
	}
}

// articles returns n from the corpus in ENSUE_TEST_ARTICLES, or else made-up ones.
func articles(t testing.TB, n int) (docs []*schemas.Document) {
	if corpus := os.Getenv("ENSUE_TEST_ARTICLES"); corpus != "" {
		in, err := ingest.Open([]string{corpus}, ingest.Options{})
		check(t, err)
		for r := range in.Records(t.Context()) {
			if check(t, r.Err); len(docs) == n {
				break
			}
			docs = append(docs, r.Document)
		}
		return docs
	}
	random := rand.New(rand.NewPCG(1, 1))
	things, verbs := strings.Fields("ferry bridge plant market airport bank mine school"), strings.Fields("closed collapsed flooded burned failed exploded reopened")
	for i := range n {
		d := &schemas.Document{Header: schemas.Header{ID: fmt.Sprint("made-up-", i)}}
		for range 8 {
			d.Text += fmt.Sprintf("The %s %s because the %s %s in %d. ", things[random.IntN(8)], verbs[random.IntN(7)], things[random.IntN(8)], verbs[random.IntN(7)], 1900+random.IntN(99))
		}
		docs = append(docs, d)
	}
	return docs
}

func file(t testing.TB, docs []*schemas.Document) string {
	var lines bytes.Buffer
	for _, d := range docs {
		check(t, json.NewEncoder(&lines).Encode(map[string]string{"id": d.ID, "title": d.Title, "text": d.Text, "published": d.Published}))
	}
	path := filepath.Join(t.TempDir(), "news.jsonl")
	check(t, os.WriteFile(path, lines.Bytes(), 0o600))
	return path
}
