package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"

	"ensue/schemas"
)

// Message reads a document that another program wrote to a topic, in JSON or msgpack, as a line of a
// file would be read. The key is the id of a document that has no id, and an empty value retracts the
// document with that id. A document that has no revision is ordered by the time at which it arrived.
func Message(key, value []byte, arrived int64) (*schemas.Document, error) {
	o, err := decodeMessage(value)
	if err != nil {
		return nil, err
	}
	d, err := o.messageDocument(key, arrived)
	if err != nil {
		return nil, err
	}
	d.Hash = d.Sum()
	return d, finish(d)
}

// EventsMessage is like Message, for events with or without their sentences.
func EventsMessage(key, value []byte, arrived int64) (*schemas.Events, error) {
	o, err := decodeMessage(value)
	if err != nil {
		return nil, err
	}
	if o["events"] == nil && o["deleted"] == nil {
		return nil, errors.New(`it has no "events"; write a text to the topic documents`)
	}
	if o.hasSentences() {
		return o.wholeEvents(key)
	}
	// The id, the title and the date are read as for a document, which must have a text.
	o["text"] = []byte(`""`)
	about, err := o.messageDocument(key, arrived)
	if err != nil {
		return nil, err
	}
	record := parseBare(o["events"], about)
	return record.Events, record.Err
}

// wholeEvents reads a record of events that has its sentences. It goes by the fields of the message,
// which are in JSON even if the message was not.
func (o object) wholeEvents(key []byte) (*schemas.Events, error) {
	if id := string(o["id"]); id == "" || id == `""` {
		o["id"], _ = json.Marshal(string(key))
	}
	raw, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	record := parseEvents(raw)
	return record.Events, record.Err
}

// decodeMessage returns the fields of a message, whether it is in JSON or in msgpack.
func decodeMessage(value []byte) (object, error) {
	if len(value) == 0 {
		return object{"deleted": []byte("true")}, nil
	}
	o := object{}
	if text := bytes.TrimLeft(value, byteOrderMark+spaces); bytes.HasPrefix(text, []byte("{")) {
		if !utf8.Valid(text) {
			return nil, errors.New("the JSON is not UTF-8")
		}
		if err := json.Unmarshal(text, &o); err != nil {
			return nil, explainJSON(err)
		}
	} else {
		packed := &packedObject{Header: schemas.Header{ID: "any"}, fields: o}
		if err := schemas.Unmarshal(value, packed); err != nil {
			return nil, err
		}
	}
	version, _ := strconv.Atoi(string(o["version"]))
	return o, checkVersion(version)
}

func (o object) messageDocument(key []byte, arrived int64) (*schemas.Document, error) {
	// Each message is an input of its own, so the warning about dates would fill the log.
	p := parser{warnedOfDates: true}
	fields, err := p.objectFields(o)
	if err != nil {
		return nil, err
	}
	d, err := p.document("", fields)
	if err != nil {
		return nil, err
	}
	if !hasRole(fields, revisionRole) {
		d.Arrived = arrived
	}
	d.ID = cmp.Or(d.ID, string(key))
	return d, nil
}

// A packedObject is a msgpack map with any fields. It has a Header only so that it can go through
// schemas.Unmarshal, which guards against malformed and deeply nested msgpack.
type packedObject struct {
	schemas.Header
	fields object
}

// DecodeMsgpack turns each value into JSON, and leaves out a value that JSON cannot hold.
func (p *packedObject) DecodeMsgpack(d *msgpack.Decoder) error {
	d.UseLooseInterfaceDecoding(true)
	fields, err := d.DecodeMap()
	if err != nil {
		return err
	}
	for name, value := range fields {
		if text, ok := value.(string); ok && !utf8.ValidString(text) {
			return fmt.Errorf("%q is not UTF-8", name)
		}
		if raw, err := json.Marshal(value); err == nil {
			p.fields[name] = raw
		}
	}
	return nil
}
