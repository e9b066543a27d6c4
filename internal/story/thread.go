package story

import (
	"cmp"
	"time"

	"ensue/internal/ingest/copies"
	"ensue/internal/story/incident"
	"ensue/schemas"
)

// originals is the index of the documents that are no copies.
var originals = copies.NewQuickIndex(copiesPrefix)

// thread sets the Story, the Situation, the DuplicateOf and the Thread of a document, and files it unless it is
// a repeat. A version that has been superseded is given no thread.
func (c *change) thread(d *schemas.Events, f *fingerprint) {
	c.Remember()
	old := c.filing(d.ID)
	if d.Story == "" || c.resolve(d.Story) == c.resolve(old.Story) {
		d.Story = old.Story
	}
	switch {
	case old.known() && old.Header.Supersedes(&d.Header):
		d.DuplicateOf = old.Header.DuplicateOf
		d.Situation = c.situationOf(d.Story, old.Situation)
		return
	case !old.sameNews(&d.Header, d.Published, d.Story):
		c.place(d, old, f)
		c.number(d, f)
	case d.Supersedes(&old.Header):
		// The content has been sent again. Its record is new, and must not undo what has happened since.
		old.repeat(d)
		d.Situation = c.situationOf(d.Story, old.Situation)
		d.Thread.Merged = nil
		c.number(d, f)
	default:
		old.repeat(d)
	}
	d.Thread.Clock = format(c.clock().Now())
}

// number gives a document the next number of the sequence, and files it.
func (c *change) number(d *schemas.Events, f *fingerprint) {
	d.Thread.Sequence = c.progress.Applied + 1
	c.step(d, f)
}

// place decides what a new or corrected document is a copy of, which story and situation it is in, where it is
// filed in that story, and which incidents it reports.
func (c *change) place(d *schemas.Events, old *filing, f *fingerprint) {
	d.Thread = new(schemas.Thread)
	if d.Story == old.Story {
		d.Thread.Joined = old.Joined
		d.Thread.Time = old.Time
	}
	d.Story = c.resolve(d.Story)
	if Gone(d) {
		d.Situation = c.situationOf(d.Story, old.Situation)
		return
	}
	date := toTheDay(ownDate(d, c.now))
	when := c.timeOf(d, old)
	d.Thread.Time = format(when)
	d.DuplicateOf = c.originalOf(d, old, f.Sketch, date)
	if d.DuplicateOf != "" && c.hasOtherNews(d, f, date) {
		d.DuplicateOf = ""
	}
	c.group(d, f, date)
	if d.Thread.Joined == 0 {
		d.Thread.Joined = c.freePlace(d.Story, when)
	}
	d.Thread.Reports = c.incidents.Decide(incident.DocumentOf(d), f.Claims)
}

// group gives a document its situation, and its story unless it has one.
func (c *change) group(d *schemas.Events, f *fingerprint, date time.Time) {
	// A copy follows its original, and says nothing that could change a situation.
	original := c.filing(d.DuplicateOf)
	originalStory := c.resolve(original.Story)
	d.Story = cmp.Or(d.Story, originalStory)
	if originalStory != "" && d.Story == originalStory {
		d.Situation = c.situationOf(d.Story, original.Situation)
		return
	}
	at := c.index.Choose(d.ID, c.index.InStream(f.Profile, date), d.Story)
	d.Story = at.Story
	d.Situation = at.Situation
	d.Thread.Merged = at.Merged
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

// hasOtherNews reports whether a document only borrows the words of its DuplicateOf, and so is no copy.
func (c *change) hasOtherNews(d *schemas.Events, f *fingerprint, date time.Time) bool {
	if c.incidents.HasOtherNews(incident.DocumentOf(d), f.Claims) {
		return true
	}
	original := c.filing(d.DuplicateOf)
	earlier := toTheDay(filedDate(original.Published, original.Time))
	return f.Sketch != nil && copies.Recurs(d, format(date), format(earlier))
}

// file takes in a document that has a thread. It is the only way in which documents change a store, and it goes by
// the record's decisions and fingerprint alone, so it has the same effect when the record is restored.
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
	c.occupy(next.Joined)
	date, exact := filedDate(d.Published, d.Thread.Time)
	day := toTheDay(date, exact)
	if c.addsToStory(next) {
		c.enrol(next, c.index.InStream(f.Profile, day))
	}
	if next.Early {
		c.raiseFloor(next)
		return
	}
	c.incidents.File(c.Batch, incident.DocumentOf(d), f.Claims, d.Thread.Reports)
	if f.Sketch != nil && d.DuplicateOf == "" {
		originals.Add(c.Batch, d.ID, f.Sketch, format(day))
	}
	// A document counts once towards the clock, however often its text is corrected.
	if !date.IsZero() && old.Time != next.Time {
		clock := c.clock()
		clock.Observe(date)
		c.Put([]byte(clockKey), clock)
	}
}

// addsToStory reports whether a document tells its story anything, which a copy in its original's story does not.
func (c *change) addsToStory(f *filing) bool {
	return f.Header.DuplicateOf == "" || c.resolve(c.filing(f.Header.DuplicateOf).Story) != c.resolve(f.Story)
}
