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

const (
	// barDelay is how long work goes on before a terminal gets a bar, so that quick commands show none.
	barDelay = time.Second
	// progressLineInterval is the time between two lines of progress where there can be no bar.
	progressLineInterval = 30 * time.Second
)

// A screen keeps results, messages and the progress bar out of each other's way.
type screen struct {
	mu             sync.Mutex
	stdout, stderr io.Writer
	bar            *progressbar.ProgressBar
	// log is set if standard error must hold nothing but log records. Notes then go through it.
	log *slog.Logger
	// since is when the work began, and logged is when its progress was last written as a line.
	since, logged time.Time
	// bad counts the records that have been reported, and skipped counts the documents that were set aside.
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
	if err != nil {
		return err
	}
	_, err = s.write(s.stdout, line)
	return err
}

// notef writes a line for the user that is not a result.
func (s *screen) notef(format string, args ...any) {
	line := safe.Line(fmt.Sprintf(format, args...))
	fault, isFault := strings.CutPrefix(line, "ensue: ")
	switch {
	case s.log == nil:
		_, _ = s.write(s.stderr, []byte(line+"\n"))
	case isFault:
		s.log.Error(fault)
	default:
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

// progress shows how far some work is. A total of zero is not known.
// A terminal gets a bar, and a file or a JSON log gets a line now and then.
func (s *screen) progress(what string, done, total int) {
	switch {
	case isTerminal(s.stderr) && s.log == nil:
		s.drawBar(what, done, total)
	case !s.claimProgressLine():
		// The last line is recent enough.
	case total == 0:
		s.notef("%s: %d", what, done)
	default:
		s.notef("%s: %d of about %d", what, done, total)
	}
}

// claimProgressLine reports whether a line of progress is due, and if so starts the wait for the next line.
func (s *screen) claimProgressLine() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.logged) <= progressLineInterval {
		return false
	}
	s.logged = time.Now()
	return true
}

func (s *screen) drawBar(what string, done, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.since) < barDelay {
		return
	}
	if s.bar == nil {
		s.bar = newBar(s.stderr, total)
	}
	if total > 0 {
		// The total is an estimate, and a bar that reached it would finish.
		s.bar.ChangeMax(max(total, done+1))
	}
	s.bar.Describe(what)
	_ = s.bar.Set(done)
}

func newBar(w io.Writer, total int) *progressbar.ProgressBar {
	const spinner = -1
	if total <= 0 {
		total = spinner
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)
}

// endBar removes the bar, so that the next piece of work has a bar of its own.
func (s *screen) endBar() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bar != nil {
		_ = s.bar.Clear()
	}
	s.bar = nil
	s.since = time.Now()
}
