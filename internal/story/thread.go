package story

import (
	"cmp"
	"slices"
	"time"

	"ensue/schemas"
)

const (
	// leadSentences is how much of a document the store keeps.
	leadSentences = 12
	// wovenDocuments is how many leads the stream of a story is woven from.
	wovenDocuments = 6
	// streamSentences is how many sentences the stream is cut to.
	streamSentences = 24
)

// thread sets the Story and the Thread of a document, and enrols it.
func (c *change) thread(d *schemas.Events) {
	old := c.lead(d.ID)
	if old != nil {
		d.Story = cmp.Or(d.Story, old.Story)
	}
	// A copy follows its original.
	if original := c.lead(d.DuplicateOf); original != nil {
		d.Story = cmp.Or(d.Story, original.Story)
	}
	outOfDate := old != nil && old.Supersedes(&d.Header)
	nothingToRetract := old == nil && Gone(d)
	if outOfDate || nothingToRetract {
		return
	}
	p := c.index.ranks.describe(d)
	if d.Story == "" {
		d.Story = c.index.match(d, p)
	}
	joined := max(c.lastJoined+1, c.index.now().UnixMicro())
	if old != nil && old.Story == d.Story {
		joined = old.Thread.Joined
	}
	d.Thread = newThread(d, joined, c.index.Horizon)
	r := c.enrol(d, old, p)
	if !quiet(d) {
		c.weave(d, r)
	}
}

// newThread returns the times of a document that joins a story. The document is dated by when it was published
// or when it joined, whichever is earlier. Its forecast expires at the first midnight after the horizon.
func newThread(d *schemas.Events, joined int64, horizon time.Duration) *schemas.Thread {
	when := time.UnixMicro(joined).UTC()
	if t := published(d); !t.IsZero() && t.Before(when) {
		when = t.UTC()
	}
	expires := when.Add(horizon + day).Truncate(day)
	return &schemas.Thread{Joined: joined, Time: when.Format(time.RFC3339), Expires: expires.Format(time.RFC3339)}
}

// restore enrols a document that has been threaded, unless the store has it already or has a later version.
func (c *change) restore(d *schemas.Events) {
	if d.Thread == nil {
		return
	}
	old := c.lead(d.ID)
	if old != nil && (old.Supersedes(&d.Header) || alike(old, d)) {
		return
	}
	c.enrol(d, old, c.index.ranks.describe(d))
}

// quiet reports whether a document adds nothing to its story.
func quiet(d *schemas.Events) bool { return Gone(d) || d.DuplicateOf != "" }

// alike reports whether two records are one version of a document, in one place of one story.
func alike(a, b *schemas.Events) bool {
	samePlace := a.Story == b.Story && a.Thread.Joined == b.Thread.Joined
	return samePlace && !a.Supersedes(&b.Header) && !b.Supersedes(&a.Header)
}

// enrol puts a document in its story, in place of its old version if any, and returns the story's roll.
func (c *change) enrol(d, old *schemas.Events, p *profile) *roll {
	if old != nil && alike(old, d) {
		return c.roll(d.Story)
	}
	if old != nil {
		c.withdraw(old)
	}
	r := c.roll(d.Story)
	c.PutRecord([]byte(leadPrefix+d.ID), Lead(d, leadSentences))
	for _, forgotten := range r.admit(d) {
		c.Delete([]byte(leadPrefix + forgotten.ID))
	}
	if quiet(d) {
		p = new(profile)
	} else {
		r.tell(d)
	}
	s := c.index.add(d.Story, d, p)
	s.Joined = max(s.Joined, d.Thread.Joined)
	c.lastJoined = max(c.lastJoined, d.Thread.Joined)
	c.save(s, r)
	return r
}

// withdraw takes a document out of its story, and describes the story anew by the leads that are left.
func (c *change) withdraw(old *schemas.Events) {
	s, ok := c.index.stories.Peek(old.Story)
	if !ok {
		return
	}
	r := c.roll(old.Story)
	r.strike(old)
	s.Profile = profile{}
	s.Published = 0
	c.index.put(s)
	for _, d := range c.leads(r.Members, mostMembers) {
		c.index.add(s.ID, d, c.index.ranks.describe(d))
		r.tell(d)
	}
	c.save(s, r)
}

// weave gives a document the lemmas and the stream of events that its story had told before it joined.
func (c *change) weave(d *schemas.Events, r *roll) {
	t := d.Thread
	t.Told = r.toldBefore(t.Joined)
	earlier := c.leads(r.Members[:r.position(t.Joined)], wovenDocuments-1)
	if len(earlier) == 0 {
		return
	}
	w := NewWeave(append(earlier, Lead(d, leadSentences)))
	t.Events, t.Sentences = w.Stream(streamSentences)
}

// Lead returns a valid document as far as so many sentences, with no links and no stream.
func Lead(d *schemas.Events, sentences int) *schemas.Events {
	events, _ := slices.BinarySearchFunc(d.Events, sentences, func(e schemas.Event, n int) int {
		return e.Sentence - n
	})
	lead := *d
	lead.Events = d.Events[:events]
	lead.Sentences = d.Sentences[:min(sentences, len(d.Sentences))]
	lead.Links = nil
	if t := d.Thread; t != nil {
		lead.Thread = &schemas.Thread{Joined: t.Joined, Time: t.Time, Expires: t.Expires}
	}
	return &lead
}
