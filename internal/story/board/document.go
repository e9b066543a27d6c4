package board

import (
	"slices"

	"ensue/internal/story"
	"ensue/internal/story/incident"
	"ensue/schemas"
)

// mostSentences is how much of a document is kept.
const mostSentences = 200

// A filing says which version of a document the board has, and where. A retraction has a filing too,
// so that the version before it cannot come back.
type filing struct {
	Header   schemas.Header
	Sequence int64
	// Arrived is when the version arrived, in microseconds since 1970. The filing expires by it.
	Arrived int64
	// Seat is zero if the version is not shown, and then so are the fields after it.
	Seat seat
	// Story is the story that the document was put in, which may since have been absorbed.
	Story number
	Day   day
}

func (f *filing) shown() bool { return f != nil && f.Seat.Document != 0 }

// outranks reports whether the board has nothing to learn from a threaded version of the filing's document.
func (f *filing) outranks(h *schemas.Header, sequence int64) bool {
	return f.Header.Supersedes(h) || sequence > 0 && sequence <= f.Sequence && !h.Supersedes(&f.Header)
}

// content is what is kept of a document for its readers, and all that must be undone when it leaves.
type content struct {
	Events    *schemas.Events
	Terms     []term
	Incidents []string
}

// filing returns the filing of a document, or nil.
func (r reader) filing(id string) *filing {
	f := new(filing)
	if !r.Get([]byte(filingKind+id), f) {
		return nil
	}
	return f
}

// takeEvents stores, replaces or removes a document.
func (c *change) takeEvents(d *schemas.Events) {
	f := &filing{Header: d.Header, Arrived: c.arrival(&d.Header)}
	if t := d.Thread; t != nil {
		f.Sequence = t.Sequence
		if t.Batch == 0 {
			// Release 1 filed a document at its arrival.
			f.Arrived = max(t.Joined, d.Arrived)
		}
		// What a record says of its story stands even if the document has since been corrected.
		c.takeThread(d, f.Arrived)
	}
	// A version that came too late has no thread. A tombstone of release 1 may have none either way.
	if d.Thread == nil && !story.Gone(d) {
		return
	}
	if old := c.filing(d.ID); old != nil {
		if old.outranks(&d.Header, f.Sequence) {
			return
		}
		c.dropFiling(old)
	}
	if !story.Gone(d) && !overruled(c.Reader, &d.Header) {
		c.show(d, f)
	}
	c.batch.Put([]byte(filingKind+d.ID), f)
	c.batch.Set(ageKey(filingAgeKind, f.Arrived, d.ID), nil)
}

// show puts a document in its story, its incidents and the index, and notes its place in its filing.
func (c *change) show(d *schemas.Events, f *filing) {
	s := c.touchStory(c.storyNamed(d.Story))
	f.Seat = seat{Joined: d.Thread.Joined, Document: c.issue(), Copy: d.DuplicateOf != ""}
	f.Story = s.number
	f.Day = dayOf(d.Thread.Time)

	stored := content{Events: shownPart(d)}
	entries := c.describe(d, stored.Events)
	var incidents []number
	tellings := incident.Tellings(d)
	for i, t := range tellings {
		n := c.addTelling(f.Seat.Document, t)
		entries.addTelling(n, &t, d, d.Thread.Reports[i].Events)
		incidents = append(incidents, n)
		stored.Incidents = append(stored.Incidents, t.Incident)
	}
	stored.Terms = c.post(f, entries)
	c.batch.Put(f.Seat.Document.key(contentKind), stored)
	c.addMember(s, f.Seat, newMember(d, tellings, incidents), c.newBrief(d, stored.Events))
	c.post(f, scenarioEntries(f, c.latest(d.ID)))
}

// hide undoes show.
func (c *change) hide(f *filing) {
	if !f.shown() {
		return
	}
	var stored content
	c.Get(f.Seat.Document.key(contentKind), &stored)
	c.batch.Delete(f.Seat.Document.key(contentKind))
	c.unpost(f, stored.Terms)
	c.unpost(f, scenarioEntries(f, c.latest(f.Header.ID)).terms())
	for _, id := range stored.Incidents {
		c.removeTelling(f.Seat.Document, id)
	}
	c.removeMember(c.touchStory(f.Story), f.Seat)
	*f = filing{Header: f.Header, Sequence: f.Sequence, Arrived: f.Arrived}
}

// dropFiling removes all trace of a version of a document, but for its prediction.
func (c *change) dropFiling(f *filing) {
	c.hide(f)
	c.batch.Delete([]byte(filingKind+f.Header.ID), ageKey(filingAgeKind, f.Arrived, f.Header.ID))
}

// shownPart returns the lead of a document, without the parts that only models read.
func shownPart(d *schemas.Events) *schemas.Events {
	lead := story.Lead(d, mostSentences)
	lead.Places = nil
	lead.Times = nil
	lead.Sentences = slices.Clone(lead.Sentences)
	for i, s := range lead.Sentences {
		lead.Sentences[i] = schemas.Gist{Span: s.Span, Text: s.Text, Names: s.Names}
	}
	lead.Events = slices.Clone(lead.Events)
	for i := range lead.Events {
		e := &lead.Events[i]
		e.FES, e.Unit, e.Predicate, e.Roleset, e.Frame, e.Sentiment = "", "", "", "", "", ""
	}
	return lead
}
