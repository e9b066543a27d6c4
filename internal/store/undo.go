package store

import "bytes"

// A Former is what a key held before a batch changed it.
type Former struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Key      []byte
	Held     bool
	Value    []byte
}

// Remember has a batch that has written nothing yet note what each key held before the batch changed it. The batch
// then looks no key up twice, so its caller must not change the values that it reads. It must not delete a range.
func (b *Batch) Remember() {
	b.seen = map[string][]byte{}
	b.written = map[string]bool{}
}

// noteFormer is called before a key is written.
func (b *Batch) noteFormer(key []byte) {
	if b.written == nil {
		return
	}
	value, isSeen := b.seen[string(key)]
	delete(b.seen, string(key))
	if b.written[string(key)] {
		return
	}
	b.written[string(key)] = true
	if !isSeen {
		var err error
		value, err = Get(b.db, key)
		b.Check(err)
	}
	b.formers = append(b.formers, Former{Key: bytes.Clone(key), Held: value != nil, Value: value})
}

// Formers returns what the keys held that the batch has set or deleted since Remember, and stops noting them.
func (b *Batch) Formers() []Former {
	formers := b.formers
	b.formers, b.seen, b.written = nil, nil, nil
	return formers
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
