package board

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/scoreboard"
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

// predictions counts the predictions that a board scores.
func predictions(b *Board) (n int) {
	for _, s := range must(b.Scores()) {
		n += s.Predictions
	}
	return n
}

func TestWhichForecastStands(t *testing.T) {
	first := version("a", 1)
	retrained := version("a", 2)
	retrained.Pipeline = "retrained"
	moved := version("a", 2)
	moved.Story = "t"
	tests := map[string]struct {
		versions []*schemas.Events
		want     int
	}{
		"delivered again":        {[]*schemas.Events{first, first}, 1},
		"sent again":             {[]*schemas.Events{first, version("a", 2)}, 1},
		"corrected":              {[]*schemas.Events{first, version("b", 2)}, 2},
		"by another pipeline":    {[]*schemas.Events{first, retrained}, 2},
		"moved":                  {[]*schemas.Events{first, moved}, 2},
		"retracted":              {[]*schemas.Events{first, version("", 2)}, 0},
		"retracted and restored": {[]*schemas.Events{first, version("", 2), version("a", 3)}, 3},
	}
	for name, test := range tests {
		var threads, forecasts records
		for i, d := range test.versions {
			// The forecast of the nth version has n events.
			p := expect(d, []string{"arrest", "rescue", "tow"}[:i+1]...)
			if d.Deleted {
				p.Forecast = nil
			}
			threads = append(threads, d)
			forecasts = append(forecasts, p)
		}
		for i, merged := range merges(threads, forecasts) {
			if got := predictions(filled(t, merged...)); got != test.want {
				t.Errorf("%s, in order %d: %d predictions are scored, want %d", name, i, got, test.want)
			}
		}
	}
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
		for i, merged := range merges(records{own, expect(own, "arrest")}, test.versions) {
			b := filled(t, merged...)
			served := must(b.Prediction(own.ID)) != nil
			if must(b.Count()) != test.stays || predictions(b) != test.stays || served != (test.stays == 1) {
				t.Errorf("%s, in order %d: it has %d stories, and served is %v", name, i, must(b.Count()), served)
			}
		}
	}
}

func TestForecastsExpireByTheClockOfTheStream(t *testing.T) {
	for day, open := range map[int]int{6: 1, 7: 0} {
		d := report("s", 1, 0, "sink")
		d.Thread.Clock = start.AddDate(0, 0, day).Format(time.RFC3339)
		if s := must(filled(t, d, expect(d, "arrest")).Scores())[0]; s.Open != open {
			t.Errorf("on day %d the score is %+v", day, s)
		}
	}
}

func TestADocumentExpiresByItsLastArrival(t *testing.T) {
	first := version("a", 1)
	again := version("a", 5)
	b := filled(t, first, expect(first, "arrest"), again, expect(again, "arrest"))
	if err := b.Expire(time.UnixMicro(again.Arrived)); err != nil || predictions(b) != 1 {
		t.Fatalf("it has expired early; the error is %v", err)
	}
	if err := b.Expire(time.UnixMicro(again.Arrived + 1)); err != nil {
		t.Fatal(err)
	}
	checkEmpty(t, b)
}

// asRelease1 takes out of a board what release 1 did not store, and the forecasts that its wall clock had closed.
func asRelease1(batch *store.Batch) {
	batch.Each(store.Within(entryKind), func(key, value []byte) bool {
		var fields map[string]any
		batch.Check(store.Decode(value, &fields))
		delete(fields, "Arrived")
		batch.Put(key, fields)
		return true
	})
	var totals scoreboard.Totals
	batch.Get([]byte(totalsKey), &totals)
	clear(totals["m"].Open)
	batch.Put([]byte(totalsKey), totals)
	batch.Delete([]byte(clockKey))
	batch.Set([]byte(formatKey), []byte("1"))
}

func TestABoardOfRelease1GoesOnAndExpires(t *testing.T) {
	d := report("s", 1, 0, "sink")
	d.Thread = &schemas.Thread{Joined: today.UnixMicro(), Time: d.Thread.Time, Expires: d.Thread.Expires}
	b := filled(t, d, expect(d, "arrest"))
	want := must(b.Scores())
	if err := store.Update(b.db, pebble.NoSync, asRelease1); err != nil {
		t.Fatal(err)
	}
	b.cache.Purge()
	if err := b.upgrade(); err != nil {
		t.Fatal(err)
	}
	if got := must(b.Scores()); !reflect.DeepEqual(got, want) || got[0].Open != 0 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	next := report("t", 2, 1)
	next.Thread.Clock = next.Thread.Time
	if err := b.Apply([]*schemas.Events{next}, nil, "threads", nil); err != nil {
		t.Fatal(err)
	}
	if got := must(b.Scores())[0]; got.Open != 1 {
		t.Errorf("once the stream has a clock, the score is %+v", got)
	}
	if err := b.Expire(today.Add(time.Second)); err != nil {
		t.Fatal(err)
	}
	checkEmpty(t, b)
}
