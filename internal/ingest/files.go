package ingest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"ensue/internal/ingest/input"
)

// A visitFunc is told of a file in a folder, and whether the file is to be read.
// If the file is not wanted, info may be nil.
type visitFunc func(path string, info fs.FileInfo, wanted bool)

// walk visits the files under a folder, except for hidden files and the run's own.
// It passes the error of a folder that cannot be listed to failed, and stops if failed returns an error.
func (r *Reader) walk(dir string, visit visitFunc, failed func(error) error) error {
	var own []fs.FileInfo
	for _, name := range r.Own {
		if info, err := os.Stat(name); err == nil {
			own = append(own, info)
		}
	}
	isOwn := func(info fs.FileInfo) bool {
		return slices.ContainsFunc(own, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(relative string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, relative)
		if err != nil {
			return failed(fmt.Errorf("read %s: %w", path, err))
		}
		// Unlike the entry, Stat describes the target of a symbolic link.
		info, err := os.Stat(path)
		skipped := relative != "." && (input.Hidden(entry.Name()) || isOwn(info))
		switch {
		case skipped && entry.IsDir():
			return fs.SkipDir
		case !skipped && !entry.IsDir():
			wanted := err == nil && info.Mode().IsRegular() && r.Wanted(path)
			visit(path, info, wanted)
		}
		return nil
	})
}

func (r *Reader) addFile(path string, info fs.FileInfo) {
	r.files = append(r.files, path)
	r.size += info.Size()
	if !info.Mode().IsRegular() {
		r.unsized = true
	}
}

func (r *Reader) addFolder(dir string) error {
	before := len(r.files)
	visit := func(path string, info fs.FileInfo, wanted bool) {
		if wanted {
			r.addFile(path, info)
		} else {
			input.PassOver(path)
		}
	}
	stop := func(err error) error { return err }
	if err := r.walk(dir, visit, stop); err != nil {
		return err
	}
	if len(r.files) == before {
		return fmt.Errorf("the folder %s has no file that ensue reads; --input-format makes it read them all", dir)
	}
	return nil
}

// readFiles returns the records of some files, in order.
func (r *run) readFiles(ctx context.Context, names []string) iter.Seq[input.Record] {
	return func(yield func(input.Record) bool) {
		for _, name := range names {
			if ctx.Err() != nil || !r.readFile(ctx, name, yield) {
				return
			}
		}
	}
}

// readFile yields the records of a file, and reports whether to go on to the next file.
func (r *run) readFile(ctx context.Context, name string, yield func(input.Record) bool) bool {
	from := input.Origin{Name: input.Stdin}
	source := r.Stdin
	if name != stdinName {
		from.Name = filepath.ToSlash(filepath.Clean(name))
		f, err := os.Open(name)
		if err != nil {
			return yield(input.Record{Place: from.Name, Err: err})
		}
		defer f.Close()
		source = f
	}
	// A followed file is read again when it changes, and its articles are then not fetched again.
	fetched := r.swapArticles(name, nil)
	present := map[uint64]bool{}
	if r.Follow {
		defer r.swapArticles(name, present)
	}
	for record := range r.Read(from, countingReader{source: source, total: &r.read}) {
		if r.isTeaser(record) {
			sum := markOf(record).Sum
			present[sum] = fetched[sum] || r.fetchArticle(ctx, record)
			if fetched[sum] {
				continue
			}
		}
		if ctx.Err() != nil {
			return false
		}
		if r.enlist(ctx, &record, nil) {
			continue
		}
		// Of the files of a run that follows, only the pipes are not watched.
		isPipe := r.Follow && slices.Contains(r.files, name)
		record.Fleeting = record.Err != nil && isPipe && record.Place != from.Name
		if !yield(record) {
			return false
		}
	}
	return true
}

// swapArticles stores the sums of the items of a file whose articles are settled, and returns the sums stored before.
func (r *run) swapArticles(name string, settled map[uint64]bool) map[uint64]bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.articles[name]
	delete(r.articles, name)
	if len(settled) > 0 {
		r.articles[name] = settled
	}
	return before
}

// A countingReader adds the number of bytes that it reads to a total.
type countingReader struct {
	source io.Reader
	total  *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.total.Add(int64(n))
	return n, err
}
