package gold

import (
	"fmt"
	"iter"
	"strings"
)

// A block is one sentence of a file that has a row for each word.
type block struct {
	comments []string
	rows     [][]string
}

// blocks cuts a file at its blank lines. A row with fewer than the given number of columns is an error.
func (d *Dir) blocks(f file, separator string, columns int) iter.Seq[block] {
	return func(yield func(block) bool) {
		var b block
		number := 0
		// The added lines end the last block.
		for line := range strings.Lines(f.text + "\n\n") {
			number++
			line = strings.TrimRight(line, "\r\n")
			row := strings.Split(line, separator)
			// The two-column files have words such as "#news" first, so a full row there is no comment.
			isComment := strings.HasPrefix(line, "#") && (len(row) < columns || columns > 2)
			switch {
			case strings.TrimSpace(line) == "":
				if len(b.rows) > 0 && !yield(b) {
					return
				}
				b = block{}
			case isComment:
				b.comments = append(b.comments, line)
			case len(row) < columns:
				d.fail(f.name, fmt.Errorf("line %d has %d columns, not %d", number, len(row), columns))
				return
			default:
				b.rows = append(b.rows, row)
			}
		}
	}
}

// column returns one cell of each row. A row that is too short gives its last cell.
func (b block) column(i int) []string {
	cells := make([]string, len(b.rows))
	for j, row := range b.rows {
		cells[j] = row[min(i, len(row)-1)]
	}
	return cells
}

// hasComment reports whether any comment of the block starts with a prefix.
func (b block) hasComment(prefix string) bool {
	for _, c := range b.comments {
		if strings.HasPrefix(c, prefix) {
			return true
		}
	}
	return false
}
