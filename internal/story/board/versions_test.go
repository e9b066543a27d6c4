package board

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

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
	checkExpires(t, b, time.UnixMicro(again.Arrived+1))
}

func TestCorrectionsAndRetractionsChangeAnIncident(t *testing.T) {
	told := func(d *schemas.Events, place *schemas.Place, killed int) *schemas.Events {
		facts := schemas.Facts{Kind: "crash", Place: place, Killed: &killed}
		return telling(d, "i", "A bus crashed in "+place.Name+".", facts)
	}
	first := told(version("a", 1), paris, 30)
	inEveryOrder(t, records{first, told(version("b", 2), kharkiv, 3), first}, func(b *Board) {
		in := must(b.Incident("i"))
		if *in.Killed != 3 || in.Sources != 1 || incidentIDs(b, Query{Countries: []string{"UA"}}) != "i" {
			t.Errorf("the corrected incident is %+v", in)
		}
		for _, q := range []Query{{Countries: []string{"FR"}}, {Words: "Paris"}} {
			if got := incidentIDs(b, q) + storyIDs(b, q); got != "" {
				t.Errorf("%+v still finds %q", q, got)
			}
		}
	})
	inEveryOrder(t, records{first, version("", 2)}, func(b *Board) {
		if must(b.Incident("i")) != nil || incidentIDs(b, Query{}) != "" || must(b.Dossier("s")) != nil {
			t.Error("the retracted report is still shown")
		}
	})
}

func TestABoardOfRelease1GoesOnAndExpires(t *testing.T) {
	const documents = changedAtOnce + 2
	dir := t.TempDir()
	old := must(store.Open(dir, 1, false))
	err := store.Update(old, pebble.NoSync, func(batch *store.Batch) {
		for n := range documents {
			d := report([]string{"s", "t"}[n%2], n, 0, "arrest:Ivo Brandt")
			d.Thread = &schemas.Thread{Joined: today.UnixMicro() + int64(n), Time: d.Thread.Time}
			batch.Put([]byte(oldEventsKind+d.ID), d)
			batch.Put([]byte(oldLatestKind+d.ID), map[string]any{"Came": d.Thread.Joined, "Prediction": expect(d)})
			batch.Set(fmt.Append(nil, "n/", n), []byte("an entry"))
		}
		batch.Set([]byte("totals"), []byte("scores"))
		batch.Set([]byte(markKind+"threads"), []byte("place"))
	})
	if err := errors.Join(err, old.Close()); err != nil {
		t.Fatal(err)
	}
	b := openAt(t, dir)
	if got := storyIDs(b, Query{Entity: "Brandt", Scenario: "crime", Least: documents / 2}); got != "ts" {
		t.Errorf("it has the stories %q", got)
	}
	if must(b.Prediction("s0")) == nil || string(must(b.Mark("threads"))) != "place" {
		t.Error("it has lost a prediction or its place")
	}
	apply(t, b, placed("t", 1000, "x", "s"))
	if s := must(b.Story("s")); s.ID != "t" || s.Documents != documents+1 {
		t.Errorf("after a merge, the story is %+v", s)
	}
	checkExpires(t, b, today.Add(time.Second))
}
