package board

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

type records = []schemas.Record

// version returns the first report of the story s, with a text and an offset.
func version(hash string, offset int64) *schemas.Events {
	d := report("s", 1, 0, "sink")
	d.Hash = hash
	d.Origin = "documents/0"
	d.OriginOffset = offset
	d.Arrived = today.UnixMicro() + offset
	d.Deleted = hash == ""
	return d
}

// merges returns every interleaving of two lists.
func merges(a, b records) (all []records) {
	if len(a) == 0 || len(b) == 0 {
		return []records{slices.Concat(a, b)}
	}
	for _, rest := range merges(a[1:], b) {
		all = append(all, slices.Concat(a[:1], rest))
	}
	for _, rest := range merges(a, b[1:]) {
		all = append(all, slices.Concat(b[:1], rest))
	}
	return all
}

func TestTheOtherLaneCorrectsAndRetracts(t *testing.T) {
	own := version("a", 5)
	other := func(hash string, offset int64) *schemas.Header {
		h := version(hash, offset).Header
		h.Origin = "documents.backfill/0"
		return &h
	}
	tests := map[string]struct {
		versions records
		stays    int
	}{
		"corrected":              {records{other("b", 6)}, 0},
		"retracted":              {records{other("", 6)}, 0},
		"the same text":          {records{other("b", 4), other("a", 6)}, 1},
		"retracted and restored": {records{other("a", 7), other("", 6)}, 0},
		"from release 1":         {records{&schemas.Header{ID: own.ID, Revision: 3, Deleted: true}}, 1},
	}
	for name, test := range tests {
		for i, merged := range merges(records{own, expect(own)}, test.versions) {
			b := filled(t, merged...)
			served := must(b.Prediction(own.ID)) != nil
			if must(b.Count()) != test.stays || served != (test.stays == 1) {
				t.Errorf("%s, in order %d: it has %d stories, and served is %v", name, i, must(b.Count()), served)
			}
		}
	}
}

func TestADocumentExpiresByItsLastArrival(t *testing.T) {
	first := version("a", 1)
	again := version("a", 5)
	b := filled(t, first, expect(first), again, expect(again))
	if err := b.Expire(time.UnixMicro(again.Arrived)); err != nil || must(b.Count()) != 1 {
		t.Fatalf("it has expired early; the error is %v", err)
	}
	if err := b.Expire(time.UnixMicro(again.Arrived + 1)); err != nil {
		t.Fatal(err)
	}
	checkEmpty(t, b)
}

// asRelease1 takes out of a board what release 1 did not store, and adds its scores.
func asRelease1(batch *store.Batch) {
	batch.Each(store.Within(entryKind), func(key, value []byte) bool {
		var fields map[string]any
		batch.Check(store.Decode(value, &fields))
		delete(fields, "Arrived")
		delete(fields, "Lemmas")
		batch.Put(key, fields)
		return true
	})
	batch.Set([]byte("totals"), []byte("scores"))
	batch.Set([]byte(formatKey), []byte("1"))
}

func TestABoardOfRelease1GoesOnAndExpires(t *testing.T) {
	d := report("s", 1, 0, "sink")
	d.Thread = &schemas.Thread{Joined: today.UnixMicro(), Time: d.Thread.Time}
	b := filled(t, d, expect(d))
	want := must(b.Stories(Query{}))
	if err := store.Update(b.db, pebble.NoSync, asRelease1); err != nil {
		t.Fatal(err)
	}
	b.cache.Purge()
	if err := b.upgrade(); err != nil {
		t.Fatal(err)
	}
	if got := must(b.Stories(Query{Predicate: "sink"})); len(got) != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if err := b.Expire(today.Add(time.Second)); err != nil {
		t.Fatal(err)
	}
	checkEmpty(t, b)
}
