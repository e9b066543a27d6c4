package input

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"ensue/schemas"
)

// mostKept is how much of a bad record a dead letter keeps. It is more than a text may have,
// so a text that was cut cannot pass for a whole one when its letter is retried.
const mostKept = 2 * schemas.MaxText

// Salvage returns an id for a bad record, and as much of the record as can be kept, in JSON if it had fields.
func (r Record) Salvage() (id string, content []byte) {
	content = firstBytes(r.raw, mostKept)
	if d := r.Document; d != nil {
		if len(d.ID) <= schemas.MaxField && utf8.ValidString(d.ID) {
			id = d.ID
		}
		if r.raw == nil || len(r.raw) > mostKept {
			content = documentJSON(d, "text", d.Text)
		}
	}
	// The place alone would not do, since another record may come to stand there.
	return cmp.Or(id, r.Place+"~"+hashParts(string(content))), content
}

// documentJSON returns a document as another program would write it, with its body in a field of the given name.
func documentJSON(d *schemas.Document, bodyField, body string) []byte {
	fields := map[string]string{}
	for name, value := range map[string]string{
		"id": d.ID, "title": d.Title, "url": d.URL, "published": d.Published, "story": d.Story, bodyField: body,
	} {
		if value != "" {
			fields[name] = strings.ToValidUTF8(value[:min(len(value), mostKept)], "\ufffd")
		}
	}
	encoded, _ := json.Marshal(fields)
	return encoded
}

// rowJSON returns a row of a table as an object, if the row fits the header, and otherwise as a list.
func rowJSON(names, cells []string) []byte {
	var row any = cells
	if len(cells) == len(names) {
		fields := map[string]string{}
		for i, name := range names {
			fields[name] = cells[i]
		}
		row = fields
	}
	encoded, _ := json.Marshal(row)
	return encoded
}
