package stages

import (
	"cmp"
	"errors"
	"fmt"

	"ensue/internal/ingest/input"
	topics "ensue/internal/log"
	"ensue/schemas"
)

func (c *Config) encode(topic string, r schemas.Record) (topics.Message, error) {
	value, err := schemas.Marshal(r)
	switch id := r.Head().ID; {
	case id == "" || len(id) > schemas.MaxField:
		err = errors.New("the output has no id, or too long a one; copy the header of the input")
	case len(value) > topics.MaxValue:
		err = fmt.Errorf("the output has %d bytes and the limit is %d; split the document", len(value), topics.MaxValue)
	}
	h := r.Head()
	m := topics.Message{Key: []byte(h.ID), Value: value}
	// The last to arrive need not be the one that wins, so compaction may drop only true repeats.
	if c.settings(topic).Compact {
		m.Route, m.Key = m.Key, fmt.Appendf(nil, "%s#%d.%d.%d.%.32s.%.32s.%t", h.ID, h.Revision, h.Arrived, h.Generation, h.Hash, h.Annotator, h.Deleted)
	}
	return m, err
}

// A message that is tried again has a note of the one stage that it is for, and of its first arrival.
func readNote(m topics.Message) (stage string, arrived int64) {
	_, _ = fmt.Sscan(m.Note, &stage, &arrived)
	return stage, arrived
}

// arrival orders messages. A producer may write several in a millisecond, and the offset orders those.
func arrival(m topics.Message) int64 {
	_, arrived := readNote(m)
	return cmp.Or(arrived, m.Time.UnixMilli()*1000+m.Offset)
}

// decode reads a message into an empty record. A document or its events may be another program's, in a looser form.
func decode(m topics.Message, into schemas.Record) error {
	err := schemas.Unmarshal(m.Value, into)
	if h := into.Head(); err == nil && h.Version > 0 && h.Hash != "" {
		return err
	}
	switch d := into.(type) {
	case *schemas.Document:
		var loose *schemas.Document
		if loose, err = input.Message(m.Key, m.Value, arrival(m)); err == nil {
			*d = *loose
		}
	case *schemas.Events:
		if err == nil && len(d.Sentences) > 0 {
			break
		}
		var loose *schemas.Events
		if loose, err = input.EventsMessage(m.Key, m.Value, arrival(m)); err == nil {
			*d = *loose
		}
	}
	return err
}

// decodeAll returns the records that a view can use, and passes over the rest.
func decodeAll[R any, P interface {
	*R
	schemas.Record
}](topic string, messages []topics.Message, check func(P) error) (records []P, err error) {
	for _, m := range messages {
		r := P(new(R))
		if err = schemas.Unmarshal(m.Value, r); err == nil && check != nil {
			err = check(r)
		}
		switch {
		case errors.Is(err, schemas.ErrNewer):
			// Going on would leave the record out for good, even after an upgrade.
			return nil, fmt.Errorf("read %s: %w", topic, err)
		case err != nil:
			passOver(topic, m, err)
		default:
			records = append(records, r)
		}
	}
	return records, nil
}
