package board

import (
	"cmp"
	"math"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"ensue/internal/scoreboard"
	"ensue/internal/store"
	"ensue/schemas"
)

// An entry is what scoring and summing up need of one document. It is much smaller than the document's
// events, because each write reads many entries.
type entry struct {
	scoreboard.Report `msgpack:",inline"`
	// Arrived is when the latest version arrived, in microseconds since 1970. The entry expires by it.
	Arrived int64
	// Title is the document's title, or else its first sentence.
	Title string
	// Names counts the mentions of each proper name, and the slots that it fills.
	Names map[string]int
	// Result is the result that the totals now count for the document's forecast, or nil.
	Result *scoreboard.Result
}

func (e *entry) setEvents(d *schemas.Events) {
	e.SetEvents(d)
	e.Title = d.Title
	e.Names = map[string]int{}
	for _, s := range d.Sentences {
		e.Title = cmp.Or(e.Title, s.Text)
		for _, name := range s.Names {
			e.Names[name.Text]++
		}
	}
	for _, event := range d.Events {
		for _, s := range []schemas.Slot{event.Subject, event.Object, event.Modifier} {
			if s.Type != "ARG" && s.Name != "" {
				e.Names[s.Name]++
			}
		}
	}
}

// byDate returns entries in the order of their dates. That is not always the order in which they
// are filed, since a document keeps its place when its date is corrected.
func byDate(entries []*entry) []*entry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int { return cmp.Compare(a.Time, b.Time) })
}

// An entryReader reads the entries of a snapshot or of a write.
type entryReader struct {
	*store.Reader
	// cache is nil except in a write.
	cache *simplelru.LRU[place, *entry]
}

// decodeEntry returns the entry at a place from its stored value, or a new entry if the value is nil.
func (r entryReader) decodeEntry(at place, value []byte) *entry {
	if r.cache != nil && value != nil {
		if e, ok := r.cache.Get(at); ok {
			return e
		}
	}
	e := &entry{Report: scoreboard.Report{Joined: at.Joined}}
	if value != nil {
		// An entry of release 1 has no time of arrival, and is filed at that time.
		e.Arrived = at.Joined
		r.Check(store.Decode(value, e))
	}
	if r.cache != nil {
		r.cache.Add(at, e)
	}
	return e
}

// A span is a range of the times at which documents joined. It includes both ends.
type span struct{ from, to int64 }

// entries returns the entries of a story within a span, with up to so many more before it and after it,
// in the order in which they joined. It leaves out the entries whose events have not come.
// If after is zero, it returns only the entries before the span.
func (r entryReader) entries(s storyKey, within span, before, after int) (entries []*entry) {
	start := s.at(within.from).key(entryKind)
	r.Iterate(s.entryBounds(), func(it *pebble.Iterator) {
		current := func() *entry { return r.decodeEntry(s.at(joinedOfEntry(it.Key())), it.Value()) }
		for ok := it.SeekLT(start); ok && len(entries) < before; ok = it.Prev() {
			if e := current(); e.Read {
				entries = append(entries, e)
			}
		}
		slices.Reverse(entries)
		past := 0
		for ok := it.SeekGE(start); ok && past < after; ok = it.Next() {
			e := current()
			if !e.Read {
				continue
			}
			entries = append(entries, e)
			if e.Joined > within.to {
				past++
			}
		}
	})
	return entries
}

// shownEntries returns the last window of a story's entries.
func (r entryReader) shownEntries(s storyKey) []*entry {
	return r.entries(s, span{from: math.MaxInt64, to: math.MaxInt64}, window, 0)
}

// firstEntry returns the entry that joined a story first, or nil.
func (r entryReader) firstEntry(s storyKey) *entry {
	entries := r.entries(s, span{}, 0, 1)
	if len(entries) == 0 {
		return nil
	}
	return entries[0]
}
