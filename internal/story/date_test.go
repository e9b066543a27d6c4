package story

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

var arrived = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// article returns a report of the ferry as if an annotator had read it from a text.
func article(id, published string, more ...string) *schemas.Events {
	d := ferry(id, more...)
	d.Published = published
	d.Annotator = "reader"
	d.Origin = "documents/0"
	d.Arrived = arrived.UnixMicro()
	return d
}

// later returns a version of a document that entered the pipeline after it.
func later(d *schemas.Events) *schemas.Events {
	next := *d
	next.OriginOffset++
	next.Arrived++
	return &next
}

func micro(stamp string) int64 { return must(time.Parse(time.RFC3339, stamp)).UnixMicro() }

func TestADocumentIsFiledAtItsDate(t *testing.T) {
	const first = "2019-03-04T00:00:00Z"
	s := open(t, Defaults)
	tests := []struct {
		published, time string
		joined          int64
	}{
		{"2019-03-04", first, micro(first)},
		{first, first, micro(first) + 1},
		{"2019-02", "2019-02-01T00:00:00Z", micro("2019-02-01T00:00:00Z")},
		{"2018", "2018-01-01T00:00:00Z", micro("2018-01-01T00:00:00Z")},
		{"2062-01-01", first, micro(first) + 2},
		{"1970-01-01", first, micro(first) + 3},
		{"1912-04-15", "1912-04-15T00:00:00Z", 1},
		{"1912-04-16", "1912-04-16T00:00:00Z", 2},
		{"", "2026-06-01T12:00:00Z", arrived.UnixMicro()},
	}
	for i, test := range tests {
		got := thread(s, article(fmt.Sprint(i), test.published)).Thread
		if got.Time != test.time || got.Joined != test.joined || got.Clock != first {
			t.Errorf("%q is filed at %s and %d, with the clock at %s", test.published, got.Time, got.Joined, got.Clock)
		}
	}
}

func TestALateDocumentIsFiledAtItsDate(t *testing.T) {
	s := open(t, Defaults)
	first := thread(s, article("a", "2019-03-01", "water|flood|the deck"))
	last := thread(s, article("c", "2019-03-03", "police|arrest|PER:Brandt"))
	late := thread(s, article("b", "2019-03-02", "boats|rescue|passengers"))
	places := []int64{first.Thread.Joined, late.Thread.Joined, last.Thread.Joined}
	if late.Story != first.Story || !slices.IsSorted(places) {
		t.Errorf("the late document is in %s, and the places are %v", late.Story, places)
	}
}

func TestOneWrongDateDoesNotSplitAStory(t *testing.T) {
	for _, wrong := range []string{"2052-03-03", "2026-03-03", "1970-01-01"} {
		s := open(t, Defaults)
		stories := map[string]bool{}
		for n := range 17 {
			// The reports have little enough in common for a few years to part them.
			d := article(fmt.Sprint(n), fmt.Sprintf("2019-03-%02d", n+1),
				fmt.Sprintf("crew%c|haul%c|", 'a'+n, 'a'+n), fmt.Sprintf("tug%c|tow%c|", 'a'+n, 'a'+n))
			stories[thread(s, d).Story] = true
			if n == 2 {
				d.ID = "copy"
				d.Published = wrong
				stories[thread(s, d).Story] = true
			}
		}
		if len(stories) != 1 {
			t.Errorf("with a copy dated %s there are %d stories", wrong, len(stories))
		}
	}
}

func TestAForgottenDocumentIsNotThreadedAnew(t *testing.T) {
	o := Defaults
	o.Stories = 1
	s := open(t, o)
	stale := article("a", "2019-03-01", "water|flood|the deck")
	current := later(article("a", "2019-03-01"))
	first := thread(s, current)
	burning := thread(s, fire("x"))
	retraction := later(article("unknown", ""))
	retraction.Deleted = true
	thread(s, retraction)

	if thread(s, stale).Thread != nil || thread(s, article("unknown", "")).Thread != nil {
		t.Error("a superseded version was threaded")
	}
	for _, repeat := range []*schemas.Events{current, later(current)} {
		if got := thread(s, repeat); got.Story != first.Story || got.Thread.Joined != first.Thread.Joined {
			t.Errorf("a repeat is in %s at %d", got.Story, got.Thread.Joined)
		}
	}
	if s.index.Story(first.Story) != nil || s.index.Story(burning.Story) == nil {
		t.Error("a repeat has brought its story back")
	}
}

