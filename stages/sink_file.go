package stages

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ensue/internal/safe"
	"ensue/schemas"
)

// fileOutlet opens its file anew for each batch, so that it can be rotated under a run.
func fileOutlet(path, header string, format func(*schemas.Prediction) ([]byte, error)) (outlet, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return func(_ context.Context, predictions []*schemas.Prediction) error {
		var lines []byte
		for _, p := range predictions {
			more, err := format(p)
			if lines = append(lines, more...); err != nil {
				return err
			}
		}
		// A full disk is no fault of the records.
		if err := appendLines(path, header, lines); err != nil {
			return unfinished{err}
		}
		return nil
	}, appendLines(path, header, nil)
}

func appendLines(path, header string, lines []byte) (err error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errors.New(path + " is not a plain file; to use a pipe, give run --json")
	}
	if last := []byte{0}; info.Size() == 0 {
		lines = append([]byte(header), lines...)
	} else if _, err := f.ReadAt(last, info.Size()-1); err != nil {
		return err
	} else if last[0] != '\n' {
		// A line that a crash cut short must not spoil the next.
		lines = append([]byte("\n"), lines...)
	}
	if _, err := f.Write(lines); err != nil {
		return errors.Join(err, f.Truncate(info.Size()))
	}
	return f.Sync()
}

func jsonLine(p *schemas.Prediction) ([]byte, error) { return safe.JSON(p) }

const csvHeader = "id,revision,title,url,published,duplicate_of,list,probability,text,lemma,frame,because,model\n"

func csvRows(p *schemas.Prediction) ([]byte, error) {
	var rows [][]string
	add := func(list string, e schemas.Expectation) {
		var reasons []string
		for _, r := range e.Because {
			reasons = append(reasons, r.Text)
		}
		row := []string{
			p.ID, strconv.FormatInt(p.Revision, 10), p.Title, p.URL, p.Published, p.DuplicateOf,
			list, strconv.FormatFloat(e.Probability, 'f', -1, 64), e.Text, e.Lemma, e.Frame, strings.Join(reasons, " | "), p.Model,
		}
		for i := range row {
			row[i] = safe.Cell(row[i])
		}
		rows = append(rows, row)
	}
	for _, e := range p.Next {
		add("next", e)
	}
	for _, m := range p.Missing {
		add("missing", m.Expectation)
	}
	if p.Deleted {
		add("retracted", schemas.Expectation{})
	}
	var b bytes.Buffer
	err := csv.NewWriter(&b).WriteAll(rows)
	return b.Bytes(), err
}
