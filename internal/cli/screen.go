package cli

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"ensue/internal/safe"
	"ensue/schemas"
)

// A screen keeps results, messages and the progress bar out of each other's way.
type screen struct {
	mu             sync.Mutex
	stdout, stderr io.Writer
	bar            *progressbar.ProgressBar
	// log is set if every line of standard error must be one of its records.
	log *slog.Logger
	// since is when the work began, and logged when its progress was last written as a line.
	since, logged time.Time
	// bad counts the records that have been reported, and skipped the documents that were set aside.
	bad, skipped atomic.Int64
}

func newScreen(stdout, stderr io.Writer) *screen {
	return &screen{stdout: stdout, stderr: stderr, since: time.Now(), logged: time.Now()}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (s *screen) write(w io.Writer, text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bar != nil && isTerminal(w) {
		_ = s.bar.Clear()
	}
	return w.Write(text)
}

// print writes results.
func (s *screen) print(text string) error {
	_, err := s.write(s.stdout, []byte(text))
	return err
}

func (s *screen) printJSON(v any) error {
	line, err := safe.JSON(v)
	if err == nil {
		_, err = s.write(s.stdout, line)
	}
	return err
}

// notef writes a line for the user that is not a result.
func (s *screen) notef(format string, args ...any) {
	line := safe.Line(fmt.Sprintf(format, args...))
	if s.log == nil {
		_, _ = s.write(s.stderr, []byte(line+"\n"))
	} else if fault, ok := strings.CutPrefix(line, "ensue: "); ok {
		s.log.Error(fault)
	} else {
		s.log.Info(line)
	}
}

// report tells of a bad record. The command goes on, and fails at its end.
func (s *screen) report(place string, err error) {
	s.bad.Add(1)
	s.notef("ensue: %s: %v", place, err)
}

func (s *screen) noteSkipped(h *schemas.Header) {
	if h.Skipped != "" {
		s.skipped.Add(1)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (s *screen) logWriter() io.Writer {
	return writerFunc(func(p []byte) (int, error) { return s.write(s.stderr, p) })
}

// progress shows how far some work is. A total of zero is not known. A
// terminal gets a bar after the first second, and a file a line now and then.
func (s *screen) progress(what string, done, total int) {
	s.mu.Lock()
	if !isTerminal(s.stderr) || s.log != nil {
		due := time.Since(s.logged) > 30*time.Second
		if due {
			s.logged = time.Now()
		}
		if s.mu.Unlock(); due {
			s.notef("%s", strings.TrimSuffix(fmt.Sprintf("%s: %d of about %d", what, done, total), " of about 0"))
		}
		return
	}
	defer s.mu.Unlock()
	if time.Since(s.since) < time.Second {
		return
	}
	if total = max(total, 0); s.bar == nil {
		s.bar = progressbar.NewOptions(map[bool]int{true: total, false: -1}[total > 0],
			progressbar.OptionSetWriter(s.stderr), progressbar.OptionShowCount(), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	if total > 0 {
		s.bar.ChangeMax(max(total, done+1))
	}
	s.bar.Describe(what)
	_ = s.bar.Set(done)
}

// endBar removes the bar, so that the next piece of work has its own.
func (s *screen) endBar() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bar != nil {
		_ = s.bar.Clear()
	}
	s.bar, s.since = nil, time.Now()
}
