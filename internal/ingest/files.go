package ingest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"ensue/internal/ingest/input"
	"ensue/internal/sys"
)

// walk gives f the files of a folder, and says whether each is to be read.
func (r *Reader) walk(dir string, f func(path string, info fs.FileInfo, wanted bool), failed func(error) error) error {
	var own []fs.FileInfo
	for _, name := range r.Own {
		if info, err := os.Stat(name); err == nil {
			own = append(own, info)
		}
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		top := path == "."
		if path = filepath.Join(dir, path); err != nil {
			return failed(fmt.Errorf("read %s: %w", path, err))
		}
		info, err := os.Stat(path)
		switch hidden := !top && (input.Hidden(entry.Name()) || slices.ContainsFunc(own, func(o fs.FileInfo) bool { return os.SameFile(info, o) })); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			f(path, info, err == nil && info.Mode().IsRegular() && r.Wanted(path))
		}
		return nil
	})
}

func (r *Reader) addFolder(dir string) error {
	before := len(r.files)
	err := r.walk(dir, func(path string, info fs.FileInfo, wanted bool) {
		if wanted {
			r.files, r.size = append(r.files, path), r.size+info.Size()
		} else {
			input.PassOver(path)
		}
	}, func(err error) error { return err })
	if err == nil && len(r.files) == before {
		return fmt.Errorf("the folder %s has no file that ensue reads; --input-format makes it read them all", dir)
	}
	return err
}

func (s *session) readFiles(ctx context.Context, names []string) iter.Seq[input.Record] {
	return func(yield func(input.Record) bool) {
		for _, name := range names {
			if ctx.Err() != nil || !s.readFile(ctx, name, yield) {
				return
			}
		}
	}
}

func (s *session) readFile(ctx context.Context, name string, yield func(input.Record) bool) bool {
	from, source := input.Origin{Name: input.Stdin}, s.Stdin
	if name != "-" {
		from.Name = filepath.ToSlash(filepath.Clean(name))
		f, err := os.Open(name)
		if err != nil {
			return yield(input.Record{Place: from.Name, Err: err})
		}
		defer f.Close()
		source = f
	}
	for r := range s.Read(from, counter{source, &s.read}) {
		if s.isTeaser(r) {
			s.article(ctx, r.Document)
		}
		if ctx.Err() != nil || s.enlist(ctx, &r, nil) && !yield(r) {
			return false
		}
	}
	return true
}

type counter struct {
	io.Reader
	n *atomic.Int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n.Add(int64(n))
	return n, err
}

// settleTime is how long a file must stay as it is before it is taken for complete.
const settleTime = time.Second

// A version is the state of a file at one look.
type version struct {
	size, changed int64
}

// watch reads each file when it appears, and again when it changes. It only
// looks, since notices of change miss what other machines write to a shared disk.
func (s *session) watch(ctx context.Context) error {
	// last has what the last look found, and handled what has been read or warned of.
	var last map[string]version
	handled := map[string]version{}
	for {
		start, now := time.Now(), map[string]version{}
		var ready []string
		look := func(path string, info fs.FileInfo, wanted bool) {
			var v version
			if wanted {
				v = version{info.Size(), info.ModTime().UnixNano()}
			}
			old, known := handled[path]
			switch now[path] = v; {
			case known && old == v:
			case !wanted:
				input.PassOver(path)
				handled[path] = v
			case v.size > 0 && (last[path] == v || last == nil && time.Since(info.ModTime()) > settleTime):
				ready, handled[path] = append(ready, path), v
			}
		}
		failed := func(err error) error {
			if _, known := handled[err.Error()]; !known {
				slog.Warn("cannot look for new files", "error", err)
			}
			now[err.Error()], handled[err.Error()] = version{}, version{}
			return nil
		}
		for _, name := range s.watched {
			if info, err := os.Stat(name); err != nil {
				_ = failed(err)
			} else if info.IsDir() {
				_ = s.walk(name, look, failed)
			} else {
				look(name, info, true)
			}
		}
		maps.DeleteFunc(handled, func(path string, _ version) bool { _, ok := now[path]; return !ok })
		// A huge folder must not take a core to watch.
		wait := max(settleTime, 10*time.Since(start))
		if last = now; ready != nil {
			if err := s.send(s.readFiles(ctx, ready)); err != nil {
				return err
			}
		}
		if err := sys.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}
