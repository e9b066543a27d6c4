// Package input reads documents from a stream of bytes, in any of the forms
// that people keep news in.
package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"ensue/schemas"
)

// A Record is a document, another system's annotation of one, the events of
// one, the address of a feed, or the reason that it could not be read.
type Record struct {
	// Place is its file, and its line if it has one.
	Place      string
	Document   *schemas.Document
	Annotation *schemas.Annotation
	Events     *schemas.Events
	// Feed is an address in an OPML list.
	Feed string
	// Item says that the document is a feed's, and so may be a teaser for its URL.
	Item bool
	// Unnamed says that the events had no id, so theirs is a hash.
	Unnamed bool
	Err     error
}

// Options settle what a file leaves open. The zero value guesses nothing that is in doubt.
type Options struct {
	// Format is one of Formats, and Encoding a name that a web page could use.
	Format, Encoding string
	// Delimiter is one character, or "tab". DateOrder is dmy or mdy.
	Delimiter, DateOrder string
	// These name fields or columns. In JSON, a.b is the field b of the field a.
	TextField, TitleField, DateField, IDField, URLField string
}

// Check reports an option with a value that it cannot have.
func (o Options) Check() error {
	_, unknown := htmlindex.Get(o.Encoding)
	switch d := o.delimiter(); {
	case o.Format != "" && !slices.Contains(Formats, o.Format):
		return fmt.Errorf("there is no input format %q; choose from %s", o.Format, strings.Join(Formats, ", "))
	case o.Encoding != "" && unknown != nil:
		return fmt.Errorf("there is no encoding %q; give a name such as utf-8, windows-1252 or utf-16le", o.Encoding)
	case o.DateOrder != "" && o.DateOrder != "dmy" && o.DateOrder != "mdy":
		return fmt.Errorf("there is no date order %q; choose dmy or mdy", o.DateOrder)
	case len(d) > 1 || d != "" && (d[0] >= utf8.RuneSelf || strings.ContainsAny(d, "\"\r\n ")):
		return fmt.Errorf(`%q cannot be a delimiter; give one mark, such as ";", or tab`, o.Delimiter)
	}
	return nil
}

// An Origin is what is known of a stream besides its bytes.
type Origin struct {
	// Name is a path, an address or Stdin.
	Name string
	// ContentType is the header of a response.
	ContentType string
	// Remote says that Name is an address. Since a broken server may send
	// anything, only a name such as x.txt then makes a plain text.
	Remote bool
	// Feed refuses all but a feed or a list of them, unless the name has the extension of something else.
	Feed bool
}

// Stdin is the name of standard input.
const Stdin = "stdin"

// mostFailures is how many bad records in a row make a file not worth reading on.
const mostFailures = 1000

// A halt is an error that ends a whole input, and not only one file in its archive.
type halt struct{ error }

var errStopped = halt{errors.New("the caller wants no more")}

// A reading is the state of one input.
type reading struct {
	Options
	yield func(Record) bool
	// These count since the last good record.
	stored, unpacked int64
	failures         int
	// undated says that the user has been told of a date that cannot be read.
	undated bool
}

// A stream is an input, or a file inside one.
type stream struct {
	*reading
	Origin
	in *bufio.Reader
	// layers counts the archives and compressions around it.
	layers int
}

// Read returns the records of a stream, in order. It goes on after a bad one.
func (o Options) Read(from Origin, source io.Reader) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		r := &reading{Options: o, yield: yield}
		s := stream{reading: r, Origin: from}
		err := s.open(counted(source, &r.stored))
		if err != nil && !errors.Is(err, errStopped) {
			yield(Record{Place: from.Name, Err: err})
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func counted(source io.Reader, total *int64) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := source.Read(p)
		*total += int64(n)
		return n, err
	})
}

// emit hands on a record. Its error must end the reading.
func (r *reading) emit(record Record) error {
	if r.failures++; record.Err == nil {
		r.stored, r.unpacked, r.failures = 0, 0, 0
	}
	switch {
	case !r.yield(record):
		return errStopped
	case r.failures >= mostFailures:
		return halt{fmt.Errorf("%d records in a row are bad, so the rest is not read", mostFailures)}
	}
	return nil
}

// emitDocument hands on a document, or what is wrong with it.
func (r *reading) emitDocument(place string, d *schemas.Document, err error) error {
	if err == nil {
		err = check(d)
	}
	return r.emit(Record{Place: place, Document: d, Err: err})
}

var errNotUTF8 = errors.New("the text is not UTF-8; name its encoding with --encoding, such as windows-1252")

// check gives a document an id if it has none, and validates it.
func check(d *schemas.Document) error {
	if d.ID == "" && !d.Deleted {
		d.ID = d.Sum()[:12]
	}
	if slices.ContainsFunc([]string{d.ID, d.Title, d.Text, d.URL, d.Story}, func(s string) bool { return !utf8.ValidString(s) }) {
		return errNotUTF8
	}
	return d.Validate()
}

// all reads the rest of a stream that must be held whole.
func (s stream) all(what string, most int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(s.in, int64(most)+1))
	if len(data) > most {
		return nil, tooLarge(what, most)
	}
	return data, err
}

func tooLarge(what string, most int) error {
	return fmt.Errorf("%s is larger than the size limit of %d MiB; split it", what, most>>20)
}

// rationed returns a reader that fails after so many bytes, and what starts its count anew.
func rationed(source io.Reader, what string, most int) (r io.Reader, renew func()) {
	used := 0
	return readerFunc(func(p []byte) (int, error) {
		if used > most {
			return 0, tooLarge(what, most)
		}
		n, err := source.Read(p)
		used += n
		return n, err
	}), func() { used = 0 }
}

// contain turns the panic of a library's parser into an error, so that one odd file does not end a run.
func contain[T any](parse func() (T, error)) (out T, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("its parser failed: %v", p)
		}
	}()
	return parse()
}
