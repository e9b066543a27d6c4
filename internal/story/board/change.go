package board

import (
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/schemas"
)

// A change is one write. It first takes in records, and then sums up each story that they touched.
type change struct {
	entryReader
	batch *store.Batch
	now   func() time.Time
	// listed counts the stories that are listed.
	listed  int
	touched map[storyKey]*account
}

// An account is what is kept of a story as a whole.
type account struct {
	Story     string
	Documents int
	// Joined is the time under which the story is listed, or zero if it is not listed.
	Joined int64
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
			touched:     map[storyKey]*account{},
		}
		c.Get([]byte(countKey), &c.listed)
		fill(c)
		for s, a := range c.touched {
			c.sumUp(s, a)
		}
		batch.Put([]byte(countKey), c.listed)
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
	a := c.touched[at.Story]
	if a == nil {
		a = new(account)
		c.Get(at.Story.key(accountKind), a)
		c.touched[at.Story] = a
	}
	return c.decodeEntry(at, c.Bytes(at.key(entryKind))), a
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
	e.setScenarios(predictionFor(c.Reader, &e.Header))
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

// dropEvents takes the document at a place out of its story.
func (c *change) dropEvents(at place) {
	e, a := c.touch(at)
	a.Documents--
	c.batch.Delete([]byte(idKind+e.Header.ID), at.key(eventsKind), at.key(entryKind), at.ageKey(e.Arrived))
	c.cache.Remove(at)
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
	}
	return len(expired)
}
