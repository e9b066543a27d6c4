package input

import (
	"bufio"
	"errors"
	"fmt"
	"unicode/utf8"

	"ensue/schemas"
)

// mostFailures is how many bad records in a row make an input not worth reading any further.
const mostFailures = 1000

// shortHash is how many hexadecimal digits of a document's hash serve as its id.
const shortHash = 12

// A halt is an error that ends a whole input, and not only one file in its archive.
type halt struct{ error }

func isHalt(err error) bool { return errors.As(err, new(halt)) }

var (
	errStopped = halt{errors.New("the caller wants no more")}
	errNotUTF8 = errors.New("the text is not UTF-8; name its encoding with --encoding, such as windows-1252")
)

// A parser has the state of one input, which all the files inside the input share.
type parser struct {
	Options
	yield   func(Record) bool
	secrets secrets
	// stored counts the bytes taken from the source, and unpacked counts the bytes that decompression
	// has made of them. Both start again at each good record.
	stored, unpacked int64
	// failures counts the bad records since the last good record.
	failures int
	// warnedOfDates says that the user has been told of a date that cannot be read.
	warnedOfDates bool
}

// A stream is an input, or a file inside an input. Its methods take it by value, so that the changes
// for an inner file leave the stream around that file as it was.
type stream struct {
	*parser
	Origin
	in *bufio.Reader
	// layers counts the archives and compressions around the stream.
	layers int
}

// emit hands on a record. If it returns an error, the caller must stop and return that error.
func (p *parser) emit(record Record) error {
	if record.Err == nil {
		p.stored, p.unpacked, p.failures = 0, 0, 0
	} else {
		p.failures++
	}
	p.secrets.conceal(&record)
	if !p.yield(record) {
		return errStopped
	}
	if p.failures >= mostFailures {
		return halt{fmt.Errorf("%d records in a row are bad, so the rest is not read", mostFailures)}
	}
	return nil
}

// emitDocument hands on a document, or what is wrong with it.
func (p *parser) emitDocument(place string, d *schemas.Document, err error) error {
	if err == nil {
		err = finish(d)
	}
	return p.emit(Record{Place: place, Document: d, Err: err})
}

// goOnAfter turns the error of one part of an input into a bad record, so that the other parts are
// still read. A halt is returned as it is.
func (s stream) goOnAfter(err error) error {
	if err == nil || isHalt(err) {
		return err
	}
	return s.emit(Record{Place: s.Name, Err: err})
}

// finish gives a document an id if it has none, and validates it.
func finish(d *schemas.Document) error {
	if d.ID == "" && !d.Deleted {
		d.ID = d.Sum()[:shortHash]
	}
	for _, value := range []string{d.ID, d.Title, d.Text, d.URL, d.Story} {
		if !utf8.ValidString(value) {
			return errNotUTF8
		}
	}
	return d.Validate()
}

// nameIfPiped adds a hash to the id of a document that is named after standard input,
// so that such documents do not replace each other.
func nameIfPiped(d *schemas.Document) {
	if d.ID == Stdin {
		d.ID += "-" + d.Sum()[:shortHash]
	}
}

func linePlace(name string, line int) string { return fmt.Sprintf("%s:%d", name, line) }

func itemPlace(name string, item int) string { return fmt.Sprintf("%s, item %d", name, item) }

// restLost explains an error that ends a stream at a line. It returns nil and a halt as they are.
func restLost(line int, err error) error {
	if err == nil || isHalt(err) {
		return err
	}
	return fmt.Errorf("line %d and the rest cannot be read: %w", line, err)
}
