package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"ensue/schemas"
)

// ownEvents reads what "ensue events" wrote. Such records are large, and are worth reading only once.
func ownEvents(raw []byte) (Record, bool) {
	head := raw[:min(len(raw), 4*schemas.MaxField)]
	if !bytes.HasPrefix(head, []byte(`{"version":`)) || !bytes.Contains(head, []byte(`"events":[{"fes":`)) || !utf8.Valid(raw) {
		return Record{}, false
	}
	r := parseEvents(raw)
	return r, r.Err == nil
}

func parseEvents(raw []byte) Record {
	d := new(schemas.Events)
	err := json.Unmarshal(raw, d)
	if err = cmp.Or(tooNew(d.Version), err); err == nil {
		err = d.Validate()
	}
	return Record{Events: d, Err: err}
}

// hasTokens tells an annotation. Other programs have "sentences" too, but not with tokens that have offsets.
func hasTokens(sentences json.RawMessage) bool {
	var first [1]struct{ Tokens [1]struct{ End *int } }
	return json.Unmarshal(sentences, &first) == nil && first[0].Tokens[0].End != nil
}

func parseAnnotation(raw []byte, d *schemas.Document) Record {
	a := new(schemas.Annotation)
	// The labels have been read, and may be numbers.
	in := struct {
		*schemas.Annotation
		ID        any `json:"id"`
		Title     any `json:"title"`
		Published any `json:"published"`
		Story     any `json:"story"`
	}{Annotation: a}
	err := json.Unmarshal(raw, &in)
	err = cmp.Or(tooNew(a.Version), err)
	d.Annotator, d.Generation = a.Annotator, a.Generation
	a.Document = *d
	return Record{Annotation: a, Err: cmp.Or(err, a.Validate())}
}

func tooNew(version int) error {
	if version > schemas.Version {
		return fmt.Errorf("the record has format %d; %w", version, schemas.ErrNewer)
	}
	return nil
}
