package schemas

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"unicode/utf8"
)

// The limits on a document, in bytes.
const (
	MaxText = 1 << 20
	// MaxField is the limit on each of its other fields.
	MaxField = 4 << 10
)

// A Document is a news story.
type Document struct {
	Header
	Title string `json:"title"`
	Text  string `json:"text"`
	URL   string `json:"url,omitempty"`
	// Published is a time in RFC 3339 and UTC, or a day, a month or a year, or empty.
	Published string `json:"published"`
	Story     string `json:"story,omitempty"`
}

// Sum returns the value for the document's Hash.
func (d *Document) Sum() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%d:%s%s", len(d.Title), d.Title, d.Text)))
}

// Validate reports what keeps a document from being processed.
func (d *Document) Validate() error {
	switch {
	case d.ID == "":
		return errors.New(`the document has no "id"`)
	case len(d.Text) > MaxText:
		return fmt.Errorf("the text has %d bytes and the limit is %d; split it into several documents", len(d.Text), MaxText)
	case !utf8.ValidString(d.Text):
		return errors.New("the text is not UTF-8; save it in that encoding")
	}
	for _, f := range [][2]string{{"id", d.ID}, {"title", d.Title}, {"url", d.URL}, {"published", d.Published}, {"story", d.Story}} {
		if len(f[1]) > MaxField {
			return fmt.Errorf("%q has %d bytes and the limit is %d", f[0], len(f[1]), MaxField)
		}
	}
	return nil
}
