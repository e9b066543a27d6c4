package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"ensue/schemas"
)

// ownEvents reads a record that "ensue events" wrote, and reports whether it is such a record, and sound.
// These records are large, so they are recognised by their first bytes and decoded only once.
func ownEvents(raw []byte) (Record, bool) {
	head := firstBytes(raw, 4*schemas.MaxField)
	looksOwn := bytes.HasPrefix(head, []byte(`{"version":`)) && bytes.Contains(head, []byte(`"events":[{"fes":`))
	if !looksOwn || !utf8.Valid(raw) {
		return Record{}, false
	}
	record := parseEvents(raw)
	return record, record.Err == nil
}

// parseEvents reads a whole record of events, with its sentences. The result has Events even if it has an error.
func parseEvents(raw []byte) Record {
	events := new(schemas.Events)
	err := json.Unmarshal(raw, events)
	// A newer format may well fail to decode, and then its version is the better explanation.
	if err := checkVersion(events.Version); err != nil {
		return Record{Events: events, Err: err}
	}
	if err != nil {
		return Record{Events: events, Err: err}
	}
	return Record{Events: events, Err: events.Validate()}
}

// hasTokens reports whether a field named "sentences" makes its record an annotation.
// Other programs write such a field too, but not with tokens that have offsets.
func hasTokens(sentences json.RawMessage) bool {
	var first [1]struct{ Tokens [1]struct{ End *int } }
	return json.Unmarshal(sentences, &first) == nil && first[0].Tokens[0].End != nil
}

// parseAnnotation reads the annotation in a record whose document has been read already.
func parseAnnotation(raw []byte, d *schemas.Document) Record {
	a := new(schemas.Annotation)
	// These fields hide the annotation's own. The document has their values, which the record may give as numbers.
	in := struct {
		*schemas.Annotation
		ID        any `json:"id"`
		Title     any `json:"title"`
		Published any `json:"published"`
		Story     any `json:"story"`
	}{Annotation: a}
	err := json.Unmarshal(raw, &in)
	version := a.Version
	d.Annotator = a.Annotator
	d.Generation = a.Generation
	d.Vectors = a.Vectors
	a.Document = *d
	if err := checkVersion(version); err != nil {
		return Record{Annotation: a, Err: err}
	}
	if err != nil {
		return Record{Annotation: a, Err: err}
	}
	return Record{Annotation: a, Err: a.Validate()}
}

// checkVersion refuses a record in a format that is newer than this program.
func checkVersion(version int) error {
	if version > schemas.Version {
		return fmt.Errorf("the record has format %d; %w", version, schemas.ErrNewer)
	}
	return nil
}
