package stages

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"strings"

	"ensue/internal/store"
	"ensue/schemas"
)

// A Table is a stage's keyed state. Its changes are recorded on the topic STAGE.state, so a process that takes
// over the stage, or that has lost its disk, rebuilds the table from there. Values are stored as msgpack,
// with the names of their json tags, so only exported fields are kept.
//
// Use it only inside Process and Wake. The changes of a call that fails are dropped. The changes of a call that
// succeeds are recorded after its outputs and before its offset, in the order in which they were made. So after
// a crash the table may hold the first few changes of records that are then delivered again. Make a repeat
// harmless, and make last the change that marks a record as done.
//
// Its methods return no errors. If a value cannot be stored or read, the call of Process or Wake fails.
type Table[V any] struct {
	state  *state
	prefix string
}

// OpenTable returns the stage's table with a name. Call it in Open. The stage's kind must be Alone, or work
// in rounds.
func OpenTable[V any](env *Env, name string) (*Table[V], error) {
	if !env.kind.Alone && !env.kind.InRounds {
		return nil, fmt.Errorf("a table needs one instance to own it; set Alone in the kind %s", env.kind.Name)
	}
	if name == "" || strings.Contains(name, "/") {
		return nil, fmt.Errorf("%q cannot name a table; choose a name with no slash", name)
	}
	if s := env.state; !s.values.Attached() {
		place, err := s.values.Attach(env.Folder("state", env.StateTopic()))
		if err != nil {
			return nil, err
		}
		Follow(env, env.StateTopic(), place, s.apply)
	}
	return &Table[V]{state: env.state, prefix: name + "/"}, nil
}

// Get returns the value of a key, and whether the key has one. The value is a copy, so a change to it needs a Put.
func (t *Table[V]) Get(key string) (value V, found bool) {
	stored, err := t.state.values.Get(t.prefix + key)
	if err != nil {
		t.state.fail(Unfinished(err))
	}
	if stored == nil {
		return value, false
	}
	if err := store.Decode(stored, &value); err != nil {
		t.state.fail(fmt.Errorf("read the state %q: %w", t.prefix+key, err))
		return value, false
	}
	return value, true
}

// Put sets the value of a key.
func (t *Table[V]) Put(key string, value V) {
	stored, err := store.Encode(value)
	if err != nil {
		t.state.fail(fmt.Errorf("store the state %q: %w", t.prefix+key, err))
		return
	}
	t.state.values.Set(t.prefix+key, stored)
}

// Delete removes a key. A table keeps every key until then, so a stage should delete what it no longer needs.
func (t *Table[V]) Delete(key string) { t.state.values.Set(t.prefix+key, nil) }

// All yields each key with its value, in the order of the keys. The loop may change the table.
func (t *Table[V]) All() iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		keys, err := t.state.values.Keys(t.prefix)
		if err != nil {
			t.state.fail(Unfinished(err))
		}
		for _, key := range keys {
			key = strings.TrimPrefix(key, t.prefix)
			value, found := t.Get(key)
			if found && !yield(key, value) {
				return
			}
		}
	}
}

// A Change is a record of a state topic. Its id is the table's name, a slash and the key. Its
// revision tells it from other changes, and does not order them. If it is deleted, so is the key.
type Change struct {
	schemas.Header
	Value []byte `json:"value,omitempty"`
}

// MarshalJSON gives the value as JSON, and not as the bytes of its msgpack, so that a person can read it.
func (c *Change) MarshalJSON() ([]byte, error) {
	shown := struct {
		schemas.Header
		Value any `json:"value,omitempty"`
	}{Header: c.Header}
	if c.Value != nil && store.Decode(c.Value, &shown.Value) != nil {
		// JSON has no form for some values, such as a map whose keys are not text.
		shown.Value = c.Value
	}
	return json.Marshal(shown)
}

// state holds the tables and the timers of one stage.
type state struct {
	values *store.Keyed
	timers timers
	// err is the first failure of a table during the call in hand.
	err error
}

func (s *state) fail(err error) { s.err = cmp.Or(s.err, err) }

// staged returns the changes of the call in hand as records, or nothing if the stage has no table.
func (s *state) staged() (records []*Change) {
	if !s.values.Attached() {
		return nil
	}
	for _, c := range s.values.Staged() {
		header := schemas.Header{ID: c.Key, Revision: c.Serial, Deleted: c.Value == nil}
		records = append(records, &Change{Header: header, Value: c.Value})
	}
	return records
}

// apply takes in records of the state topic.
func (s *state) apply(records []*Change, place []byte) error {
	changes := make([]store.Change, len(records))
	for i, r := range records {
		changes[i] = store.Change{Key: r.ID, Value: r.Value, Serial: r.Revision}
	}
	return s.values.Apply(changes, place)
}
