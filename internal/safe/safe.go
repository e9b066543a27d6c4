// Package safe keeps users' text from being taken for commands where it is shown.
package safe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

func commands(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Line returns a text for one line of a terminal.
func Line(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case commands(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Cell returns a Line that a spreadsheet will not take for a formula.
func Cell(s string) string {
	if s = Line(s); strings.IndexAny(strings.TrimSpace(s), "=+-@") == 0 {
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
	for rest := b.Bytes()[:b.Len()-1]; ; {
		i := bytes.IndexFunc(rest, commands)
		if i < 0 {
			return append(append(out, rest...), '\n'), nil
		}
		r, size := utf8.DecodeRune(rest[i:])
		out, rest = fmt.Appendf(append(out, rest[:i]...), `\u%04x`, r), rest[i+size:]
	}
}
