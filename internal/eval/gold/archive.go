// Package gold reads the annotated corpora that train and score the annotator.
// docs/training.md lists the files.
package gold

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Dir is a folder of corpora. It keeps the first error, and after one its
// methods return nothing.
type Dir struct {
	Path string
	Err  error
}

type file struct{ name, text string }

// files returns the members of an archive that match a pattern, in order.
func (d *Dir) files(archive, pattern string) []file {
	if d.Err != nil {
		return nil
	}
	name := filepath.Join(d.Path, archive+".tar.gz")
	files, err := readArchive(name, path.Join(archive, pattern))
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("nothing in it matches %s", pattern)
	}
	if err != nil {
		d.Err = fmt.Errorf("read %s: %w; docs/training.md lists the gold files", name, err)
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return files
}

func readArchive(name, pattern string) ([]file, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	var files []file
	for r := tar.NewReader(z); ; {
		h, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		if ok, _ := path.Match(pattern, path.Clean(h.Name)); ok {
			data, err := io.ReadAll(r)
			if err != nil {
				return nil, err
			}
			files = append(files, file{h.Name, string(data)})
		}
	}
}

// gunzip returns a compressed file.
func (d *Dir) gunzip(name string) file {
	f, err := os.Open(filepath.Join(d.Path, name))
	if err != nil {
		d.fail(file{name: name}, err)
		return file{}
	}
	defer f.Close()
	var data []byte
	z, err := gzip.NewReader(f)
	if err == nil {
		data, err = io.ReadAll(z)
	}
	d.fail(file{name: name}, err)
	return file{name, string(data)}
}

func (d *Dir) fail(f file, err error) {
	if d.Err == nil && err != nil {
		d.Err = fmt.Errorf("read %s: %w; docs/training.md lists the gold files", f.name, err)
	}
}

// A block is one sentence of a file with a row for each word.
type block struct {
	comments []string
	rows     [][]string
}

// blocks cuts a file at its blank lines. A row must have so many columns.
func (d *Dir) blocks(f file, separator string, columns int) iter.Seq[block] {
	return func(yield func(block) bool) {
		var b block
		number := 0
		for line := range strings.Lines(f.text + "\n\n") {
			number++
			line = strings.TrimRight(line, "\r\n")
			row := strings.Split(line, separator)
			switch {
			case strings.TrimSpace(line) == "":
				if len(b.rows) > 0 && !yield(b) {
					return
				}
				b = block{}
			case line[0] == '#' && (len(row) < columns || columns > 2):
				b.comments = append(b.comments, line)
			case len(row) < columns:
				d.fail(f, fmt.Errorf("line %d has %d columns, not %d", number, len(row), columns))
				return
			default:
				b.rows = append(b.rows, row)
			}
		}
	}
}

func (b block) column(i int) []string {
	out := make([]string, len(b.rows))
	for j, row := range b.rows {
		out[j] = row[min(i, len(row)-1)]
	}
	return out
}
