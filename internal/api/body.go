package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"ensue/internal/ingest/input"
)

// These are the limits on the body of a request.
const (
	mostBody = 8 << 20
	// mostText bounds the texts of a body after it is unpacked.
	mostText    = 4 * mostBody
	mostRecords = 10000
	bodyTime    = 30 * time.Second
)

var errBodyTooLarge error = failf(http.StatusRequestEntityTooLarge,
	"the body is past the limit of %d MiB; send fewer documents at a time", mostBody>>20)

// takeBody reads the body of a POST into memory, within the limits of size and time.
func takeBody(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodPost {
		return nil
	}
	if r.ContentLength > mostBody {
		return errBodyTooLarge
	}
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTime))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostBody))
	if errors.As(err, new(*http.MaxBytesError)) {
		return errBodyTooLarge
	}
	if err != nil {
		return badRequest("the body was cut short, or took more than %v", bodyTime)
	}
	_ = control.SetReadDeadline(time.Time{})
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}

// records returns the documents, annotations and events of a body that takeBody has read.
// One bad record fails the whole body.
func records(r *http.Request) ([]input.Record, error) {
	const idLength = 12
	body, _ := io.ReadAll(r.Body)
	o, err := formatOf(r.Header.Get("Content-Type"), body)
	if err != nil {
		return nil, err
	}
	var all []input.Record
	textSize := 0
	for record := range o.Read(input.Origin{Name: "body"}, bytes.NewReader(body)) {
		if err := checkRecord(record); err != nil {
			return nil, err
		}
		if d := record.Document; d != nil {
			textSize += len(d.Text)
			if o.Format == input.Text {
				d.ID = d.Sum()[:idLength]
			}
		}
		if len(all) == mostRecords || textSize > mostText {
			return nil, failf(http.StatusRequestEntityTooLarge,
				"the body is past the limit of %d records, or of %d MiB unpacked", mostRecords, mostText>>20)
		}
		all = append(all, record)
	}
	return all, nil
}

// formatOf decides how to read a body: as a file of JSON would be read, or as one text if its type says so.
func formatOf(contentType string, body []byte) (input.Options, error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	o := input.Options{Format: "json", Encoding: parameters["charset"]}
	text := bytes.TrimLeft(body, "\ufeff \t\r\n")
	if len(text) == 0 {
		return o, badRequest(`the body is empty; send {"text": "…"}`)
	}
	// A browser's fetch labels any string as plain text, so the label does not rule out JSON.
	if mediaType == "text/plain" && text[0] != '{' && !json.Valid(text) {
		o.Format = input.Text
	}
	if err := o.Check(); err != nil {
		return o, failf(http.StatusUnsupportedMediaType, "%v", err)
	}
	return o, nil
}

func checkRecord(record input.Record) error {
	if record.Err != nil {
		// The error may end by advising a flag, which a request cannot give.
		reason, _, _ := strings.Cut(record.Err.Error(), "; name ")
		return badRequest("%s: %s", record.Place, reason)
	}
	if record.Document == nil && record.Events == nil && record.Annotation == nil {
		return badRequest("%s is not a document", record.Place)
	}
	return nil
}
