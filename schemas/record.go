// Package schemas defines the records on ensue's topics. A record has the same
// field names in msgpack and in JSON. Every offset counts bytes of a document's text.
package schemas

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
)

// Version is the newest format that this build reads, and the one it writes.
const Version = 1

// A Header says which state of which document a record is about.
type Header struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Revision is given by the source, and grows with each correction.
	Revision int64 `json:"revision"`
	// Arrived orders the versions of a document that came straight to a topic with no revision.
	Arrived int64 `json:"arrived,omitempty"`
	// Hash is that of the document's title and text.
	Hash string `json:"hash"`
	// Annotator names the model that read the text, and Generation orders such models.
	Annotator  string `json:"annotator,omitempty"`
	Generation int    `json:"generation,omitempty"`
	// Pipeline is a hash of the settings and models of the run that sent the document.
	Pipeline string `json:"pipeline,omitempty"`
	// Deleted marks a tombstone, which retracts the document.
	Deleted bool `json:"deleted,omitempty"`
	// DuplicateOf is the id of an earlier document with nearly the same text.
	DuplicateOf string `json:"duplicate_of,omitempty"`
	// Skipped is the reason that the text was set aside unread.
	Skipped string `json:"skipped,omitempty"`
	// Replay names the stages that a replay has sent the record through.
	Replay []string `json:"replay,omitempty"`
}

// A Record is a pointer to a struct that embeds a Header.
type Record interface{ Head() *Header }

// Head implements Record.
func (h *Header) Head() *Header { return h }

// Supersedes reports whether a record replaces another of the same document.
// The order is total, so the winner does not depend on which came first.
func (h *Header) Supersedes(old *Header) bool {
	order := cmp.Or(cmp.Compare(h.Revision, old.Revision), cmp.Compare(h.Arrived, old.Arrived), cmp.Compare(h.Generation, old.Generation), cmp.Compare(h.Hash, old.Hash))
	if order == 0 && h.Deleted != old.Deleted {
		return h.Deleted
	}
	return cmp.Or(order, cmp.Compare(h.Annotator, old.Annotator)) > 0
}

// ErrNewer is the error of a record that a later release wrote.
var ErrNewer = errors.New("upgrade ensue")

// Marshal sets the version of a record, and returns its msgpack form.
func Marshal(r Record) ([]byte, error) {
	r.Head().Version = Version
	var b bytes.Buffer
	e := msgpack.NewEncoder(&b)
	e.SetCustomStructTag("json")
	e.UseCompactInts(true)
	err := e.Encode(r)
	return b.Bytes(), err
}

// Unmarshal reads the msgpack form of a record. It passes over unknown fields.
func Unmarshal(data []byte, r Record) error {
	// The version is read alone, since a newer record may differ in anything else.
	var only struct {
		Version int `json:"version"`
	}
	err := checkShape(data)
	if err == nil {
		err = decode(data, &only)
	}
	if only.Version > Version {
		return fmt.Errorf("the record has format %d and this ensue reads up to %d; %w", only.Version, Version, ErrNewer)
	}
	if err == nil {
		err = decode(data, r)
	}
	if err != nil {
		return fmt.Errorf("not a record in msgpack: %w", err)
	}
	if r.Head().ID == "" {
		return errors.New("the record has no id")
	}
	return nil
}

func decode(data []byte, v any) error {
	d := msgpack.NewDecoder(bytes.NewReader(data))
	d.SetCustomStructTag("json")
	return d.Decode(v)
}

// A DeadLetter keeps a message that a stage could not process. Its id is the message's key.
type DeadLetter struct {
	Header
	Stage  string `json:"stage"`
	Reason string `json:"reason"`
	// Topic, Partition and Offset say where the message was.
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	Offset    int64  `json:"offset"`
	// Key and Value are the message as it came.
	Key   []byte `json:"key,omitempty"`
	Value []byte `json:"value"`
	// Time is when it failed, in RFC 3339.
	Time string `json:"time,omitempty"`
	// Retried marks a record that only says that the letter from this place has been sent back.
	Retried bool `json:"retried,omitempty"`
}
