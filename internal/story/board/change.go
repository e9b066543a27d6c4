package board

import (
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A change is one write. It first takes in records, and then sums up each story and incident that they touched.
type change struct {
	reader
	batch     *store.Batch
	now       func() time.Time
	state     state
	stories   map[number]*touchedStory
	incidents map[string]*touchedIncident
}

func (b *Board) write(fill func(*change)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	// What a crash loses is read again from the topics, so the write need not wait for the disk.
	return store.Update(b.db, pebble.NoSync, func(batch *store.Batch) {
		c := &change{
			reader:    reader{Reader: &batch.Reader},
			batch:     batch,
			now:       b.now,
			stories:   map[number]*touchedStory{},
			incidents: map[string]*touchedIncident{},
		}
		c.state = c.reader.state()
		fill(c)
		for _, s := range c.stories {
			c.saveStory(s)
		}
		for id, in := range c.incidents {
			c.saveIncident(id, in)
		}
		batch.Put([]byte(stateKey), c.state)
	})
}

// issue returns a number that has not been used.
func (c *change) issue() number {
	c.state.Issued++
	return c.state.Issued
}

// arrival returns when a version entered the pipeline, or else the time on the wall clock.
func (c *change) arrival(h *schemas.Header) int64 {
	if h.Arrived > 0 {
		return h.Arrived
	}
	return c.now().UnixMicro()
}

// takeAll deletes the keys within some bounds, and gives each to visit with its value.
func (c *change) takeAll(bounds *pebble.IterOptions, visit func(key, value []byte)) {
	c.Each(bounds, func(key, value []byte) bool {
		c.batch.Delete(key)
		visit(key, value)
		return true
	})
}
