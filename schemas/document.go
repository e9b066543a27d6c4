package schemas

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"unicode/utf8"
)

// The limits on a document, in bytes.
const (
	// MaxText is the limit on a document's text.
	MaxText = 1 << 20
	// MaxField is the limit on each of a document's other fields.
	MaxField = 4 << 10
)

// A Document is one news report.
type Document struct {
	Header
	// Title is the document's headline.
	Title string `json:"title"`
	// Text is what the annotator reads, in UTF-8. Every offset in a record counts its bytes.
	Text string `json:"text"`
	// URL is the document's address.
	URL string `json:"url,omitempty"`
	// Published is a time in RFC 3339 and UTC, or a day, a month or a year. It is empty if the date is unknown.
	Published string `json:"published"`
	// Story, if it is set, puts the document in the story with this id.
	Story string `json:"story,omitempty"`
}

// Sum returns the value for the document's Hash.
func (d *Document) Sum() string {
	content := fmt.Appendf(nil, "%d:%s%s", len(d.Title), d.Title, d.Text)
	return fmt.Sprintf("%.16x", sha256.Sum256(content))
}

// Validate reports what keeps a document from being processed.
func (d *Document) Validate() error {
	switch {
	case d.ID == "":
		return errors.New(`the document has no "id"`)
	case len(d.Text) > MaxText:
		return fmt.Errorf("the text has %d bytes and the limit is %d; split it into several documents",
			len(d.Text), MaxText)
	case !utf8.ValidString(d.Text):
		return errors.New("the text is not UTF-8; save it in that encoding")
	}
	fields := []struct{ name, value string }{
		{"id", d.ID},
		{"title", d.Title},
		{"url", d.URL},
		{"published", d.Published},
		{"story", d.Story},
	}
	for _, f := range fields {
		if len(f.value) > MaxField {
			return fmt.Errorf("%q has %d bytes and the limit is %d", f.name, len(f.value), MaxField)
		}
	}
	return nil
}
