// Package safe keeps users' text from being taken for commands where it is shown.
//
// A terminal obeys control characters and marks of writing direction, and a spreadsheet runs a cell that
// looks like a formula. Nothing that this package returns has such a character, except the newline that ends JSON.
package safe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isCommand reports whether a terminal would obey a character rather than show it.
func isCommand(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Line returns a text that is safe to show on one line of a terminal.
func Line(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case isCommand(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Cell returns a Line that a spreadsheet will not take for a formula.
func Cell(s string) string {
	const formulaStarts = "=+-@"
	s = Line(s)
	if strings.IndexAny(strings.TrimSpace(s), formulaStarts) == 0 {
		return "'" + s
	}
	return s
}

// JSON returns a value on a line of its own. It also escapes the characters that
// JSON allows and a terminal obeys, which changes no value.
func JSON(v any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		return nil, err
	}
	out := make([]byte, 0, b.Len())
	rest := bytes.TrimSuffix(b.Bytes(), []byte("\n"))
	for {
		i := bytes.IndexFunc(rest, isCommand)
		if i < 0 {
			break
		}
		r, size := utf8.DecodeRune(rest[i:])
		out = append(out, rest[:i]...)
		out = fmt.Appendf(out, `\u%04x`, r)
		rest = rest[i+size:]
	}
	out = append(out, rest...)
	return append(out, '\n'), nil
}
