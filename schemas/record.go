package schemas

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
)

// Version is the format that this build writes, and the newest format that it reads.
const Version = 1

// A Header says which version of which document a record is about.
type Header struct {
	// Version is the format of the record.
	Version int `json:"version"`
	// ID identifies the document. All the records about one document share it.
	ID string `json:"id"`
	// Revision grows with each correction. The source gives it, unless Counted is set.
	Revision int64 `json:"revision"`
	// Counted says that ensue numbered the revision, so that it only informs and does not order the versions.
	Counted bool `json:"counted,omitempty"`
	// Arrived is when this version entered the pipeline, in microseconds since 1970.
	Arrived int64 `json:"arrived,omitempty"`
	// Origin names the partition at which this version entered the pipeline.
	Origin string `json:"origin,omitempty"`
	// OriginOffset is the version's offset in that partition.
	OriginOffset int64 `json:"origin_offset,omitempty"`
	// Load is set if the version was sent as part of an input in date order. It is "closed" if all of that
	// input's earlier records were on their topic before this one, and otherwise "open".
	Load string `json:"load,omitempty"`
	// Hash is a hash of the document's title and text.
	Hash string `json:"hash"`
	// Annotator names the model that read the text.
	Annotator string `json:"annotator,omitempty"`
	// Generation orders annotators. For one version of a document, the record from the higher generation wins.
	Generation int `json:"generation,omitempty"`
	// Vectors names the earlier annotator whose sentence vectors this annotator keeps, if it keeps another's.
	Vectors string `json:"vectors,omitempty"`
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

// Space names the space of the record's sentence vectors. Only vectors of one space can be compared.
func (h *Header) Space() string { return cmp.Or(h.Vectors, h.Annotator) }

// ErrNewer is wrapped in the error for a record that a later release wrote.
var ErrNewer = errors.New("upgrade ensue")

// Marshal sets the version of a record, and returns its msgpack form.
func Marshal(r Record) ([]byte, error) {
	r.Head().Version = Version
	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b)
	b.Reset()
	e := msgpack.NewEncoder(b)
	e.SetCustomStructTag("json")
	e.UseCompactInts(true)
	err := e.Encode(r)
	return bytes.Clone(b.Bytes()), err
}

// buffers saves each encoding from growing a buffer of its own by steps.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Unmarshal reads the msgpack form of a record. It passes over unknown fields.
func Unmarshal(data []byte, r Record) error {
	if err := checkShape(data); err != nil {
		return notARecord(err)
	}
	err := decode(data, r)
	format := struct {
		Version int `json:"version"`
	}{r.Head().Version}
	if err != nil {
		// The version is read alone, since a newer record may differ in anything else.
		_ = decode(data, &format)
	}
	if format.Version > Version {
		return fmt.Errorf("the record has format %d and this ensue reads up to %d; %w",
			format.Version, Version, ErrNewer)
	}
	if err != nil {
		return notARecord(err)
	}
	if r.Head().ID == "" {
		return errors.New("the record has no id")
	}
	return nil
}

func notARecord(err error) error { return fmt.Errorf("not a record in msgpack: %w", err) }

func decode(data []byte, v any) error {
	d := msgpack.NewDecoder(bytes.NewReader(data))
	d.SetCustomStructTag("json")
	return d.Decode(v)
}
