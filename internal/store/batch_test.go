package store

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"ensue/schemas"
)

type sample struct {
	Name  string `json:"name"`
	Count int    `json:"count" msgpack:"n"`
}

// wantKeys checks the keys that start with "k".
func wantKeys(t *testing.T, r *Reader, want ...string) {
	t.Helper()
	var got []string
	r.Each(Within("k"), func(key, _ []byte) bool {
		got = append(got, string(key))
		return true
	})
	check(t, r.Err())
	if !slices.Equal(got, want) {
		t.Errorf("the keys are %v, want %v", got, want)
	}
}

func TestValuesAndRecordsComeBack(t *testing.T) {
	db := openWith(t)
	value := sample{Name: "ferry", Count: 3}
	document := &schemas.Document{Header: schemas.Header{ID: "dam"}, Text: "The dam burst."}
	check(t, Update(db, pebble.Sync, func(b *Batch) {
		b.Put([]byte("value"), value)
		b.PutRecord([]byte("record"), document)
	}))

	r := NewReader(db)
	var gotValue sample
	if !r.Get([]byte("value"), &gotValue) || gotValue != value {
		t.Errorf("got %+v, want %+v", gotValue, value)
	}
	var got schemas.Document
	if !r.GetRecord([]byte("record"), &got) || got.Text != document.Text || got.Version != schemas.Version {
		t.Errorf("got %+v, want %+v", got, document)
	}
	absent := []byte("absent")
	if r.Bytes(absent) != nil || r.Get(absent, &gotValue) || r.GetRecord(absent, &got) {
		t.Error("an absent key was found")
	}
	check(t, r.Err())
}

func TestOnlyABatchSeesItsWritesBeforeTheCommit(t *testing.T) {
	db := openWith(t, "k1", "k2", "k3/a", "k3/b", "k4")
	check(t, Update(db, pebble.NoSync, func(b *Batch) {
		b.Delete([]byte("k1"), []byte("k2"))
		b.DeleteRange(Within("k3/"))
		b.Set([]byte("k5"), nil)
		wantKeys(t, &b.Reader, "k4", "k5")
		wantKeys(t, NewReader(db), "k1", "k2", "k3/a", "k3/b", "k4")
	}))
	wantKeys(t, NewReader(db), "k4", "k5")
}

func TestAFailedUpdateWritesNothing(t *testing.T) {
	// The value of k1 is its own name, which decodes as neither a sample nor a record.
	db := openWith(t, "k1")
	faults := map[string]func(*Batch){
		"the caller's error":    func(b *Batch) { b.Check(nil, errFault) },
		"an unencodable value":  func(b *Batch) { b.Put([]byte("k3"), make(chan int)) },
		"an undecodable value":  func(b *Batch) { b.Get([]byte("k1"), new(sample)) },
		"an undecodable record": func(b *Batch) { b.GetRecord([]byte("k1"), new(schemas.Document)) },
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			err := Update(db, pebble.NoSync, func(b *Batch) {
				b.Set([]byte("k0"), nil)
				fault(b)
				b.Set([]byte("k2"), nil)
			})
			if err == nil {
				t.Error("the update succeeded")
			}
			wantKeys(t, NewReader(db), "k1")
		})
	}
}

func TestAReaderKeepsItsFirstError(t *testing.T) {
	r := NewReader(openWith(t))
	later := errors.New("later")
	r.Check(nil)
	r.Check(errFault)
	r.Check(later)
	if !errors.Is(r.Err(), errFault) || errors.Is(r.Err(), later) {
		t.Errorf("got %v, want only the first error", r.Err())
	}
}

func TestAReaderStopsWhenToldOrOnAnError(t *testing.T) {
	r := NewReader(openWith(t, "k1", "k2"))
	visits := 0
	r.Each(Within("k"), func(_, _ []byte) bool {
		visits++
		return false
	})
	r.Each(Within("k"), func(_, _ []byte) bool {
		visits++
		r.Check(errFault)
		return true
	})
	if visits != 2 {
		t.Errorf("two walks made %d visits, want one each", visits)
	}
}

func TestIterateKeepsToItsBounds(t *testing.T) {
	r := NewReader(openWith(t, "k1", "k2", "l"))
	var last string
	r.Iterate(Within("k"), func(it *pebble.Iterator) {
		if it.Last() {
			last = string(it.Key())
		}
	})
	check(t, r.Err())
	if last != "k2" {
		t.Errorf("the last key is %q, want k2", last)
	}
}

func TestAFieldIsNamedByItsMsgpackTagOrElseItsJSONTag(t *testing.T) {
	encoded, err := Encode(sample{})
	check(t, err)
	var fields map[string]any
	check(t, Decode(encoded, &fields))
	if got := slices.Sorted(maps.Keys(fields)); !slices.Equal(got, []string{"n", "name"}) {
		t.Errorf("the fields are %v, want n and name", got)
	}
}
