package ingest

import (
	"io"
	"iter"
	"os"
	"sync/atomic"
	"time"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
)

// Options say how inputs are read.
type Options struct {
	input.Options
	Web   web.Options
	Stdin io.Reader
	// Follow keeps a run going: it polls the addresses, and watches the files and folders.
	Follow bool
	// Poll is the time between two polls of an address that works. Follow needs it.
	Poll time.Duration
	// Articles replaces the teaser in each item of a feed with the article that the item links to.
	Articles bool
	// State is the folder that keeps what is known of each address. If it is empty, nothing is kept.
	State string
	// Own has the paths that the run itself writes. They are not read, even if they lie in an input folder.
	Own []string
}

// A Send takes records from a run. It returns nil once they are safely stored, and its error
// ends the run. A run that follows calls it from several goroutines at once.
type Send func(iter.Seq[input.Record]) error

// stdinName is how a user names standard input.
const stdinName = "-"

// A Reader reads a list of inputs. It serves one call of Run or Records.
type Reader struct {
	Options
	// files has the files to read once.
	files []string
	// watched has the files and folders to follow.
	watched   []string
	addresses []string

	// size is the total size of the files, in bytes.
	size int64
	// unsized says that size is not the whole, since an input is a pipe or an address.
	unsized bool
	// read counts the bytes that have been read from the files.
	read atomic.Int64
}

// Open finds what some names stand for. A name is a file, a folder, an address, or "-" for standard input.
func Open(names []string, o Options) (*Reader, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	r := &Reader{Options: o}
	for _, name := range names {
		if err := r.add(name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Reader) add(name string) error {
	if name == stdinName {
		r.files = append(r.files, name)
		r.unsized = true
		return nil
	}
	info, err := os.Stat(name)
	switch {
	case err != nil && web.IsAddress(name):
		return r.addAddress(name)
	case err != nil:
		return err
	case r.Follow && (info.IsDir() || info.Mode().IsRegular()):
		r.watched = append(r.watched, name)
	case info.IsDir():
		return r.addFolder(name)
	default:
		r.addFile(name, info)
	}
	return nil
}

func (r *Reader) addAddress(address string) error {
	if _, err := web.Parse(address); err != nil {
		return err
	}
	r.addresses = append(r.addresses, address)
	r.unsized = true
	return nil
}

// Done returns the share of the input that has been read, or 0 if the size of the input is not known.
func (r *Reader) Done() float64 {
	if r.unsized || r.size <= 0 {
		return 0
	}
	return min(1, float64(r.read.Load())/float64(r.size))
}
