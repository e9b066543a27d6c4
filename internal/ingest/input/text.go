package input

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"ensue/schemas"
)

var (
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	errBinary = errors.New("it has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; if so, add --encoding utf-16le")
)

// text reads one document, whose id is the name of its file.
func (s stream) text() error {
	d, err := s.plainText()
	// An empty pipe is no document, though an empty file is one.
	if err != nil || s.Name == Stdin && d.Text == "" {
		return err
	}
	s.nameIfPiped(d)
	return s.emitDocument(s.Name, d, nil)
}

func (s stream) plainText() (*schemas.Document, error) {
	text, err := s.wholeText()
	return &schemas.Document{Header: schemas.Header{ID: s.Name}, Title: headline(text), Text: text}, err
}

func (s stream) wholeText() (string, error) {
	// Line ends may halve the size, and Validate has the last word.
	data, err := io.ReadAll(io.LimitReader(s.in, 2*schemas.MaxText+1))
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return "", errBinary
	case len(data) > 2*schemas.MaxText:
		return "", tooLarge("the text", schemas.MaxText)
	}
	return lineEnds.Replace(string(data)), err
}

// nameIfPiped keeps the documents of standard input from replacing each other.
func (s stream) nameIfPiped(d *schemas.Document) {
	if d.ID == Stdin {
		d.ID += "-" + d.Sum()[:12]
	}
}

// headline returns the first line if it is short, stands apart, and ends no sentence.
func headline(text string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	second, _, apart := strings.Cut(rest, "\n")
	if first = strings.TrimSpace(first); !apart || strings.TrimSpace(second) != "" || len(first) > 200 || strings.HasSuffix(strings.TrimRight(first, `"”'’`), ".") {
		return ""
	}
	return first
}
