package engine

import (
	"encoding/binary"
	"reflect"
	"time"

	"ensue/internal/log"
	"ensue/schemas"
)

// A dated is the part of a record that places it in date order.
type dated struct {
	schemas.Header
	Published string `json:"published"`
}

func datedOf(record schemas.Record) dated {
	d := dated{Header: *record.Head()}
	switch record := record.(type) {
	case *schemas.Document:
		d.Published = record.Published
	case *schemas.Annotation:
		d.Published = record.Published
	case *schemas.Events:
		d.Published = record.Published
	case *schemas.Prediction:
		d.Published = record.Published
	}
	return d
}

// peek reads no more of a message than its place in date order needs. The type is that of its topic's records.
func peek(m log.Message, t reflect.Type) (dated, error) {
	var d dated
	if schemas.Unmarshal(m.Value, &d) == nil && d.Origin != "" {
		stampEntry(m, &d.Header)
		return d, nil
	}
	record := newRecord(t)
	err := decode(m, record)
	return datedOf(record), err
}

// These start the keys of records, and put their three sorts in order.
const (
	// hasDate records go by date, then by id, and then by version.
	hasDate byte = iota
	// noDate documents count as today's news, and go by arrival.
	noDate
	// bareRetraction records have no date of their own, and must follow what they retract.
	bareRetraction
)

// key returns bytes that sort as the records do in date order. The order depends on nothing
// but the dates and the ids, except among undated documents and among the versions of one id.
func (d *dated) key() []byte {
	date, ok := firstMoment(d.Published)
	var key []byte
	switch {
	case ok:
		key = appendOrdered([]byte{hasDate}, date.Unix())
	case d.Deleted:
		key = []byte{bareRetraction}
	default:
		key = appendOrdered([]byte{noDate}, d.Arrived)
	}
	key = append(key, d.ID...)
	key = append(key, 0)
	var revision int64
	if d.HasOwnRevision() {
		revision = d.Revision
	}
	key = appendOrdered(key, revision)
	key = appendOrdered(key, d.Arrived)
	return appendOrdered(key, d.OriginOffset)
}

// keyAt is like key, but also tells apart two messages that hold the same record.
func (d *dated) keyAt(m log.Message) []byte {
	return appendOrdered(appendOrdered(d.key(), int64(m.Partition)), m.Offset)
}

// appendOrdered appends a number so that the bytes of smaller numbers sort first, negative numbers too.
func appendOrdered(key []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(n)^(1<<63))
}

// firstMoment returns the start of a document's date, which may be a time, a day, a month or a year.
func firstMoment(published string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, time.DateOnly, "2006-01", "2006"} {
		if t, err := time.Parse(layout, published); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
