package engine

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"

	"ensue/internal/config"
	"ensue/internal/ingest/input"
	"ensue/internal/log"
	"ensue/mine"
	"ensue/schemas"
)

// marshal returns a record as a message that is keyed by its id.
func marshal(record schemas.Record) (log.Message, error) {
	id := record.Head().ID
	if id == "" || len(id) > schemas.MaxField {
		return log.Message{}, errors.New("the output has no id, or too long a one; copy the header of the input")
	}
	value, err := schemas.Marshal(record)
	if err != nil {
		return log.Message{}, err
	}
	if len(value) > log.MaxValue {
		return log.Message{}, fmt.Errorf("the output has %d bytes and the limit is %d; split the document",
			len(value), log.MaxValue)
	}
	return log.Message{Key: []byte(id), Value: value}, nil
}

// encode returns a record as a message for a topic.
func (p *Pipeline) encode(topic string, record schemas.Record) (log.Message, error) {
	m, err := marshal(record)
	if err != nil || !p.config.Topic(topic).Compact {
		return m, err
	}
	// The last version to arrive need not be the version that wins, so compaction may drop only true repeats.
	h := record.Head()
	m.Route = m.Key
	m.Key = fmt.Appendf(nil, "%s#%d.%d.%d.%d.%.32s.%.32s.%t",
		h.ID, h.Revision, h.Arrived, h.OriginOffset, h.Generation, h.Hash, h.Annotator, h.Deleted)
	return m, nil
}

// A note travels with a dead letter that is sent back. It names the one stage that the message is for, and
// says how the message first entered the pipeline, so that a retry does not undo a later correction.
type note struct {
	stage        string
	arrived      int64
	origin       string
	originOffset int64
}

// retryNote returns the note for a dead letter.
func retryNote(letter *schemas.DeadLetter) string {
	return fmt.Sprintln(letter.Stage, letter.Arrived, letter.OriginOffset, letter.Origin)
}

// readNote returns a message's note, which is empty unless the message is a retry.
func readNote(m log.Message) (n note) {
	if m.Note != "" {
		// A letter may have no origin.
		_, _ = fmt.Sscan(m.Note, &n.stage, &n.arrived, &n.originOffset, &n.origin)
	}
	return n
}

// originOf names a partition as the origin of its records. It returns "" for a topic at which no input enters.
func (s *shared) originOf(topic string, partition int) string {
	entries := []string{config.DocumentsTopic, config.AnnotationsTopic, config.EventsTopic}
	if !slices.Contains(entries, config.LiveName(topic)) {
		return ""
	}
	// Offsets can be compared only within one log.
	return fmt.Sprintf("%s/%d@%.3x", topic, partition, sha256.Sum256([]byte(s.log.ID())))
}

// stampEntry notes where and when a record entered the pipeline, unless it entered before this message.
func stampEntry(m log.Message, h *schemas.Header) {
	if m.Origin == "" || h.Origin != "" && h.Origin != schemas.Unplaced {
		return
	}
	n := readNote(m)
	if h.Origin != schemas.Unplaced {
		h.Arrived = cmp.Or(n.arrived, m.Time.UnixMicro())
	}
	h.Origin, h.OriginOffset = m.Origin, m.Offset
	if n.origin != "" {
		h.Origin, h.OriginOffset = n.origin, n.originOffset
	}
}

// newRecord returns a pointer to a new struct of some type.
func newRecord(t reflect.Type) schemas.Record { return reflect.New(t).Interface().(schemas.Record) }

// decode reads a message into an empty record, and stamps a record that enters the pipeline with this message.
func decode(m log.Message, into schemas.Record) error {
	err := schemas.Unmarshal(m.Value, into)
	if errors.Is(err, schemas.ErrNewer) {
		return err
	}
	h := into.Head()
	own := err == nil && h.Version > 0 && h.Hash != ""
	if !own {
		if err := decodeLoosely(m, into, err); err != nil {
			return err
		}
	}
	// Annotations and events that have no origin were derived before records had one, and do not enter here.
	if _, isDocument := into.(*schemas.Document); isDocument || !own || h.Origin != "" {
		stampEntry(m, h)
	}
	return nil
}

// decodeLoosely reads a document or its events in the looser form that another program may write.
// For any other record it returns strict, which is the error of reading the message as ensue's own.
func decodeLoosely(m log.Message, into schemas.Record, strict error) error {
	switch record := into.(type) {
	case *schemas.Document:
		loose, err := input.Message(m.Key, m.Value, 0)
		if err != nil {
			return err
		}
		*record = *loose
	case *schemas.Events:
		if strict == nil && len(record.Sentences) > 0 {
			return nil
		}
		loose, err := input.EventsMessage(m.Key, m.Value, 0)
		if err != nil {
			return err
		}
		*record = *loose
	default:
		return strict
	}
	// The message may be a copy of ensue's own output, whose stamps are those of another entry.
	into.Head().Origin = ""
	return nil
}

// decodeEach gives visit each message as a record, and passes over the messages that cannot be decoded.
func decodeEach[R schemas.Record](topic string, messages []log.Message, visit func(R, log.Message) error) error {
	for _, m := range messages {
		record := newRecord(reflect.TypeFor[R]().Elem()).(R)
		if err := decode(m, record); err != nil {
			passOver(topic, m, err)
			continue
		}
		if err := visit(record, m); err != nil {
			return err
		}
	}
	return nil
}

// decodeValid returns the records that a view can use, and passes over the rest. It fails on a record
// from a later release, since going on would leave that record out for good, even after an upgrade.
func decodeValid(topic string, t reflect.Type, messages []log.Message) ([]schemas.Record, error) {
	live := config.LiveName(topic)
	othersWrite := live == config.DocumentsTopic || live == config.EventsTopic
	var records []schemas.Record
	for _, m := range messages {
		record := newRecord(t)
		var err error
		if othersWrite {
			err = decode(m, record)
		} else {
			err = schemas.Unmarshal(m.Value, record)
		}
		if err == nil {
			err = validate(record)
		}
		switch {
		case errors.Is(err, schemas.ErrNewer):
			return nil, fmt.Errorf("read %s: %w", topic, err)
		case err != nil:
			passOver(topic, m, err)
		default:
			records = append(records, record)
		}
	}
	return records, nil
}

func validate(record schemas.Record) error {
	switch record := record.(type) {
	case *schemas.Pairs:
		return mine.Check(record)
	case interface{ Validate() error }:
		return record.Validate()
	}
	return nil
}

// passOver tells of a message that a reader outside any stage cannot use. The message stays on its topic.
func passOver(topic string, m log.Message, err error) {
	slog.Warn("passing over a message", "topic", topic, "key", string(m.Key), "offset", m.Offset, "error", err)
}
