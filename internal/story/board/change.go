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
	now    func() time.Time
	totals scoreboard.Totals
	clock  streamTime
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
			now:         b.now,
			totals:      scoreboard.Totals{},
			touched:     map[storyKey]*touchedStory{},
		}
		c.Get([]byte(totalsKey), &c.totals)
		c.Get([]byte(countKey), &c.listed)
		c.Get([]byte(clockKey), &c.clock)
		fill(c)
		for s, t := range c.touched {
			c.rejudge(s, t)
			c.sumUp(s, &t.account)
		}
		batch.Put([]byte(clockKey), c.clock)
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
	return c.decodeEntry(at, c.Bytes(at.key(entryKind))), &t.account
}

// arrival returns when a version entered the pipeline, or else the time on the wall clock.
func (c *change) arrival(h *schemas.Header) int64 {
	if h.Arrived > 0 {
		return h.Arrived
	}
	return c.now().UnixMicro()
}

// renew has an entry expire by a time of arrival, unless it has a later one.
func (c *change) renew(at place, e *entry, arrived int64) {
	if arrived <= e.Arrived {
		return
	}
	if e.Arrived != 0 {
		c.batch.Delete(at.ageKey(e.Arrived))
	}
	e.Arrived = arrived
	c.batch.Set(at.ageKey(arrived), nil)
}

// find returns the place and the header of a document whose events are on the board.
func (c *change) find(id string) (at place, h *schemas.Header, found bool) {
	if !c.Get([]byte(idKind+id), &at) {
		return at, nil, false
	}
	return at, &c.decodeEntry(at, c.Bytes(at.key(entryKind))).Header, true
}

// takeEvents stores, moves or removes a document.
func (c *change) takeEvents(d *schemas.Events) {
	c.clock.observe(d.Thread)
	oldPlace, old, known := c.find(d.ID)
	// A version that came too late has no thread. A tombstone of release 1 may have none either way.
	tooLate := d.Thread == nil && !story.Gone(d) || known && old.Supersedes(&d.Header)
	if tooLate {
		return
	}
	if story.Gone(d) || overruled(c.Reader, &d.Header) {
		if known {
			c.dropEvents(oldPlace)
		}
		return
	}
	at := keyOf(d.Story).at(d.Thread.Joined)
	if known && oldPlace != at {
		c.dropEvents(oldPlace)
	}
	e, a := c.touch(at)
	a.Story = d.Story
	if !e.Read {
		a.Documents++
	}
	if d.Thread.Batch == 0 {
		// Release 1 filed a document at its arrival.
		c.renew(at, e, max(d.Thread.Joined, d.Arrived))
	} else {
		c.renew(at, e, c.arrival(&d.Header))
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

// takeForecast stores the forecast of a prediction, unless a forecast has been made from the same text
// by the same pipeline.
func (c *change) takeForecast(at place, p *schemas.Prediction) {
	e, _ := c.touch(at)
	if e.Forecast != nil && sameMaking(&e.Forecast.Header, &p.Header) {
		return
	}
	if e.Arrived == 0 {
		c.renew(at, e, c.arrival(&p.Header))
	}
	e.SetForecast(p)
	c.batch.Put(at.key(entryKind), e)
	c.batch.Put(at.key(predictionKind), &schemas.Prediction{Missing: p.Missing, Forecast: p.Forecast})
}

// sameMaking reports whether two predictions are of one text, and by one pipeline.
func sameMaking(a, b *schemas.Header) bool { return a.Hash == b.Hash && a.Pipeline == b.Pipeline }

// dropEvents takes the document at a place out of its story, and its result out of the totals.
// The place keeps its forecast, which may be for a version whose events are still to come.
func (c *change) dropEvents(at place) {
	e, a := c.touch(at)
	c.totals.Replace(a.Counts, e.Result, nil)
	if e.Read {
		a.Documents--
		c.batch.Delete([]byte(idKind + e.Header.ID))
	}
	*e = entry{Report: scoreboard.Report{Joined: e.Joined, Forecast: e.Forecast}, Arrived: e.Arrived}
	c.batch.Delete(at.key(eventsKind))
	c.keep(at, e)
}

// dropForecast deletes the forecast at a place. Judging the story again takes its result out of the totals.
func (c *change) dropForecast(at place) {
	e, _ := c.touch(at)
	e.Forecast = nil
	c.batch.Delete(at.key(predictionKind))
	c.keep(at, e)
}

// keep stores an entry, or deletes it if it has neither events nor a forecast.
func (c *change) keep(at place, e *entry) {
	if e.Read || e.Forecast != nil {
		c.batch.Put(at.key(entryKind), e)
		return
	}
	c.batch.Delete(at.key(entryKind), at.ageKey(e.Arrived))
}

// expireDocuments removes up to expiredAtOnce documents that arrived before a time, and counts them.
func (c *change) expireDocuments(before time.Time) int {
	end := appendTime([]byte(ageKind), max(0, before.UnixMicro()))
	bounds := &pebble.IterOptions{LowerBound: []byte(ageKind), UpperBound: end}
	var expired []place
	c.Each(bounds, func(key, _ []byte) bool {
		expired = append(expired, placeOfAge(key))
		return len(expired) < expiredAtOnce
	})
	for _, at := range expired {
		c.dropEvents(at)
		c.dropForecast(at)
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
