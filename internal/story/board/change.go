package board

import (
	"cmp"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/schemas"
)

// A change is one write.
type change struct {
	reader
	batch  *pebble.Batch
	totals totals
	now    func() time.Time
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
	c := &change{reader: reader{from: batch, recent: b.recent}, batch: batch, now: b.now, totals: totals{}, touched: map[storyKey]*touch{}}
	c.get([]byte(totalsKey), &c.totals)
	c.get([]byte(countKey), &c.stories)
	f(c)
	for s, t := range c.touched {
		c.rescore(s, t)
		c.sumUp(s, &t.account)
	}
	c.totals.tidy(b.now())
	c.put([]byte(countKey), c.stories)
	if c.put([]byte(totalsKey), c.totals); c.err == nil {
		// What a crash loses is read again from the topics.
		c.err = batch.Commit(pebble.NoSync)
	}
	if c.err != nil {
		b.recent.Purge()
	}
	return c.err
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
	value, err := store.Get(c.batch, at.key(entryKind))
	if c.check(err); value == nil {
		c.check(c.batch.Set(timeKey(ageKind, at.Joined, at.Story), nil, nil))
	}
	return c.entry(at, value), &t.account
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
	lead := story.Lead(d, mostSentences)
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
