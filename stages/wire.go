package stages

import (
	"errors"
	"fmt"

	"ensue/internal/input"
	"ensue/schemas"
	"ensue/stages/internal/topics"
)

func encode(r schemas.Record) (topics.Message, error) {
	value, err := schemas.Marshal(r)
	switch id := r.Head().ID; {
	case id == "" || len(id) > schemas.MaxField:
		err = errors.New("the output has no id, or too long a one; copy the header of the input")
	case len(value) > topics.MaxValue:
		err = fmt.Errorf("the output has %d bytes and the limit is %d; split the document", len(value), topics.MaxValue)
	}
	return topics.Message{Key: []byte(r.Head().ID), Value: value}, err
}

// decode reads a message into an empty record. A document may be another program's, in a looser form.
func decode(m topics.Message, into schemas.Record) error {
	err := schemas.Unmarshal(m.Value, into)
	d, isDocument := into.(*schemas.Document)
	if !isDocument || err == nil && d.Version > 0 && d.Hash != "" {
		return err
	}
	// A producer may write several versions in a millisecond, and the offset orders those.
	loose, err := input.Message(m.Key, m.Value, m.Time.UnixMilli()*1000+m.Offset)
	if err == nil {
		*d = *loose
	}
	return err
}
