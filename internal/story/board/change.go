package board

import (
	"cmp"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/scoreboard"
	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/schemas"
)

// A change is one write. It first takes in records, and then judges and sums up each story that they touched.
type change struct {
	entryReader
	batch  *store.Batch
	totals scoreboard.Totals
	// listed counts the stories that are listed.
	listed  int
	touched map[storyKey]*touchedStory
}

// An account is what is kept of a story as a whole.
type account struct {
	Story     string
	Documents int
	// Joined is the time under which the story is listed, or zero if it is not listed.
	Joined int64
	Counts scoreboard.StoryCounts
}

// A touchedStory is a story that a change must judge and sum up again.
type touchedStory struct {
	account account
	// changed spans the documents that have changed.
	changed span
}

func (b *Board) write(fill func(*change)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	// What a crash loses is read again from the topics, so the write need not wait for the disk.
	err := store.Update(b.db, pebble.NoSync, func(batch *store.Batch) {
		c := &change{
			entryReader: entryReader{Reader: &batch.Reader, cache: b.cache},
			batch:       batch,
			totals:      scoreboard.Totals{},
			touched:     map[storyKey]*touchedStory{},
		}
		c.Get([]byte(totalsKey), &c.totals)
		c.Get([]byte(countKey), &c.listed)
		fill(c)
		for s, t := range c.touched {
			c.rejudge(s, t)
			c.sumUp(s, &t.account)
		}
		c.totals.Tidy(b.now())
		batch.Put([]byte(countKey), c.listed)
		batch.Put([]byte(totalsKey), c.totals)
	})
	if err != nil {
		// The cached entries have changes that were not stored.
		b.cache.Purge()
	}
	return err
}

// touch notes that the document at a place is changing. It returns the document's entry, which may be
// new, and the account of its story.
func (c *change) touch(at place) (*entry, *account) {
	t := c.touched[at.Story]
	if t == nil {
		t = &touchedStory{
			account: account{Counts: scoreboard.StoryCounts{}},
			changed: span{from: at.Joined, to: at.Joined},
		}
		c.Get(at.Story.key(accountKind), &t.account)
		c.touched[at.Story] = t
	}
	t.changed.from = min(t.changed.from, at.Joined)
	t.changed.to = max(t.changed.to, at.Joined)
	value := c.Bytes(at.key(entryKind))
	if value == nil {
		c.batch.Set(at.ageKey(), nil)
	}
	return c.decodeEntry(at, value), &t.account
}

// takeEvents stores, moves or removes a document.
func (c *change) takeEvents(d *schemas.Events) {
	var oldPlace place
	var old entry
	known := c.Get([]byte(idKind+d.ID), &oldPlace) && c.Get(oldPlace.key(entryKind), &old)
	if story.Gone(d) {
		// A tombstone has no thread if it came too late, but also if the stage has forgotten its document.
		tooLate := d.Thread == nil && old.Header.Supersedes(&d.Header)
		if known && !tooLate {
			c.remove(oldPlace)
		}
		return
	}
	// A version that came too late has no thread.
	if d.Thread == nil {
		return
	}
	at := keyOf(d.Story).at(d.Thread.Joined)
	if known && oldPlace != at {
		c.remove(oldPlace)
	}
	e, a := c.touch(at)
	a.Story = d.Story
	if !e.Read {
		a.Documents++
	}
	shown := shownPart(d)
	e.setEvents(shown)
	c.batch.Put(at.key(entryKind), e)
	c.batch.Put(at.key(eventsKind), shown)
	c.batch.Put([]byte(idKind+d.ID), at)
}

// shownPart returns the lead of a document, without the parts that only models read.
func shownPart(d *schemas.Events) *schemas.Events {
	lead := story.Lead(d, mostSentences)
	lead.Sentences = slices.Clone(lead.Sentences)
	for i := range lead.Sentences {
		s := &lead.Sentences[i]
		s.Vector = nil
		s.Words = nil
		s.Markers = nil
	}
	return lead
}

// takeForecast stores the forecast of a prediction, unless a later version of its document has a forecast.
func (c *change) takeForecast(p *schemas.Prediction) {
	if p.Forecast == nil || p.Forecast.Joined <= 0 {
		return
	}
	at := keyOf(p.Story).at(p.Forecast.Joined)
	e, _ := c.touch(at)
	if e.Forecast != nil && e.Forecast.Header.Supersedes(&p.Header) {
		return
	}
	e.SetForecast(p)
	c.batch.Put(at.key(entryKind), e)
	c.batch.Put(at.key(predictionKind), &schemas.Prediction{Missing: p.Missing, Forecast: p.Forecast})
}

// remove deletes the document at a place, and takes its result out of the totals.
func (c *change) remove(at place) {
	e, a := c.touch(at)
	c.totals.Replace(a.Counts, e.Result, nil)
	if e.Read {
		a.Documents--
		c.batch.Delete([]byte(idKind + e.Header.ID))
	}
	c.batch.Delete(at.key(entryKind), at.key(eventsKind), at.key(predictionKind), at.ageKey())
}

// expireDocuments removes up to expiredAtOnce documents that joined before a time, and counts them.
func (c *change) expireDocuments(before time.Time) int {
	bounds := &pebble.IterOptions{LowerBound: []byte(ageKind), UpperBound: place{Joined: before.UnixMicro()}.ageKey()}
	var expired []place
	c.Each(bounds, func(key, _ []byte) bool {
		expired = append(expired, placeOfAge(key))
		return len(expired) < expiredAtOnce
	})
	for _, at := range expired {
		c.remove(at)
	}
	return len(expired)
}

// rejudge judges each forecast that has a changed document within a window of it, on either side.
func (c *change) rejudge(s storyKey, t *touchedStory) {
	// Each of those forecasts needs a window of its own, so two windows are read on each side.
	entries := c.entries(s, t.changed, 2*window, 2*window)
	reports := make([]*scoreboard.Report, len(entries))
	for i, e := range entries {
		reports[i] = &e.Report
	}
	start := max(0, joinedBefore(entries, t.changed.from)-window)
	end := min(len(entries), joinedBefore(entries, t.changed.to+1)+window)
	for i := start; i < end; i++ {
		e := entries[i]
		before := reports[max(0, i-window):i]
		after := reports[i+1 : min(len(reports), i+1+window)]
		result := scoreboard.Judge(before, &e.Report, after)
		if result.Equal(e.Result) {
			continue
		}
		c.totals.Replace(t.account.Counts, e.Result, result)
		e.Result = result
		c.batch.Put(s.at(e.Joined).key(entryKind), e)
	}
}

// joinedBefore counts the entries that joined before a time. The entries must be in the order of joining.
func joinedBefore(entries []*entry, joined int64) int {
	n, _ := slices.BinarySearchFunc(entries, joined, func(e *entry, t int64) int { return cmp.Compare(e.Joined, t) })
	return n
}
