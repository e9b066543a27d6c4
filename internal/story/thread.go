package story

import (
	"cmp"
	"slices"
	"time"

	"ensue/internal/ingest/copies"
	"ensue/internal/story/incident"
	"ensue/schemas"
)

// leadSentences is how much of a document the store keeps.
const leadSentences = 12

// originals is the index of the documents that are no copies.
const originals = copies.Index(copiesPrefix)

// A fingerprint is what a document is compared by. Its parts are costly, so they are worked out once.
type fingerprint struct {
	profile *profile
	// sketch is nil if the document has no text.
	sketch copies.Sketch
	claims incident.Claims
}

func (c *change) fingerprint(d *schemas.Events) *fingerprint {
	f := &fingerprint{profile: c.index.ranks.describe(d)}
	if !Gone(d) {
		f.sketch = copies.MemberOf(d).Sketch
		f.claims = incident.Read(d)
	}
	return f
}

// thread sets the Story, the DuplicateOf and the Thread of a document, and files it unless it is a repeat.
// A version that has been superseded is given no thread.
func (c *change) thread(d *schemas.Events) {
	old := c.filing(d.ID)
	d.Story = cmp.Or(d.Story, old.Story)
	if old.known() && old.Header.Supersedes(&d.Header) {
		d.DuplicateOf = old.Header.DuplicateOf
		return
	}
	var f *fingerprint
	resent := old.sameNews(&d.Header, d.Published, d.Story)
	if resent {
		d.DuplicateOf = old.Header.DuplicateOf
		d.Thread = &schemas.Thread{Joined: old.Joined, Time: old.Time, Sequence: old.Sequence, Reports: old.Reports}
	} else {
		f = c.fingerprint(d)
		c.place(d, old, f)
	}
	t := d.Thread
	if !resent || d.Supersedes(&old.Header) {
		t.Sequence = c.progress.Applied + 1
		c.step(d, f)
	}
	t.Clock = format(c.clock().Now())
}

// place decides what a new or corrected document is a copy of, which story it is in, and where it is filed there.
func (c *change) place(d *schemas.Events, old *filing, f *fingerprint) {
	if Gone(d) {
		d.Thread = &schemas.Thread{}
		if d.Story == old.Story {
			d.Thread = &schemas.Thread{Joined: old.Joined, Time: old.Time}
		}
		return
	}
	date := toTheDay(c.index.ownDate(d))
	d.DuplicateOf = c.originalOf(d, old, f.sketch, date)
	// A copy follows its original.
	d.Story = cmp.Or(d.Story, c.filing(d.DuplicateOf).Story)
	if d.Story == "" {
		d.Story = c.index.match(d.ID, f.profile, date)
	}
	when := c.timeOf(d, old)
	d.Thread = &schemas.Thread{Joined: old.Joined, Time: format(when)}
	if old.Joined == 0 || old.Story != d.Story {
		d.Thread.Joined = c.freePlace(d.Story, when)
	}
	d.Thread.Reports = c.incidents.Decide(incident.DocumentOf(d), f.claims)
}

// originalOf returns the id of the document that a document is a copy of, or "".
// The document's own DuplicateOf is what its sender found, in the sender's order.
func (c *change) originalOf(d *schemas.Events, old *filing, sketch copies.Sketch, date time.Time) string {
	if sketch == nil {
		return d.DuplicateOf
	}
	// An original stays an original when it is corrected, since its copies are known by it.
	earlyOriginal := old.Early && old.Header.DuplicateOf == ""
	if earlyOriginal || originals.Get(&c.Reader, d.ID) != nil {
		return ""
	}
	if c.filing(d.DuplicateOf).Early {
		return d.DuplicateOf
	}
	return originals.Find(&c.Reader, sketch, format(date))
}

// quiet reports whether a document adds nothing to its story.
func quiet(d *schemas.Events) bool { return Gone(d) || d.DuplicateOf != "" }

// file takes in a document that has a thread. It is the only way in which documents change a store, and it goes
// by the record alone, so it has the same effect when the record is restored. The fingerprint may be nil.
func (c *change) file(d *schemas.Events, f *fingerprint) {
	old := c.filing(d.ID)
	next := filingOf(d)
	if old.covers(next) {
		return
	}
	resent := old.sameEffect(next)
	if resent {
		next.Early = old.Early
	}
	c.Put([]byte(filingPrefix+d.ID), next)
	if resent {
		return
	}
	c.withdraw(old)
	c.incidents.Withdraw(c.Batch, d.ID)
	if Gone(d) {
		return
	}
	if f == nil {
		f = c.fingerprint(d)
	}
	c.enrol(d, f.profile)
	c.incidents.File(c.Batch, incident.DocumentOf(d), f.claims, d.Thread.Reports)
	if next.Early {
		return
	}
	date, exact := filedDate(d)
	if f.sketch != nil && d.DuplicateOf == "" {
		originals.Add(c.Batch, d.ID, f.sketch, format(toTheDay(date, exact)))
	}
	// A document counts once towards the clock, however often its text is corrected.
	if !date.IsZero() && old.Time != next.Time {
		clock := c.clock()
		clock.Observe(date)
		c.Put([]byte(clockKey), clock)
	}
}

// enrol puts a document on the roll of its story, and adds it to the story's profile.
func (c *change) enrol(d *schemas.Events, p *profile) {
	c.occupy(d.Thread.Joined)
	r := c.roll(d.Story)
	c.PutRecord([]byte(leadPrefix+d.ID), Lead(d, leadSentences))
	for _, forgotten := range r.admit(d) {
		c.Delete([]byte(leadPrefix + forgotten.ID))
	}
	if quiet(d) {
		p = new(profile)
	}
	s := c.index.add(d.Story, p, toTheDay(filedDate(d)))
	if d.Thread.Sequence == 0 {
		s.Floor = max(s.Floor, d.Thread.Joined)
	}
	c.save(s, r)
}

// withdraw takes a document out of its story, and describes the story anew by the leads that are left.
func (c *change) withdraw(old *filing) {
	s, ok := c.index.stories.Peek(old.Story)
	if !ok || old.Joined == 0 {
		return
	}
	r := c.roll(old.Story)
	r.strike(old.Header.ID)
	c.Delete([]byte(leadPrefix + old.Header.ID))
	s.Profile = profile{}
	s.Dates = nil
	c.index.touch(s)
	for _, d := range c.leads(r.Members, mostMembers) {
		c.index.add(s.ID, c.index.ranks.describe(d), toTheDay(filedDate(d)))
	}
	c.save(s, r)
}

// Lead returns a valid document as far as so many sentences, with no links.
func Lead(d *schemas.Events, sentences int) *schemas.Events {
	events, _ := slices.BinarySearchFunc(d.Events, sentences, func(e schemas.Event, n int) int {
		return e.Sentence - n
	})
	lead := *d
	lead.Events = d.Events[:events]
	lead.Sentences = d.Sentences[:min(sentences, len(d.Sentences))]
	lead.Links = nil
	if t := d.Thread; t != nil {
		lead.Thread = &schemas.Thread{Joined: t.Joined, Time: t.Time}
	}
	return &lead
}
