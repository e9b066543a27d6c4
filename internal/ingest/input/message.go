package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"

	"ensue/schemas"
)

// Message reads a document that another program wrote to a topic, in JSON or
// msgpack, as a line of a file would be read. Its key stands for an id, and an
// empty value retracts it. If it has no revision, its arrival orders it.
func Message(key, value []byte, arrived int64) (*schemas.Document, error) {
	o, err := unpack(value)
	if err != nil {
		return nil, err
	}
	d, err := o.document(key, arrived)
	if err != nil {
		return nil, err
	}
	d.Hash = d.Sum()
	return d, check(d)
}

// EventsMessage is like Message, for events with or without their sentences.
func EventsMessage(key, value []byte, arrived int64) (*schemas.Events, error) {
	o, err := unpack(value)
	if err != nil {
		return nil, err
	} else if o["events"] == nil && o["deleted"] == nil {
		return nil, errors.New(`it has no "events"; write a text to the topic documents`)
	} else if o.hasSentences() {
		r := parseEvents(value)
		r.Events.ID = cmp.Or(r.Events.ID, string(key))
		return r.Events, r.Err
	}
	o["text"] = []byte(`""`)
	about, err := o.document(key, arrived)
	if err != nil {
		return nil, err
	}
	r := parseBare(o["events"], about)
	return r.Events, r.Err
}

func unpack(value []byte) (o object, err error) {
	o = object{}
	switch text := bytes.TrimLeft(value, "\ufeff"+spaces); {
	case len(value) == 0:
		o["deleted"] = []byte("true")
	case bytes.HasPrefix(text, []byte("{")):
		if err = notJSON(json.Unmarshal(text, &o)); !utf8.Valid(text) {
			err = errors.New("the JSON is not UTF-8")
		}
	default:
		err = schemas.Unmarshal(value, &packed{schemas.Header{ID: "any"}, o})
	}
	version, _ := strconv.Atoi(string(o["version"]))
	return o, cmp.Or(err, tooNew(version))
}

func (o object) document(key []byte, arrived int64) (*schemas.Document, error) {
	// Each message is a file of its own, so a warning about dates would fill the log.
	r := reading{undated: true}
	fields, err := r.fieldsIn(o)
	if err != nil {
		return nil, err
	}
	d, err := r.document("", fields)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(fields, func(f field) bool { return f.role == revisionRole }) {
		d.Arrived = arrived
	}
	d.ID = cmp.Or(d.ID, string(key))
	return d, nil
}

// A packed is a msgpack map with any fields. As a record, it gets the checks of one.
type packed struct {
	schemas.Header
	fields object
}

// DecodeMsgpack turns each value into JSON.
func (p *packed) DecodeMsgpack(d *msgpack.Decoder) error {
	d.UseLooseInterfaceDecoding(true)
	fields, err := d.DecodeMap()
	for name, v := range fields {
		if text, ok := v.(string); ok && !utf8.ValidString(text) {
			return fmt.Errorf("%q is not UTF-8", name)
		} else if raw, err := json.Marshal(v); err == nil {
			p.fields[name] = raw
		}
	}
	return err
}
