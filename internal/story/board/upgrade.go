package board

import (
	"strconv"

	"ensue/internal/scoreboard"
	"ensue/internal/store"
)

// formatKey is where package store keeps the format of a database.
const formatKey = "format"

// upgrade brings a board of release 1 to the present format. That release closed forecasts by
// the wall clock, and did not note the time of the stream.
func (b *Board) upgrade() error {
	found, err := store.Get(b.db, []byte(formatKey))
	if err != nil || string(found) != "1" {
		return err
	}
	return b.write(func(c *change) {
		c.totals.Reopen(func(yield func(*scoreboard.Result) bool) {
			c.Each(store.Within(entryKind), func(_, value []byte) bool {
				var e entry
				c.Check(store.Decode(value, &e))
				if e.Read {
					c.clock.observeArrival(e.Joined)
				}
				return e.Result == nil || yield(e.Result)
			})
		})
		c.batch.Set([]byte(formatKey), []byte(strconv.Itoa(format)))
	})
}
