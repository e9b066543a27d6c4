package story

import (
	"strconv"

	"ensue/internal/store"
	"ensue/schemas"
)

// formatKey is where package store keeps the format of a database.
const formatKey = "format"

// upgrade brings a store of release 1 to the present format. That release knew a document only by
// its lead, and kept one date for each story.
func (c *change) upgrade() {
	if string(c.Bytes([]byte(formatKey))) != "1" {
		return
	}
	c.Each(store.Within(leadPrefix), func(_, value []byte) bool {
		d := new(schemas.Events)
		c.Check(schemas.Unmarshal(value, d))
		if d.Thread != nil {
			c.Put([]byte(filingPrefix+d.ID), filingOf(d))
			c.occupy(d.Thread.Joined)
		}
		return true
	})
	c.Each(store.Within(storyPrefix), func(key, value []byte) bool {
		var s story
		var old struct {
			Published int64 `msgpack:"published"`
		}
		c.Check(store.Decode(value, &s), store.Decode(value, &old))
		if old.Published != 0 {
			s.Dates = []int64{old.Published}
		}
		c.Put(key, &s)
		return true
	})
	c.Set([]byte(formatKey), []byte(strconv.Itoa(storeFormat)))
}
