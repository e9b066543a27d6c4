package sink

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ensue/internal/config"
	"ensue/internal/safe"
	"ensue/schemas"
)

// A File is an outlet that appends to a file of JSON Lines or CSV. It opens the
// file anew for each batch, so that the file can be rotated under a run.
type File struct {
	path string
	// header starts the file, and format gives the lines of one prediction.
	header string
	format func(*schemas.Prediction) ([]byte, error)
}

// OpenFile returns the outlet of a sink that names a file. It makes the file, so that a bad path fails at the start.
func OpenFile(c config.Sink) (*File, error) {
	f := &File{path: c.JSONL, format: jsonLine}
	if c.CSV != "" {
		f = &File{path: c.CSV, header: csvHeader, format: csvRows}
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return nil, err
	}
	return f, f.append(nil)
}

// Send implements Outlet.
func (f *File) Send(_ context.Context, predictions []*schemas.Prediction) error {
	var lines []byte
	for _, p := range predictions {
		more, err := f.format(p)
		if err != nil {
			return err
		}
		lines = append(lines, more...)
	}
	if err := f.append(lines); err != nil {
		// A full disk is no fault of the predictions.
		return Interrupted{err}
	}
	return nil
}

// append adds whole lines to the file, or leaves the file as it was.
func (f *File) append(lines []byte) (err error) {
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New(f.path + " is not a plain file; to use a pipe, give run --json")
	}
	lead, err := f.lead(file, info.Size())
	if err != nil {
		return err
	}
	if _, err := file.Write(append([]byte(lead), lines...)); err != nil {
		return errors.Join(err, file.Truncate(info.Size()))
	}
	return file.Sync()
}

// lead returns what must come before new lines: the header in an empty file,
// or a line break after a line that a crash has cut short.
func (f *File) lead(file *os.File, size int64) (string, error) {
	if size == 0 {
		return f.header, nil
	}
	var last [1]byte
	if _, err := file.ReadAt(last[:], size-1); err != nil {
		return "", err
	}
	if last[0] != '\n' {
		return "\n", nil
	}
	return "", nil
}

func jsonLine(p *schemas.Prediction) ([]byte, error) { return safe.JSON(p) }

const csvHeader = "id,revision,title,url,published,duplicate_of,list,probability,text,lemma,frame,because,model\n"

func csvRows(p *schemas.Prediction) ([]byte, error) {
	var rows [][]string
	for _, e := range p.Next {
		rows = append(rows, csvRow(p, "next", e))
	}
	for _, m := range p.Missing {
		rows = append(rows, csvRow(p, "missing", m.Expectation))
	}
	if p.Deleted {
		rows = append(rows, csvRow(p, "retracted", schemas.Expectation{}))
	}
	var b bytes.Buffer
	err := csv.NewWriter(&b).WriteAll(rows)
	return b.Bytes(), err
}

func csvRow(p *schemas.Prediction, list string, e schemas.Expectation) []string {
	var reasons []string
	for _, r := range e.Because {
		reasons = append(reasons, r.Text)
	}
	revision := strconv.FormatInt(p.Revision, 10)
	probability := strconv.FormatFloat(e.Probability, 'f', -1, 64)
	row := []string{
		p.ID, revision, p.Title, p.URL, p.Published, p.DuplicateOf,
		list, probability, e.Text, e.Lemma, e.Frame, strings.Join(reasons, " | "), p.Model,
	}
	for i := range row {
		row[i] = safe.Cell(row[i])
	}
	return row
}
