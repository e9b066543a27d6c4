package gold

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Dir is a folder of corpora.
type Dir struct {
	Path string
	// Err is the first error of any method. Once it is set, what the methods return is incomplete.
	Err error
}

// fail keeps an error about a file, unless the error is nil or the Dir already has an error.
func (d *Dir) fail(name string, err error) {
	if d.Err == nil && err != nil {
		d.Err = fmt.Errorf("read %s: %w; docs/training.md lists the gold files", name, err)
	}
}

type file struct{ name, text string }

// files returns the members of an archive that match a pattern, sorted by name.
// The pattern is relative to the archive's top folder, which has the archive's own name.
func (d *Dir) files(archive, pattern string) []file {
	if d.Err != nil {
		return nil
	}
	name := filepath.Join(d.Path, archive+".tar.gz")
	files, err := readArchive(name, path.Join(archive, pattern))
	if err != nil {
		d.fail(name, err)
		return nil
	}
	if len(files) == 0 {
		d.fail(name, fmt.Errorf("nothing in it matches %s", pattern))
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
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(unzipped)
	var files []file
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if wanted, _ := path.Match(pattern, path.Clean(header.Name)); !wanted {
			continue
		}
		data, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: header.Name, text: string(data)})
	}
}

// gunzip returns the content of a compressed file in the folder.
func (d *Dir) gunzip(name string) file {
	data, err := readGzip(filepath.Join(d.Path, name))
	d.fail(name, err)
	return file{name: name, text: string(data)}
}

func readGzip(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unzipped)
}
