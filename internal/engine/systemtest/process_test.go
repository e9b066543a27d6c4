//go:build linux

package systemtest

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// A process is a child that does not outlive its test.
type process struct {
	*exec.Cmd
	stderrPath string
	ended      chan struct{}
}

// start runs a command in a process group of its own, so that a signal reaches the command's children too.
func start(t testing.TB, c *exec.Cmd) *process {
	t.Helper()
	stderr, err := os.CreateTemp(t.TempDir(), "")
	check(t, err)
	defer stderr.Close()
	c.Stderr = stderr
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, c.Start())
	p := &process{Cmd: c, stderrPath: stderr.Name(), ended: make(chan struct{})}
	go func() {
		_ = c.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() { p.end(syscall.SIGKILL) })
	return p
}

// finish runs a command to its end, and fails the test unless the command succeeds.
func finish(t testing.TB, c *exec.Cmd) *process {
	t.Helper()
	p := start(t, c)
	if p.status() != 0 {
		t.Fatalf("%s: %s", c, p.stderr())
	}
	return p
}

// output returns the standard output of a command that must succeed.
func output(t testing.TB, c *exec.Cmd) string {
	t.Helper()
	var out bytes.Buffer
	c.Stdout = &out
	if p := start(t, c); p.status() != 0 {
		t.Fatalf("%s: %s%s", c, out.String(), p.stderr())
	}
	return out.String()
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// end signals the process's group, and waits for the process to end.
func (p *process) end(signal syscall.Signal) {
	if p.running() {
		_ = syscall.Kill(-p.Process.Pid, signal)
	}
	<-p.ended
}

// status waits for the process to end, and returns its exit status.
func (p *process) status() int {
	<-p.ended
	return p.ProcessState.ExitCode()
}

// stderr returns the tail of what the process has written to standard error so far.
func (p *process) stderr() string {
	const tail = 3000
	text, _ := os.ReadFile(p.stderrPath)
	return string(text[max(0, len(text)-tail):])
}

// said reports whether the tail of the process's standard error contains a text.
func (p *process) said(text string) bool {
	return strings.Contains(p.stderr(), text)
}

// peakMegabytes returns the largest resident size of a process that has ended.
func (p *process) peakMegabytes() float64 {
	kilobytes := p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return float64(kilobytes) / 1e3
}
