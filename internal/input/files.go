// Package input reads documents from files, folders and standard input.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"ensue/schemas"
)

// A Record is a document, another system's annotation of one, the events of
// one, or the reason that it could not be read.
type Record struct {
	// Place is its file, and its line if it has one.
	Place      string
	Document   *schemas.Document
	Annotation *schemas.Annotation
	Events     *schemas.Events
	Err        error
}

// A Reader reads a list of inputs once.
type Reader struct {
	// Plain takes each input for one text, whatever it looks like.
	Plain bool

	files []string
	stdin io.Reader
	// size is that of all the files, or -1 if it is not known.
	size int64
	read atomic.Int64
}

// Open finds the files that some names stand for. A name is a file, a folder or "-".
func Open(names []string, stdin io.Reader) (*Reader, error) {
	r, sized := &Reader{stdin: stdin}, true
	for _, name := range names {
		if name == "-" {
			r.files, sized = append(r.files, name), false
			continue
		}
		info, err := os.Stat(name)
		switch {
		case err != nil && strings.Contains(name, "://"):
			return nil, fmt.Errorf("%s is an address; save it to a file, or pipe it in and name the input -", name)
		case err != nil:
			return nil, err
		case info.IsDir():
			if err := r.walk(name); err != nil {
				return nil, err
			}
		default:
			r.files, r.size, sized = append(r.files, name), r.size+info.Size(), sized && info.Mode().IsRegular()
		}
	}
	if !sized {
		r.size = -1
	}
	return r, nil
}

// extension is that of a file under any compression, in lower case.
func extension(name string) string {
	name = strings.ToLower(name)
	return filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst"))
}

// isJSON has the extensions that are read in a folder.
var isJSON = map[string]bool{"": false, ".txt": false, ".text": false, ".jsonl": true, ".ndjson": true, ".json": true}

// isCoNLL also knows OntoNotes' extensions, such as .v4_gold_conll.
func isCoNLL(name string) bool { return strings.HasSuffix(extension(name), "conll") }

func (r *Reader) walk(dir string) error {
	before := len(r.files)
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		hidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		switch path = filepath.Join(dir, path); {
		case err != nil:
			return fmt.Errorf("read %s: %w", path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		_, known := isJSON[extension(path)]
		if info, err := os.Stat(path); (known || isCoNLL(path)) && err == nil && info.Mode().IsRegular() {
			r.files, r.size = append(r.files, path), r.size+info.Size()
		} else {
			slog.Warn("passing over what is not a .txt, .jsonl or .conll file; name it to have it read", "file", path)
		}
		return nil
	})
	if err == nil && len(r.files) == before {
		return fmt.Errorf("the folder %s has no .txt, .jsonl or .conll file", dir)
	}
	return err
}

// Done returns the share of the input that has been read, or 0 if that is not known.
func (r *Reader) Done() float64 {
	if r.size <= 0 {
		return 0
	}
	return min(1, float64(r.read.Load())/float64(r.size))
}

// Records returns the records of every input, in order. It goes on after a bad one.
func (r *Reader) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, name := range r.files {
			err := r.file(name, yield)
			if errors.Is(err, errStopped) || err != nil && !yield(Record{Place: place(name), Err: err}) {
				return
			}
		}
	}
}

var errStopped = errors.New("the caller wants no more")

func place(name string) string {
	if name == "-" {
		return "stdin"
	}
	return filepath.ToSlash(filepath.Clean(name))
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

func (r *Reader) file(name string, yield func(Record) bool) error {
	source := r.stdin
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		source = f
	}
	return decoded(counter{source, &r.read}, func(in *bufio.Reader) error { return r.records(name, in, yield) })
}

func (r *Reader) records(name string, in *bufio.Reader, yield func(Record) bool) error {
	if !r.Plain && (isJSON[extension(name)] || startsWith(in, `{"`) || startsWith(in, `[{"`)) {
		return readLines(place(name), in, yield)
	}
	if !r.Plain && (isCoNLL(name) || startsWith(in, "#begindocument")) {
		return readCoNLL(place(name), in, yield)
	}
	d, err := readText(name, in)
	// An empty pipe is no document, though an empty file is one.
	if err == nil && (name != "-" || d.Text != "") && !yield(Record{Place: place(name), Document: d}) {
		return errStopped
	}
	return err
}

// startsWith ignores spaces. It looks no further than it must, since a pipe may be slow to give more.
func startsWith(in *bufio.Reader, prefix string) bool {
	for n := 1; ; n++ {
		head, err := in.Peek(n)
		if head = bytes.Join(bytes.Fields(head), nil); err != nil || len(head) == len(prefix) || !strings.HasPrefix(prefix, string(head)) {
			return string(head) == prefix
		}
	}
}