func TestTheFirstToBeThreadedIsTheOriginal(t *testing.T) {
	s := open(t, Defaults)
	marked := article("a", "2019-03-01")
	marked.DuplicateOf = "b"
	bare := ferry("bare")
	markedBare := ferry("marked")
	markedBare.DuplicateOf = "b"
	fresh := article("c", "2019-03-01")
	fresh.Sentences = fire("c").Sentences
	correctedToACopy := later(article("c", "2019-03-01"))
	correctedToACopy.Hash = "corrected"
	var got []string
	for _, d := range []*schemas.Events{marked, article("b", "2019-03-02"), bare, markedBare, fresh, correctedToACopy} {
		got = append(got, thread(s, d).DuplicateOf)
	}
	if want := []string{"", "a", "", "b", "", ""}; !slices.Equal(got, want) {
		t.Errorf("they are copies of %q, want %q", got, want)
	}
}

// writeRelease1 makes a store as release 1 left it, with one document.
func writeRelease1(t *testing.T, dir string, d *schemas.Events) {
	db := must(store.Open(dir, 1, false))
	defer db.Close()
	r := map[string]any{"members": []any{map[string]any{"id": d.ID, "joined": d.Thread.Joined}}}
	date, _ := parseDate(d.Published)
	err := store.Update(db, pebble.Sync, func(b *store.Batch) {
		b.PutRecord([]byte("d/"+d.ID), d)
		b.Put([]byte("r/"+d.Story), r)
		b.Put([]byte("s/"+d.Story), map[string]any{
			"id":        d.Story,
			"profile":   [][][]any{{{1, 1.0}}, nil, nil, nil, nil, nil},
			"published": date.Unix(),
			"joined":    d.Thread.Joined,
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheStoriesOfRelease1GoOn(t *testing.T) {
	early := article("a", "2019-03-01", "water|flood|the deck")
	early.Origin = ""
	early.Story = "s-early"
	early.Thread = &schemas.Thread{Joined: arrived.UnixMicro(), Time: "2019-03-01T00:00:00Z"}

	dir := t.TempDir()
	writeRelease1(t, dir, early)
	upgraded := must(Open(dir, Defaults, time.Now))
	defer upgraded.Close()
	rebuilt := open(t, Defaults)
	if err := rebuilt.Restore([]*schemas.Events{early}, nil); err != nil {
		t.Fatal(err)
	}
	for name, s := range map[string]*Store{"upgraded": upgraded, "rebuilt": rebuilt} {
		next := thread(s, article("b", "2019-03-02"))
		filedAfter := next.Thread.Joined == early.Thread.Joined+1
		if next.Story != early.Story || !filedAfter {
			t.Errorf("%s: the next report is in %s with %+v", name, next.Story, next.Thread)
		}
		again := article("a", "2019-03-01", "water|flood|the deck")
		if got := thread(s, again); got.Thread.Joined != early.Thread.Joined {
			t.Errorf("%s: sent again, the first report has %+v", name, got.Thread)
		}
		copied := article("c", "2019-03-01", "water|flood|the deck")
		copied.DuplicateOf = "a"
		if got := thread(s, copied); got.DuplicateOf != "a" {
			t.Errorf("%s: the sender's mark has become %q", name, got.DuplicateOf)
		}
		if got := must(store.Get(s.db, []byte(formatKey))); string(got) != strconv.Itoa(storeFormat) {
			t.Errorf("%s: the format is %s", name, got)
		}
	}
}
