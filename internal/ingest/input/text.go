package input

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"ensue/schemas"
)

// lineEnds turns the line ends of every system into \n.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

var errBinary = errors.New("it has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; " +
	"if so, add --encoding utf-16le")

// text reads one document, whose id is the name of its file.
func (s stream) text() error {
	d, err := s.plainText()
	if err != nil {
		return err
	}
	// An empty pipe is no document, though an empty file is a document.
	if s.Name == Stdin && d.Text == "" {
		return nil
	}
	nameIfPiped(d)
	return s.emitDocument(s.Name, d, nil)
}

func (s stream) plainText() (*schemas.Document, error) {
	text, err := s.wholeText()
	return &schemas.Document{Header: schemas.Header{ID: s.Name}, Title: headline(text), Text: text}, err
}

// wholeText reads the rest of a stream, and ends each of its lines with \n.
func (s stream) wholeText() (string, error) {
	// Changing the line ends may halve the size. Validate applies the exact limit afterwards.
	const mostBytes = 2 * schemas.MaxText
	data, err := io.ReadAll(io.LimitReader(s.in, mostBytes+1))
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return "", errBinary
	case len(data) > mostBytes:
		return "", tooLarge("the text", schemas.MaxText)
	}
	return lineEnds.Replace(string(data)), err
}

// headline returns the first line of a text if it is short, stands apart, and ends no sentence.
func headline(text string) string {
	const longestHeadline = 200
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	first = strings.TrimSpace(first)
	second, _, hasThird := strings.Cut(rest, "\n")
	standsApart := hasThird && strings.TrimSpace(second) == ""
	endsSentence := strings.HasSuffix(strings.TrimRight(first, `"”'’`), ".")
	if !standsApart || endsSentence || len(first) > longestHeadline {
		return ""
	}
	return first
}
