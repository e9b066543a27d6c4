package input

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"ensue/schemas"
)

// maxLine has room for the events of the longest document.
const maxLine = 64 << 20

func readLines(name string, in *bufio.Reader, yield func(Record) bool) error {
	for n, first := 1, true; ; n++ {
		line, long, err := readLine(in)
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("line %d and the rest cannot be read: %w", n, err)
		}
		// Files that were joined may each have had a byte-order mark.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		switch {
		case first && (bytes.HasPrefix(line, []byte("[")) || string(line) == "{"):
			return errors.New(`it is not one JSON object a line; "jq -c" turns an object into that, and "jq -c '.[]'" a list`)
		case first && bytes.IndexByte(line[:min(len(line), 4)], 0) >= 0:
			return errBinary
		case len(line) > 0:
			r := Record{Err: fmt.Errorf("the line has more than %d bytes; split the document", maxLine)}
			if !long {
				r = parse(line)
			}
			if r.Place, first = fmt.Sprintf("%s:%d", name, n), false; !yield(r) {
				return errStopped
			}
		}
		if err != nil {
			return nil
		}
	}
}

// readLine reads a whole line, but keeps no more than about maxLine of it.
func readLine(in *bufio.Reader) (line []byte, long bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = in.ReadSlice('\n'); len(line) <= maxLine {
			line = append(line, part...)
		}
	}
	return line, len(line) > maxLine, err
}

// A label is text that may have been written as a number.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || '0' <= data[0] && data[0] <= '9' {
		*l = label(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

func parse(line []byte) Record {
	if !utf8.Valid(line) {
		return Record{Err: errors.New("the line is not UTF-8; save the file in that encoding")}
	}
	// Our own records of events are large, and are worth reading only once.
	if head := line[:min(len(line), 4*schemas.MaxField)]; bytes.HasPrefix(head, []byte(`{"version":`)) && bytes.Contains(head, []byte(`"events":[{"fes":`)) {
		if r := parseEvents(line); r.Err == nil {
			return r
		}
	}
	var in struct {
		ID, Title, Published, Story label
		Text                        *string
		URL                         string
		Revision                    int64
		Deleted                     bool
		Events, Sentences           json.RawMessage
	}
	var wrong *json.UnmarshalTypeError
	switch err := json.Unmarshal(line, &in); {
	case errors.As(err, &wrong) && wrong.Field != "":
		return Record{Err: fmt.Errorf("%q cannot be a JSON %s", bytes.ToLower([]byte(wrong.Field)), wrong.Value)}
	case errors.As(err, &wrong):
		return Record{Err: fmt.Errorf(`the line is a JSON %s; write an object with "id" and "text"`, wrong.Value)}
	case err != nil:
		return Record{Err: fmt.Errorf("the line is not JSON: %w", err)}
	case in.Text == nil && in.Events != nil:
		return parseEvents(line)
	case in.Text == nil && !in.Deleted:
		return Record{Err: errors.New(`the document has no "text"`)}
	}
	d := &schemas.Document{
		Header: schemas.Header{ID: string(in.ID), Revision: in.Revision, Deleted: in.Deleted},
		Title:  string(in.Title), URL: in.URL, Published: string(in.Published), Story: string(in.Story),
	}
	if in.Text != nil {
		d.Text = *in.Text
	}
	if d.ID == "" && !d.Deleted {
		d.ID = d.Sum()[:12]
	}
	// Other programs have fields named "sentences" too, but not with tokens that have offsets.
	var first [1]struct{ Tokens [1]struct{ End *int } }
	if json.Unmarshal(in.Sentences, &first) == nil && first[0].Tokens[0].End != nil {
		return parseAnnotation(line, d)
	}
	return Record{Document: d, Err: d.Validate()}
}

func parseAnnotation(line []byte, d *schemas.Document) Record {
	a := new(schemas.Annotation)
	// The labels have been read, and may be numbers.
	in := struct {
		*schemas.Annotation
		ID        label `json:"id"`
		Title     label `json:"title"`
		Published label `json:"published"`
		Story     label `json:"story"`
	}{Annotation: a}
	err := json.Unmarshal(line, &in)
	err = cmp.Or(tooNew(a.Version), err)
	d.Annotator, d.Generation = a.Annotator, a.Generation
	a.Document = *d
	return Record{Annotation: a, Err: cmp.Or(err, d.Validate(), a.Validate())}
}

func parseEvents(line []byte) Record {
	d := new(schemas.Events)
	err := json.Unmarshal(line, d)
	if err = cmp.Or(tooNew(d.Version), err); err == nil {
		err = d.Validate()
	}
	return Record{Events: d, Err: err}
}

func tooNew(version int) error {
	if version > schemas.Version {
		return fmt.Errorf("the record has format %d; %w", version, schemas.ErrNewer)
	}
	return nil
}
