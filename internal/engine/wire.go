package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"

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
	m.Key = fmt.Appendf(nil, "%s#%d.%d.%d.%.32s.%.32s.%t",
		h.ID, h.Revision, h.Arrived, h.Generation, h.Hash, h.Annotator, h.Deleted)
	return m, nil
}

// retryNote returns the note of a dead letter that is sent back to the one stage that failed on it.
func retryNote(stage string, arrived int64) string { return fmt.Sprint(stage, " ", arrived) }

// readNote returns what retryNote was given, or zeros for a message that has no note.
func readNote(m log.Message) (stage string, arrived int64) {
	if m.Note != "" {
		_, _ = fmt.Sscan(m.Note, &stage, &arrived)
	}
	return stage, arrived
}

// arrival orders messages. A producer may write several in a millisecond, and their offsets order those.
func arrival(m log.Message) int64 {
	if _, arrived := readNote(m); arrived != 0 {
		return arrived
	}
	return m.Time.UnixMilli()*1000 + m.Offset
}

// newRecord returns a pointer to a new struct of some type.
func newRecord(t reflect.Type) schemas.Record { return reflect.New(t).Interface().(schemas.Record) }

// decode reads a message into an empty record. A document or its events may be another program's, in a looser form.
func decode(m log.Message, into schemas.Record) error {
	err := schemas.Unmarshal(m.Value, into)
	if errors.Is(err, schemas.ErrNewer) {
		return err
	}
	if h := into.Head(); err == nil && h.Version > 0 && h.Hash != "" {
		return nil
	}
	switch record := into.(type) {
	case *schemas.Document:
		loose, err := input.Message(m.Key, m.Value, arrival(m))
		if err != nil {
			return err
		}
		*record = *loose
		return nil
	case *schemas.Events:
		if err == nil && len(record.Sentences) > 0 {
			return nil
		}
		loose, err := input.EventsMessage(m.Key, m.Value, arrival(m))
		if err != nil {
			return err
		}
		*record = *loose
		return nil
	}
	return err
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
