package board

import (
	"strconv"

	"ensue/internal/store"
)

// formatKey is where package store keeps the format of a database.
const formatKey = "format"

// upgrade brings a board of release 1 to the present format. That release kept forecasts and their scores here,
// and had entries for forecasts whose documents had not come.
func (b *Board) upgrade() error {
	const totalsKey, forecastKind = "totals", "p/"
	found, err := store.Get(b.db, []byte(formatKey))
	if err != nil || string(found) != "1" {
		return err
	}
	return b.write(func(c *change) {
		var places []place
		c.Each(store.Within(entryKind), func(key, _ []byte) bool {
			places = append(places, storyKey(key[len(entryKind):]).at(joinedOfEntry(key)))
			return true
		})
		for _, at := range places {
			c.batch.Delete(at.key(forecastKind))
			e, _ := c.touch(at)
			if !e.Read {
				c.batch.Delete(at.key(entryKind), at.ageKey(e.Arrived))
				continue
			}
			e.setEvents(c.events(at))
			e.setScenarios(predictionFor(c.Reader, &e.Header))
			c.batch.Put(at.key(entryKind), e)
		}
		c.batch.Delete([]byte(totalsKey))
		c.batch.Set([]byte(formatKey), []byte(strconv.Itoa(format)))
	})
}
