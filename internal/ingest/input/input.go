package input

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"ensue/schemas"
)

// A Record is one thing that was read: a document, another system's annotation of a document,
// the events of a document, or the address of a feed. If Err is set, the record could not be read.
type Record struct {
	// Place names the record's file, and its line or item if it has such a position.
	Place      string
	Document   *schemas.Document
	Annotation *schemas.Annotation
	Events     *schemas.Events
	// Feed is an address in an OPML list.
	Feed string
	// FeedTitle is the title of that feed, or of the feed that an item is from.
	FeedTitle string
	// Item says that the document is an item of a feed, and so may be a teaser for the page at Link.
	Item bool
	// Link is the address of an item's page. Unlike the document's URL it may hold a secret, and is never shown.
	Link string
	// Unnamed says that the events came with no id, so their id is a hash of their content.
	Unnamed bool
	Err     error
	// Fleeting says that a bad record is new, and is from an input that cannot be read again.
	// It is lost unless the caller keeps it.
	Fleeting bool
	// raw is a bad record as it came, if that is more than Document has.
	raw []byte
}

// Options settle what a file leaves open. The zero value guesses nothing that is in doubt.
type Options struct {
	// Format is one of Formats.
	Format string
	// Encoding is any name of an encoding that a web page could use.
	Encoding string
	// Delimiter is one character, or "tab".
	Delimiter string
	// DateOrder is dmy or mdy.
	DateOrder string
	// These name the fields or columns of a document. In JSON, a.b is the field b of the field a.
	TextField, TitleField, DateField, IDField, URLField string
}

// Check reports an option with a value that it cannot have.
func (o Options) Check() error {
	if o.Format != "" && !slices.Contains(Formats, o.Format) {
		return fmt.Errorf("there is no input format %q; choose from %s", o.Format, strings.Join(Formats, ", "))
	}
	if _, err := htmlindex.Get(o.Encoding); o.Encoding != "" && err != nil {
		return fmt.Errorf("there is no encoding %q; give a name such as utf-8, windows-1252 or utf-16le", o.Encoding)
	}
	if o.DateOrder != "" && o.DateOrder != dayFirst && o.DateOrder != monthFirst {
		return fmt.Errorf("there is no date order %q; choose dmy or mdy", o.DateOrder)
	}
	if o.Delimiter != "" && !canDelimit(o.delimiter()) {
		return fmt.Errorf(`%q cannot be a delimiter; give one mark, such as ";", or tab`, o.Delimiter)
	}
	return nil
}

// canDelimit reports whether a string is one ASCII character that has no other use in a table.
func canDelimit(s string) bool {
	return len(s) == 1 && s[0] < utf8.RuneSelf && !strings.ContainsAny(s, "\"\r\n ")
}

// An Origin is what is known of a stream besides its bytes.
type Origin struct {
	// Name is a path, the NameOf an address, or Stdin. It is shown, and used in ids.
	Name string
	// ContentType is the Content-Type header, if the stream is a response.
	ContentType string
	// Address is where a response came from. No record shows more of it than its host. A broken server
	// may send anything, so the stream is taken for plain text only if the address says so, as x.txt does.
	Address *url.URL
	// Feed says that a feed or a list of feeds is expected. Anything else is refused, unless the name
	// has the extension of that other format.
	Feed bool
}

// Stdin is the name of standard input.
const Stdin = "stdin"

// Read returns the records of a stream, in order. It goes on after a bad record. An error that ends
// the stream comes as a last record, whose Place is the name of the stream.
func (o Options) Read(from Origin, source io.Reader) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		p := &parser{Options: o, yield: yield, secrets: secretsOf(from.Address)}
		s := stream{parser: p, Origin: from}
		err := s.open(counted(source, &p.stored))
		if err != nil && !errors.Is(err, errStopped) {
			yield(Record{Place: from.Name, Err: err})
		}
	}
}
