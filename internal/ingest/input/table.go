package input

import (
	"fmt"
	"slices"
	"strings"

	"ensue/schemas"
)

// mostPreambleRows is how many rows are searched for the header, since titles and notes may stand above it.
const mostPreambleRows = 50

// delimiter returns the delimiter that the user gave, with a tab in place of the words for it.
func (o Options) delimiter() string {
	if o.Delimiter == "tab" || o.Delimiter == `\t` {
		return "\t"
	}
	return o.Delimiter
}

// A tableHeader is the row that names the columns.
type tableHeader struct {
	delimiter byte
	names     []string
	// roles counts the different roles that the names stand for.
	roles int
}

// findHeader searches the first rows, with each delimiter, for the row that names a text and the most
// other roles. It returns the zero header if no row names a text.
func (o Options) findHeader(head []byte, rows int) tableHeader {
	delimiters := ",;\t|"
	if o.Delimiter != "" {
		delimiters = o.delimiter()
	}
	var best tableHeader
	for _, delimiter := range []byte(delimiters) {
		widest := 1
		rest := head
		for row := 0; row < rows && len(rest) > 0; row++ {
			cells, size, _ := splitRow(rest, delimiter, true)
			rest = rest[size:]
			roles := o.rolesIn(cells)
			width := countFilled(cells)
			// A row that is no wider than a row above it is data, even if one of its cells says "Article".
			isData := widest > 1 && width <= widest && len(roles) < 2
			if isData {
				continue
			}
			widest = max(widest, width)
			candidate := tableHeader{delimiter: delimiter, names: cells, roles: len(roles)}
			if roles[textRole] && candidate.beats(best, row) {
				best = candidate
			}
		}
	}
	return best
}

// beats reports whether a header in a row, counted from 0, is better than the best header so far.
func (h tableHeader) beats(best tableHeader, row int) bool {
	if h.roles != best.roles {
		return h.roles > best.roles
	}
	// A title such as "Article" is a worse header than a row of several columns near the top.
	const lastRowNearTop = 3
	return len(best.names) == 1 && len(h.names) > 1 && row <= lastRowNearTop
}

// rolesIn returns the set of roles that some names stand for.
func (o Options) rolesIn(names []string) map[role]bool {
	roles := map[role]bool{}
	for _, name := range names {
		if m, ok := o.meaningOf(name); ok {
			roles[m.role] = true
		}
	}
	return roles
}

func countFilled(cells []string) int {
	filled := 0
	for _, cell := range cells {
		if cell != "" {
			filled++
		}
	}
	return filled
}

// startsWithHeader reports whether the first line names a text and another role. It tells a table
// from a text when the name of the file does not.
func (s stream) startsWithHeader() bool {
	line, _ := firstLine(s.in)
	return s.findHeader(line, 1).roles > 1
}

// table reads CSV or TSV.
func (s stream) table() error {
	// Wait for more than the first line only if that line is no header, since a pipe may be slow to give more.
	if !s.startsWithHeader() {
		_, _ = s.in.Peek(headSize)
	}
	head := buffered(s.in)
	header := s.findHeader(head, mostPreambleRows)
	if err := s.checkHeader(header, head); err != nil {
		return err
	}
	rows := newRowScanner(s.in, header.delimiter)
	pastHeader := false
	for rows.scan() {
		// The header may come again, where files were joined.
		if slices.Equal(rows.cells, header.names) {
			pastHeader = true
			continue
		}
		blank := rows.fault == nil && countFilled(rows.cells) == 0
		if !pastHeader || blank {
			continue
		}
		if err := s.emitRow(header, rows); err != nil {
			return err
		}
	}
	return restLost(rows.line, rows.err())
}

// checkHeader fails if the header lacks a column of text, or a column that the user named.
func (s stream) checkHeader(h tableHeader, head []byte) error {
	first, _, _ := strings.Cut(lineEnds.Replace(strings.TrimSpace(string(head))), "\n")
	first = s.secrets.quote(first)
	if strings.ContainsRune(first, 0) {
		return errBinary
	}
	if h.roles == 0 && s.TextField == "" {
		return fmt.Errorf("no header names a column of text, and the first row is %.100q; "+
			"name the column with --text-field, or the delimiter with --delimiter", first)
	}
	for r, given := range s.givenNames() {
		matches := func(name string) bool { return nameKey(name) == nameKey(given) }
		if given != "" && !slices.ContainsFunc(h.names, matches) {
			return fmt.Errorf("there is no column %q, and the first row is %.100q; check %s and --delimiter",
				given, first, roleFlags[r])
		}
	}
	return nil
}

// emitRow hands on the document in the scanner's current row, or what is wrong with the row.
func (s stream) emitRow(h tableHeader, row *rowScanner) error {
	place := linePlace(s.Name, row.line)
	d, err := s.rowDocument(place, h, row)
	if err != nil {
		return s.emit(Record{Place: place, Document: d, Err: err, raw: rowJSON(h.names, row.cells)})
	}
	return s.emitDocument(place, d, nil)
}

func (s stream) rowDocument(place string, h tableHeader, row *rowScanner) (*schemas.Document, error) {
	if row.fault != nil {
		return nil, row.fault
	}
	fields, err := s.rowFields(h, row.cells)
	if err != nil {
		return nil, err
	}
	return s.document(place, fields)
}

// rowFields returns the cells whose columns have a meaning. A row may be short, as long as it reaches a text.
func (o Options) rowFields(h tableHeader, cells []string) ([]field, error) {
	var fields []field
	for i, name := range h.names {
		if m, ok := o.meaningOf(name); ok && i < len(cells) {
			fields = append(fields, field{meaning: m, name: name, value: cells[i]})
		}
	}
	overflows := len(cells) > len(h.names) && countFilled(cells[len(h.names):]) > 0
	if overflows || !hasRole(fields, textRole) {
		return nil, fmt.Errorf("the row has %d cells and the header has %d; "+
			"put quotes around a cell that has %q or a line break in it", len(cells), len(h.names), h.delimiter)
	}
	return fields, nil
}
