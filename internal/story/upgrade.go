package story

import (
	"cmp"
	"slices"
	"strconv"

	"ensue/internal/store"
	"ensue/schemas"
)

const (
	// formatKey is where package store keeps the format of a database.
	formatKey = "format"
	// leadPrefix and a document's id held the first sentences of each document that a live story remembered.
	leadPrefix = "d/"
)

// upgrade brings an older store to the present format. Its stories were described in other terms, so they are
// described anew from their leads. They keep their ids, and each is at first a situation by itself.
func (c *change) upgrade() {
	if string(c.Bytes([]byte(formatKey))) == strconv.Itoa(storeFormat) {
		return
	}
	leads := c.listLeads()
	// No step can be undone, since it would bring back values of the older format.
	for _, prefix := range []string{storyPrefix, rollPrefix, stepPrefix} {
		c.DeleteRange(store.Within(prefix))
	}
	c.progress.Settled = c.progress.Applied
	for _, f := range leads {
		c.upgradeLead(f.Header.ID)
	}
	c.DeleteRange(store.Within(leadPrefix))
	c.Set([]byte(formatKey), []byte(strconv.Itoa(storeFormat)))
}

// listLeads returns the filings of the documents that have leads, in the order in which they are filed.
func (c *change) listLeads() (leads []*filing) {
	c.Each(store.Within(leadPrefix), func(_, value []byte) bool {
		d := new(schemas.Events)
		c.Check(schemas.Unmarshal(value, d))
		if d.Thread != nil {
			leads = append(leads, filingOf(d))
		}
		return true
	})
	slices.SortStableFunc(leads, func(a, b *filing) int { return cmp.Compare(a.Joined, b.Joined) })
	return leads
}

func (c *change) upgradeLead(id string) {
	d := new(schemas.Events)
	c.GetRecord([]byte(leadPrefix+id), d)
	content := c.fingerprint(d)
	if c.Err() != nil {
		return
	}
	// Release 1 knew a document only by its lead.
	f := c.filing(id)
	if !f.known() {
		f = filingOf(d)
		c.Put([]byte(filingPrefix+id), f)
		c.occupy(f.Joined)
	}
	if !Gone(d) && c.addsToStory(f) {
		c.enrol(f, c.index.InStream(content.Profile, toTheDay(filedDate(d.Published, d.Thread.Time))))
	}
	if f.Early {
		c.raiseFloor(f)
	}
}
