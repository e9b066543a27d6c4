// Package board keeps the stories that a pipeline has threaded, and scores
// their forecasts against what they went on to tell.
//
// It is a view of two topics. What it holds does not depend on how the records
// of the two interleave, or on how often one is delivered.
package board

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/internal/thread"
	"ensue/schemas"
)

const (
	format = 1
	// window is how many documents of a story are shown, and how many after a forecast can make it come true.
	window = 50
	// mostSentences is how much of a document is kept.
	mostSentences = 200
)

// The kinds of key, and what follows the letter.
const (
	marksKey  = "where/"
	totalsKey = "totals"
	countKey  = "stories"
	// A document's id gives its place.
	idKind = "i/"
	// A place gives its entry, its events and its prediction.
	entryKind, eventsKind, predictionKind = "n/", "e/", "p/"
	// When a document joined, and then its story's key, says that it is there to expire.
	ageKind = "a/"
	// A story's key gives its account and its summary.
	accountKind, summaryKind = "c/", "s/"
	// When a story last grew, inverted, and then its key, gives its search terms.
	recentKind = "r/"
	// A document's id gives its latest prediction, whether or not that has a forecast. When it came, and then the id, lets it expire.
	latestKind, latestAgeKind = "l/", "m/"
)

// A storyKey is a hash of its id.
type storyKey [12]byte

func keyOf(story string) storyKey {
	sum := sha256.Sum256([]byte(story))
	return storyKey(sum[:])
}

// A place is that of a document.
type place struct {
	Story  storyKey `msgpack:"story"`
	Joined int64    `msgpack:"joined"`
}

func (p place) key(kind string) []byte {
	return binary.BigEndian.AppendUint64(p.Story.key(kind), uint64(p.Joined))
}

func (s storyKey) key(kind string) []byte { return append([]byte(kind), s[:]...) }

func (s storyKey) entries() *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: s.key(entryKind), UpperBound: place{s, math.MaxInt64}.key(entryKind)}
}

func timeKey(kind string, t int64, s storyKey) []byte {
	return append(binary.BigEndian.AppendUint64([]byte(kind), uint64(t)), s[:]...)
}

// A Board is safe for concurrent use.
type Board struct {
	db *pebble.DB
	// mu is held to write.
	mu sync.Mutex
}

// Open opens or makes the board in a folder.
func Open(dir string) (*Board, error) {
	db, err := store.Open(dir, format, false)
	return &Board{db: db}, err
}

// Close closes the board.
func (b *Board) Close() error { return b.db.Close() }

// Mark returns the last one given to Apply for a topic, or nil.
func (b *Board) Mark(topic string) ([]byte, error) { return store.Get(b.db, []byte(marksKey+topic)) }

// Apply takes in threaded events and predictions, with the caller's place in their topic.
// Of the events of one document, the last to be applied count.
func (b *Board) Apply(events []*schemas.Events, predictions []*schemas.Prediction, topic string, mark []byte) error {
	return b.write(func(c *change) {
		for _, d := range events {
			c.takeEvents(d)
		}
		for _, p := range predictions {
			c.takePrediction(p)
			c.takeLatest(p)
		}
		c.check(c.batch.Set([]byte(marksKey+topic), mark, nil))
	})
}

// Expire drops the documents that came before a time, with their scores.
func (b *Board) Expire(before time.Time) (err error) {
	const atOnce = 256
	for full := true; full && err == nil; {
		err = b.write(func(c *change) {
			var old []place
			c.check(store.Each(c.batch, &pebble.IterOptions{LowerBound: []byte(ageKind), UpperBound: timeKey(ageKind, before.UnixMicro(), storyKey{})}, func(key, _ []byte) (bool, error) {
				key = key[len(ageKind):]
				old = append(old, place{storyKey(key[8:]), int64(binary.BigEndian.Uint64(key))})
				return len(old) < atOnce, nil
			}))
			for _, at := range old {
				c.remove(at)
			}
			full = max(len(old), c.expireLatest(before, atOnce)) == atOnce
		})
	}
	return err
}

// A reader keeps its first error.
type reader struct {
	from pebble.Reader
	err  error
}

func (r *reader) check(errs ...error) { r.err = cmp.Or(r.err, errors.Join(errs...)) }

// get reports whether a key has a value, and decodes it.
func (r *reader) get(key []byte, into any) bool {
	value, err := store.Get(r.from, key)
	if value != nil {
		err = decode(value, into)
	}
	r.check(err)
	return value != nil && err == nil
}

// entries returns those of a story from one time to another, with so many more on each side.
func (r *reader) entries(s storyKey, from, to int64, before, after int) (list []*entry) {
	it, err := r.from.NewIter(s.entries())
	if r.check(err); err != nil {
		return nil
	}
	take := func() *entry {
		e := new(entry)
		if r.check(decode(it.Value(), e)); e.Read {
			list = append(list, e)
		}
		return e
	}
	for ok := it.SeekLT(place{s, from}.key(entryKind)); ok && len(list) < before; ok = it.Prev() {
		take()
	}
	slices.Reverse(list)
	for ok, past := it.SeekGE(place{s, from}.key(entryKind)), 0; ok && past < after; ok = it.Next() {
		if e := take(); e.Read && e.Joined > to {
			past++
		}
	}
	r.check(it.Close())
	return list
}

