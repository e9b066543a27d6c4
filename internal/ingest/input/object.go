package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// An object is a JSON object whose values have not been decoded.
type object map[string]json.RawMessage

// parseRecord reads one JSON value as a document, an annotation or some events. If the value was taken
// for a document, sound or not, it also returns the object, which may yet turn out to wrap others.
func (p *parser) parseRecord(place string, raw []byte) (Record, object) {
	if record, ok := ownEvents(raw); ok {
		return record, nil
	}
	o, err := decodeObject(raw)
	if err != nil {
		return Record{Err: err}, nil
	}
	if !utf8.Valid(raw) {
		return Record{Err: errNotUTF8}, o
	}
	fields, err := p.objectFields(o)
	if err != nil {
		return Record{Err: err}, o
	}
	if o["events"] != nil && !hasRole(fields, textRole) {
		if o.hasSentences() {
			return parseEvents(raw), nil
		}
		about, err := p.document(place, append(fields, emptyText))
		if err != nil {
			return Record{Err: err}, nil
		}
		return parseBare(o["events"], about), nil
	}
	d, err := p.document(place, fields)
	if err != nil {
		return Record{Err: err}, o
	}
	if err := finish(d); err != nil {
		return Record{Document: d, Err: err}, o
	}
	if hasTokens(o["sentences"]) {
		return parseAnnotation(raw, d), nil
	}
	return Record{Document: d}, o
}

func decodeObject(raw []byte) (object, error) {
	var o object
	err := json.Unmarshal(raw, &o)
	if err == nil {
		return o, nil
	}
	var wrongType *json.UnmarshalTypeError
	if errors.As(err, &wrongType) {
		return nil, fmt.Errorf(`it is a JSON %s; write an object with "id" and "text"`, wrongType.Value)
	}
	return nil, explainJSON(err)
}

// hasWholeText reports whether an object has a field for more than a summary, or the user has named the text.
func (o Options) hasWholeText(in object) bool {
	for name := range in {
		if m, ok := o.meaningOf(name); ok && m.role == textRole && m.rank < summaryRank {
			return true
		}
	}
	return o.TextField != ""
}

// objectFields returns the fields of an object that have a meaning. A value of the wrong kind is an error
// under the best name of its role, and is ignored under any other name.
//
// If the user named a field by a path such as a.b, objectFields adds that field to the object under the path.
func (o Options) objectFields(in object) ([]field, error) {
	for _, path := range o.givenNames() {
		if !strings.Contains(path, ".") || in[path] != nil {
			continue
		}
		if value := in.follow(path); value != nil {
			in[path] = value
		}
	}
	var fields []field
	for _, name := range slices.Sorted(maps.Keys(in)) {
		m, ok := o.meaningOf(name)
		if !ok || string(in[name]) == "null" {
			continue
		}
		value, kind := valueAsText(in[name])
		if kind.canFill(m.role) {
			fields = append(fields, field{meaning: m, name: name, value: value})
		} else if m.rank == 0 {
			return nil, wrongKind(name, kind, m.role)
		}
	}
	return fields, nil
}

// follow returns the value at a path such as a.b, or nil if there is none. The names may be in any case.
func (o object) follow(path string) json.RawMessage {
	current := o
	var value json.RawMessage
	for step := range strings.SplitSeq(path, ".") {
		value = nil
		for name, v := range current {
			if strings.EqualFold(name, step) {
				value = v
			}
		}
		// A value that is not an object has no fields, so any further step finds nothing.
		current = nil
		_ = json.Unmarshal(value, &current)
	}
	return value
}

// A valueKind is a type of JSON value, as an error names it.
type valueKind string

const (
	stringKind valueKind = "string"
	numberKind valueKind = "number"
	boolKind   valueKind = "bool"
	// listKind is a list of strings.
	listKind  valueKind = "list"
	otherKind valueKind = "object or mixed list"
)

func (k valueKind) canFill(r role) bool {
	switch k {
	case stringKind:
		return true
	case numberKind:
		return r != textRole
	case boolKind:
		return r == deletedRole
	case listKind:
		return r == textRole
	}
	return false
}

func wrongKind(name string, kind valueKind, r role) error {
	err := fmt.Errorf("%q cannot be a JSON %s", name, kind)
	if roleFlags[r] == "" {
		return err
	}
	return fmt.Errorf("%w; name another field with %s, or one inside it as in a.b", err, roleFlags[r])
}

// valueAsText returns a value as text. The strings in a list become paragraphs.
func valueAsText(raw json.RawMessage) (string, valueKind) {
	switch first := raw[0]; {
	case first == '"':
		var text string
		if json.Unmarshal(raw, &text) == nil {
			return text, stringKind
		}
	case first == '[':
		var paragraphs []string
		if json.Unmarshal(raw, &paragraphs) == nil {
			return strings.Join(paragraphs, "\n\n"), listKind
		}
	case first == 't' || first == 'f':
		return string(raw), boolKind
	case first == '-' || '0' <= first && first <= '9':
		return string(raw), numberKind
	}
	return "", otherKind
}
