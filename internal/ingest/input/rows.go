package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// mostRowBytes is the size limit of a row. It has room for the longest text, even if that is all quotes.
const mostRowBytes = 4 << 20

// cellPadding is what is trimmed from both ends of a cell.
const cellPadding = spaces + byteOrderMark + "\u00a0"

var errQuote = errors.New(`a cell opens a quote that it does not close; ` +
	`put quotes around the cell, and write each one inside it as ""`)

// A rowScanner reads the rows of a table.
//
// encoding/csv does not serve. It either refuses the quotes that news is full of, or, when lazy,
// lets a quote at the start of a cell swallow the rows after it unnoticed.
type rowScanner struct {
	scanner   *bufio.Scanner
	delimiter byte

	// cells has the current row, unless fault says why that row cannot be split.
	cells []string
	fault error
	// line is the line at which the current row starts. After the last row, it is where the reading stopped.
	line int
	// nextLine is the line at which the next row starts.
	nextLine int
}

func newRowScanner(in io.Reader, delimiter byte) *rowScanner {
	r := &rowScanner{scanner: bufio.NewScanner(in), delimiter: delimiter, nextLine: 1}
	r.scanner.Buffer(nil, 2*mostRowBytes)
	r.scanner.Split(r.split)
	return r
}

// scan moves to the next row, and reports whether there is such a row.
func (r *rowScanner) scan() bool {
	r.line = r.nextLine
	if !r.scanner.Scan() {
		return false
	}
	r.nextLine += strings.Count(lineEnds.Replace(r.scanner.Text()), "\n")
	return true
}

// err returns the error that ended the scan early, if any did.
func (r *rowScanner) err() error { return r.scanner.Err() }

// split is a bufio.SplitFunc that also keeps the cells of the row.
func (r *rowScanner) split(data []byte, atEOF bool) (size int, row []byte, err error) {
	r.cells, size, r.fault = splitRow(data, r.delimiter, atEOF || len(data) > mostRowBytes)
	if size > mostRowBytes {
		return 0, nil, tooLarge("the row", mostRowBytes)
	}
	if size == 0 {
		return 0, nil, nil
	}
	return size, data[:size], nil
}

// splitRow returns the trimmed cells of the first row, and the size of that row in bytes. The size is zero
// if more data could change the cells, which it cannot if data is final. A bad row is only its first line,
// so that the lines after it are still read.
func splitRow(data []byte, delimiter byte, final bool) (cells []string, size int, err error) {
	cellEnds := string([]byte{delimiter, '\r', '\n'})
	rest := data
	for {
		cell, after, quoted := cutQuoted(bytes.TrimLeft(rest, " "))
		after = bytes.TrimLeft(after, " ")
		closed := cell != nil
		atCellEnd := len(after) == 0 || strings.IndexByte(cellEnds, after[0]) >= 0
		switch {
		case quoted && len(after) == 0 && !final:
			return nil, 0, nil
		case closed && atCellEnd:
			rest = after
		case quoted && delimiter != '\t' && (!closed || bytes.ContainsAny(cell, "\r\n")):
			size = lineSize(data, final)
			if size == 0 {
				return nil, 0, nil
			}
			return nil, size, errQuote
		default:
			// Any quotes are part of the text: they close on the same line before the cell ends, or this is TSV.
			end := bytes.IndexAny(rest, cellEnds)
			if end < 0 {
				end = len(rest)
			}
			cell, rest = rest[:end], rest[end:]
		}
		cells = append(cells, lineEnds.Replace(strings.Trim(string(cell), cellPadding)))
		if len(rest) == 0 || rest[0] != delimiter {
			break
		}
		rest = rest[1:]
	}
	lineEnd := lineSize(rest, final)
	if lineEnd == 0 && !final {
		return nil, 0, nil
	}
	return cells, len(data) - len(rest) + lineEnd, nil
}

// cutQuoted reports whether data starts with a quote. If the quote closes, it also returns what is
// inside the quotes, which is then never nil, and what comes after them.
func cutQuoted(data []byte) (inside, after []byte, quoted bool) {
	quote := []byte(`"`)
	rest, quoted := bytes.CutPrefix(data, quote)
	if !quoted {
		return nil, nil, false
	}
	inside = []byte{}
	for {
		part, after, closed := bytes.Cut(rest, quote)
		if !closed {
			return nil, nil, true
		}
		inside = append(inside, part...)
		// Two quotes stand for one quote in the text.
		var doubled bool
		rest, doubled = bytes.CutPrefix(after, quote)
		if !doubled {
			return inside, after, true
		}
		inside = append(inside, '"')
	}
}

// lineSize returns the size of the first line with its line end, or zero if more data could change that size.
func lineSize(data []byte, final bool) int {
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2
	case end >= 0 && (data[end] == '\n' || end+1 < len(data)):
		return end + 1
	case final:
		return len(data)
	}
	return 0
}