func (r *reader) latest(s storyKey) []*entry {
	return r.entries(s, math.MaxInt64, math.MaxInt64, window, 0)
}

// A change is one write.
type change struct {
	reader
	batch  *pebble.Batch
	totals totals
	// stories counts those that are listed.
	stories int
	// touched has the stories that must be scored again.
	touched map[storyKey]*touch
}

type touch struct {
	// from and to bound the documents that have changed.
	from, to int64
	account
}

func (b *Board) write(f func(*change)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	batch := b.db.NewIndexedBatch()
	defer batch.Close()
	c := &change{reader: reader{from: batch}, batch: batch, totals: totals{}, touched: map[storyKey]*touch{}}
	c.get([]byte(totalsKey), &c.totals)
	c.get([]byte(countKey), &c.stories)
	f(c)
	for s, t := range c.touched {
		c.rescore(s, t)
		c.sumUp(s, &t.account)
	}
	c.totals.tidy(time.Now())
	c.put([]byte(countKey), c.stories)
	if c.put([]byte(totalsKey), c.totals); c.err != nil {
		return c.err
	}
	// What a crash loses is read again from the topics.
	return batch.Commit(pebble.NoSync)
}

func (c *change) put(key []byte, v any) {
	value, err := encode(v)
	c.check(err, c.batch.Set(key, value, nil))
}

func (c *change) delete(keys ...[]byte) {
	for _, key := range keys {
		c.check(c.batch.Delete(key, nil))
	}
}

// open returns the entry at a place, which may be new, and the account of its story.
func (c *change) open(at place) (*entry, *account) {
	t := c.touched[at.Story]
	if t == nil {
		t = &touch{at.Joined, at.Joined, account{Counts: map[string]count{}}}
		c.get(at.Story.key(accountKind), &t.account)
		c.touched[at.Story] = t
	}
	t.from, t.to = min(t.from, at.Joined), max(t.to, at.Joined)
	e := &entry{Joined: at.Joined}
	if !c.get(at.key(entryKind), e) {
		c.check(c.batch.Set(timeKey(ageKind, at.Joined, at.Story), nil, nil))
	}
	return e, &t.account
}

func (c *change) takeEvents(d *schemas.Events) {
	var old, at place
	if d.Thread != nil {
		at = place{keyOf(d.Story), d.Thread.Joined}
	}
	var held entry
	gone, known := d.Deleted || d.Skipped != "", c.get([]byte(idKind+d.ID), &old) && c.get(old.key(entryKind), &held)
	// A version that came too late has no thread, and nor has the tombstone of a document that the stage has forgotten.
	if d.Thread == nil && (!gone || held.Header.Supersedes(&d.Header)) {
		return
	} else if known && (gone || old != at) {
		c.remove(old)
	}
	if gone {
		return
	}
	lead := thread.Lead(d, mostSentences)
	lead.Sentences = slices.Clone(lead.Sentences)
	for i := range lead.Sentences {
		lead.Sentences[i].Vector, lead.Sentences[i].Words, lead.Sentences[i].Markers = nil, nil, nil
	}
	e, a := c.open(at)
	if a.Story = d.Story; !e.Read {
		a.Documents++
	}
	e.read(lead)
	c.put(at.key(entryKind), e)
	c.put(at.key(eventsKind), lead)
	c.put([]byte(idKind+d.ID), at)
}

func (c *change) takePrediction(p *schemas.Prediction) {
	if p.Forecast == nil || p.Forecast.Joined <= 0 {
		return
	}
	at := place{keyOf(p.Story), p.Forecast.Joined}
	e, _ := c.open(at)
	if e.Forecast != nil && e.Forecast.Header.Supersedes(&p.Header) {
		return
	}
	e.Forecast = forecastOf(p)
	c.put(at.key(entryKind), e)
	c.put(at.key(predictionKind), &schemas.Prediction{Missing: p.Missing, Forecast: p.Forecast})
}

func (c *change) remove(at place) {
	e, a := c.open(at)
	c.totals.replace(a, e.Result, nil)
	if e.Read {
		a.Documents--
		c.delete([]byte(idKind + e.Header.ID))
	}
	c.delete(at.key(entryKind), at.key(eventsKind), at.key(predictionKind), timeKey(ageKind, at.Joined, at.Story))
}

// rescore judges each forecast that has a changed document within its window.
func (c *change) rescore(s storyKey, t *touch) {
	list := c.entries(s, t.from, t.to, 2*window, 2*window)
	first, _ := slices.BinarySearchFunc(list, t.from, func(e *entry, joined int64) int { return cmp.Compare(e.Joined, joined) })
	last, _ := slices.BinarySearchFunc(list, t.to+1, func(e *entry, joined int64) int { return cmp.Compare(e.Joined, joined) })
	for i := max(0, first-window); i < min(len(list), last+window); i++ {
		e := list[i]
		if r := judge(list[max(0, i-window):i+1], list[i+1:min(len(list), i+1+window)]); !r.equal(e.Result) {
			c.totals.replace(&t.account, e.Result, r)
			e.Result = r
			c.put(place{s, e.Joined}.key(entryKind), e)
		}
	}
}
