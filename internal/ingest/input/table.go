package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// mostRow has room for the longest text, were it all quotes.
	mostRow = 4 << 20
	// mostPreamble is how many rows may stand above the header.
	mostPreamble = 50
)

func (o Options) delimiter() string {
	if o.Delimiter == "tab" || o.Delimiter == `\t` {
		return "\t"
	}
	return o.Delimiter
}

// A header is the row that names the columns.
type header struct {
	delimiter byte
	names     []string
	// known counts the roles that it names.
	known int
}

// findHeader returns the row that names a text and the most other roles, with the delimiter that makes it so.
func (o Options) findHeader(head []byte, rows int) (best header) {
	delimiters := ",;\t|"
	if o.Delimiter != "" {
		delimiters = o.delimiter()
	}
	for _, delimiter := range []byte(delimiters) {
		widest := 1
		for rest, n := head, 0; len(rest) > 0 && n < rows; n++ {
			cells, size, _ := splitRow(rest, delimiter, true)
			rest = rest[size:]
			known := map[role]bool{}
			for _, cell := range cells {
				if m, ok := o.meaning(cell); ok {
					known[m.role] = true
				}
			}
			// A row that is no wider than one above it is data, though a cell of it may say "Article".
			width := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
			if width <= widest && widest > 1 && len(known) < 2 {
				continue
			}
			widest = max(widest, width)
			// A title such as "Article" is a worse header than one of several columns.
			if known[textRole] && (len(known) > best.known || len(known) == best.known && len(best.names) == 1 && len(cells) > 1 && n <= 3) {
				best = header{delimiter, cells, len(known)}
			}
		}
	}
	return best
}

// startsWithHeader tells a table from a text, when its name does not.
func (s stream) startsWithHeader() bool {
	line, _ := firstLine(s.in)
	return s.findHeader(line, 1).known > 1
}

// table reads CSV or TSV.
func (s stream) table() error {
	// A header on the first line is enough, since a pipe may be slow to give more.
	if !s.startsWithHeader() {
		_, _ = s.in.Peek(headSize)
	}
	head, _ := s.in.Peek(s.in.Buffered())
	h := s.findHeader(head, mostPreamble)
	if err := s.checkHeader(h, head); err != nil {
		return err
	}
	var cells []string
	var bad error
	rows := bufio.NewScanner(s.in)
	rows.Buffer(nil, 2*mostRow)
	rows.Split(func(data []byte, atEOF bool) (size int, row []byte, err error) {
		if cells, size, bad = splitRow(data, h.delimiter, atEOF || len(data) > mostRow); size > mostRow {
			return 0, nil, tooLarge("the row", mostRow)
		} else if size > 0 {
			row = data[:size]
		}
		return size, row, nil
	})
	line := 1
	for begun := false; rows.Scan(); line += strings.Count(lineEnds.Replace(rows.Text()), "\n") {
		// Files that were joined have their header again.
		if isHeader := slices.Equal(cells, h.names); isHeader || !begun || bad == nil && strings.Join(cells, "") == "" {
			begun = begun || isHeader
			continue
		}
		place := fmt.Sprintf("%s:%d", s.Name, line)
		fields, err := s.fieldsOf(h, cells)
		r := Record{Place: place, Err: errors.Join(bad, err)}
		if r.Err == nil {
			if r.Document, r.Err = s.document(place, fields); r.Err == nil {
				r.Err = check(r.Document)
			}
		}
		if err := s.emit(r); err != nil {
			return err
		}
	}
	return restLost(line, rows.Err())
}

func (s stream) checkHeader(h header, head []byte) error {
	first, _, _ := strings.Cut(lineEnds.Replace(strings.TrimSpace(string(head))), "\n")
	switch {
	case strings.ContainsRune(first, 0):
		return errBinary
	case h.known == 0 && s.TextField == "":
		return fmt.Errorf("no header names a column of text, and the first row is %.100q; name the column with --text-field, or the delimiter with --delimiter", first)
	}
	for r, name := range s.named() {
		if name != "" && !slices.ContainsFunc(h.names, func(n string) bool { return key(n) == key(name) }) {
			return fmt.Errorf("there is no column %q, and the first row is %.100q; check %s and --delimiter", name, first, flags[r])
		}
	}
	return nil
}

func (o Options) fieldsOf(h header, cells []string) (fields []field, err error) {
	for i, name := range h.names {
		if m, ok := o.meaning(name); ok && i < len(cells) {
			fields = append(fields, field{m, name, cells[i]})
		}
	}
	hasText := slices.ContainsFunc(fields, func(f field) bool { return f.role == textRole })
	if cells != nil && (!hasText || len(cells) > len(h.names) && strings.Join(cells[len(h.names):], "") != "") {
		return nil, fmt.Errorf("the row has %d cells and the header has %d; put quotes around a cell that has %q or a line break in it", len(cells), len(h.names), h.delimiter)
	}
	return fields, nil
}

var errQuote = errors.New(`a cell opens a quote that it does not close; put quotes around the cell, and write each one inside it as ""`)

// splitRow returns the cells of the first row, trimmed, and its size. That is
// zero if more data could change them. A bad row is its first line alone.
//
// encoding/csv either refuses the quotes that news is full of, or, when lazy,
// lets one at the start of a cell swallow the rows after it unnoticed.
func splitRow(data []byte, delimiter byte, last bool) (cells []string, size int, err error) {
	ends := string([]byte{delimiter, '\r', '\n'})
	for rest := data; ; rest = rest[1:] {
		cell, after, quoted := cutQuoted(bytes.TrimLeft(rest, " "))
		switch after = bytes.TrimLeft(after, " "); {
		case quoted && len(after) == 0 && !last:
			return nil, 0, nil
		case cell != nil && (len(after) == 0 || strings.IndexByte(ends, after[0]) >= 0):
			rest = after
		// A quote that ends on its own line, before its cell does, is part of the text.
		case quoted && delimiter != '\t' && (cell == nil || bytes.ContainsAny(cell, "\r\n")):
			if size = lineSize(data, last); size > 0 {
				err = errQuote
			}
			return nil, size, err
		default:
			end := bytes.IndexAny(rest, ends)
			if end < 0 {
				end = len(rest)
			}
			cell, rest = rest[:end], rest[end:]
		}
		cells = append(cells, lineEnds.Replace(strings.Trim(string(cell), spaces+"\ufeff\u00a0")))
		if len(rest) == 0 || rest[0] != delimiter {
			if end := lineSize(rest, last); end > 0 || last {
				return cells, len(data) - len(rest) + end, nil
			}
			return nil, 0, nil
		}
	}
}

// cutQuoted returns what is inside the quotes that data starts with, or nil if they do not close.
func cutQuoted(data []byte) (inside, after []byte, quoted bool) {
	after, quoted = bytes.CutPrefix(data, []byte(`"`))
	for inside = []byte{}; quoted; inside, after = append(inside, '"'), after[1:] {
		part, rest, closed := bytes.Cut(after, []byte(`"`))
		if !closed {
			break
		}
		if inside, after = append(inside, part...), rest; !bytes.HasPrefix(after, []byte(`"`)) {
			return inside, after, true
		}
	}
	return nil, nil, quoted
}

// lineSize is that of the first line with its end, or zero if more data could change it.
func lineSize(data []byte, last bool) int {
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2
	case end >= 0 && (data[end] == '\n' || end+1 < len(data)):
		return end + 1
	case last:
		return len(data)
	}
	return 0
}
