package board

import (
	"cmp"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"ensue/internal/lang/lexicon"
	"ensue/internal/store"
	"ensue/schemas"
)

// An entry is what summing up needs of one document. It is much smaller than the document's
// events, because each write reads many entries.
type entry struct {
	// Joined is the document's place in its story, as schemas.Thread gives it.
	Joined int64
	// Read says that setEvents has filled in the entry.
	Read   bool
	Header schemas.Header
	// Time is the document's date, in seconds since 1970.
	Time int64
	// Arrived is when the latest version arrived, in microseconds since 1970. The entry expires by it.
	Arrived int64
	// Title is the document's title, or else its first sentence.
	Title string
	// Names counts the mentions of each proper name, and the slots that it fills.
	Names map[string]int
	// Lemmas has the lemma of each event that the document asserts.
	Lemmas []string
	// Scenarios has the scenarios of the prediction for this version of the document.
	Scenarios []schemas.Scenario
}

// setScenarios takes the scenarios of a prediction, which may be nil.
func (e *entry) setScenarios(p *schemas.Prediction) {
	e.Scenarios = nil
	if p != nil {
		e.Scenarios = p.Scenarios
	}
}

func (e *entry) setEvents(d *schemas.Events) {
	filed, _ := time.Parse(time.RFC3339, d.Thread.Time)
	e.Read = true
	e.Header = d.Header
	e.Time = filed.Unix()
	e.Lemmas = nil
	e.Title = d.Title
	e.Names = map[string]int{}
	for _, s := range d.Sentences {
		e.Title = cmp.Or(e.Title, s.Text)
		for _, name := range s.Names {
			e.Names[name.Text]++
		}
	}
	for _, event := range d.Events {
		if event.Modality == schemas.Asserted && !lexicon.Stop(event.Lemma) {
			e.Lemmas = append(e.Lemmas, event.Lemma)
		}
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
	e := &entry{Joined: at.Joined}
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

// shownEntries returns the last window of a story's entries, in the order in which they joined.
func (r entryReader) shownEntries(s storyKey) (entries []*entry) {
	r.Iterate(s.entryBounds(), func(it *pebble.Iterator) {
		for ok := it.Last(); ok && len(entries) < window; ok = it.Prev() {
			entries = append(entries, r.decodeEntry(s.at(joinedOfEntry(it.Key())), it.Value()))
		}
	})
	slices.Reverse(entries)
	return entries
}

// firstEntry returns the entry that joined a story first, or nil.
func (r entryReader) firstEntry(s storyKey) (first *entry) {
	r.Each(s.entryBounds(), func(key, value []byte) bool {
		first = r.decodeEntry(s.at(joinedOfEntry(key)), value)
		return false
	})
	return first
}
