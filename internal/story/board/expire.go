package board

import (
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
)

// changedAtOnce bounds the records that one write expires or upgrades, so that other writes do not wait long.
const changedAtOnce = 256

// Expire drops the documents and the predictions that arrived before a time, and the stories and incidents that
// are left with no documents. The dates of the documents play no part.
func (b *Board) Expire(before time.Time) error {
	limit := before.UnixMicro()
	for more := true; more; {
		err := b.write(func(c *change) {
			documents := c.oldest(filingAgeKind, limit)
			for _, id := range documents {
				if f := c.filing(id); f != nil {
					c.dropFiling(f)
				}
			}
			predictions := c.oldest(latestAgeKind, limit)
			for _, id := range predictions {
				if h := c.latest(id); h != nil {
					c.dropPrediction(h)
				}
			}
			more = len(documents) == changedAtOnce || len(predictions) == changedAtOnce
		})
		if err != nil {
			return err
		}
	}
	return b.write(func(c *change) {
		c.Each(store.Within(vacantKind), func(key, _ []byte) bool {
			if s := c.story(lastNumber(key)); s.arrived < limit {
				c.forgetStory(s)
			}
			return true
		})
	})
}

// oldest returns the ids of up to changedAtOnce records that arrived before a time.
func (r reader) oldest(ageKind string, before int64) (ids []string) {
	bounds := &pebble.IterOptions{LowerBound: []byte(ageKind), UpperBound: ageKey(ageKind, before, "")}
	r.Each(bounds, func(key, _ []byte) bool {
		ids = append(ids, string(key[len(ageKind)+numberBytes:]))
		return len(ids) < changedAtOnce
	})
	return ids
}

// forgetStory deletes a story that has no documents, with the ids that lead to it.
func (c *change) forgetStory(s storyRow) {
	c.batch.Delete(s.number.key(storyKind), s.number.key(vacantKind), []byte(storyIDKind+s.id))
	c.forgetVisits(s.number)
	c.takeAll(s.number.within(absorbedKind), func(key, id []byte) {
		absorbed := lastNumber(key)
		c.batch.Delete(absorbed.key(mergeKind), []byte(storyIDKind+string(id)))
		c.forgetVisits(absorbed)
	})
}
