package store

import "github.com/cockroachdb/pebble/v2"

// A Former is what a key held before a batch changed it.
type Former struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Key      []byte
	Held     bool
	Value    []byte
}

// Formers returns what the batch's database holds under each key that the batch has so far set or deleted.
// The batch must not have deleted a range.
func (b *Batch) Formers(db *pebble.DB) (formers []Former) {
	seen := map[string]bool{}
	writes := b.batch.Reader()
	for {
		_, key, _, ok, err := writes.Next()
		if !ok {
			b.Check(err)
			return formers
		}
		if seen[string(key)] {
			continue
		}
		seen[string(key)] = true
		value, err := Get(db, key)
		b.Check(err)
		formers = append(formers, Former{Key: append([]byte{}, key...), Held: value != nil, Value: value})
	}
}

// PutBack undoes the batch that some formers were taken from.
func (b *Batch) PutBack(formers []Former) {
	for _, f := range formers {
		if f.Held {
			b.Set(f.Key, f.Value)
		} else {
			b.Delete(f.Key)
		}
	}
}
