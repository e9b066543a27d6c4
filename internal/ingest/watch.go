package ingest

import (
	"context"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"time"

	"ensue/internal/ingest/input"
	"ensue/internal/sys"
)

// settleTime is how long a file must stay unchanged before it is taken to be complete.
const settleTime = time.Second

// watch reads each watched file when it appears, and again when it changes. It scans the folders
// over and over, since the system's notices of change miss what other machines write to a shared disk.
func (r *run) watch(ctx context.Context) error {
	w := watcher{reader: r.Reader, handled: map[string]fileVersion{}}
	for {
		start := time.Now()
		ready := w.scan()
		// The wait grows with the scan, so that a huge folder does not take a whole core to watch.
		wait := max(settleTime, 10*time.Since(start))
		if len(ready) > 0 {
			if err := r.send(r.readFiles(ctx, ready)); err != nil {
				return err
			}
		}
		if err := sys.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// A fileVersion is the state of a file at one scan. It is zero for a file that is not wanted.
type fileVersion struct {
	size int64
	// modified is in nanoseconds since 1970.
	modified int64
}

// A watcher finds the files that are new or changed, and have settled.
//
// Its maps are keyed by path. They also have a key for the text of each error, so that an error is
// logged only once for as long as it lasts.
type watcher struct {
	reader *Reader
	// previous has what the scan before found. It is nil during the first scan.
	previous map[string]fileVersion
	// current has what this scan has found so far.
	current map[string]fileVersion
	// handled has the versions that have been read, or that the user has been warned of.
	handled map[string]fileVersion
	// ready has the files that this scan has chosen to read.
	ready []string
}

// scan looks at everything that is watched, and returns the files to read now.
func (w *watcher) scan() []string {
	w.previous = w.current
	w.current = map[string]fileVersion{}
	w.ready = nil
	for _, name := range w.reader.watched {
		info, err := os.Stat(name)
		switch {
		case err != nil:
			_ = w.failed(err)
		case info.IsDir():
			_ = w.reader.walk(name, w.visit, w.failed)
		default:
			w.visit(name, info, true)
		}
	}
	// A file that has gone is forgotten, so it is read again if it comes back.
	maps.DeleteFunc(w.handled, func(path string, _ fileVersion) bool {
		_, present := w.current[path]
		return !present
	})
	return w.ready
}

func (w *watcher) visit(path string, info fs.FileInfo, wanted bool) {
	var version fileVersion
	if wanted {
		version = fileVersion{size: info.Size(), modified: info.ModTime().UnixNano()}
	}
	w.current[path] = version
	if old, known := w.handled[path]; known && old == version {
		return
	}
	switch {
	case !wanted:
		input.PassOver(path)
		w.handled[path] = version
	case version.size > 0 && w.hasSettled(path, info):
		w.ready = append(w.ready, path)
		w.handled[path] = version
	}
}

// hasSettled reports whether a file is as the scan before found it. The first scan goes by the file's age.
func (w *watcher) hasSettled(path string, info fs.FileInfo) bool {
	if w.previous == nil {
		return time.Since(info.ModTime()) > settleTime
	}
	return w.previous[path] == w.current[path]
}

// failed warns of an error that is new. It always returns nil, so that the scan goes on.
func (w *watcher) failed(err error) error {
	key := err.Error()
	if _, known := w.handled[key]; !known {
		slog.Warn("cannot look for new files", "error", err)
	}
	w.current[key] = fileVersion{}
	w.handled[key] = fileVersion{}
	return nil
}
