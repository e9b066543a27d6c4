package input

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"ensue/schemas"
)

var (
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	errBinary = errors.New("it has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
)

// readText reads one document. Its id is the name of its file or, on standard
// input, comes from its hash.
func readText(name string, in io.Reader) (*schemas.Document, error) {
	// Line ends may halve the size, and Validate has the last word.
	data, err := io.ReadAll(io.LimitReader(in, 2*schemas.MaxText+1))
	switch {
	case err != nil:
		return nil, err
	case strings.ContainsRune(string(data), 0):
		return nil, errBinary
	case len(data) > 2*schemas.MaxText:
		return nil, fmt.Errorf("the text has more than %d bytes; split it into several documents", schemas.MaxText)
	}
	d := &schemas.Document{Text: lineEnds.Replace(string(data))}
	d.Title = headline(d.Text)
	if d.ID = place(name); name == "-" {
		d.ID += "-" + d.Sum()[:12]
	}
	return d, d.Validate()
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
