package board

import (
	"bytes"
	"strconv"

	"ensue/internal/store"
	"ensue/schemas"
)

// formatKey is where package store keeps the format of a database.
const formatKey = "format"

// These kinds of key held the documents and the predictions of release 1.
const oldEventsKind, oldLatestKind = "e/", "l/"

// upgrade brings a board of release 1 to the present format. The topics may have expired, so the board takes in
// its own old records. Each write deletes the records that it has taken, so an upgrade goes on after a crash.
func (b *Board) upgrade() error {
	found, err := store.Get(b.db, []byte(formatKey))
	if err != nil {
		return err
	}
	if string(found) != strconv.Itoa(format) {
		if err := b.write((*change).dropOldSums); err != nil {
			return err
		}
	}
	err = b.takeOld(oldEventsKind, func(c *change, value []byte) {
		d := new(schemas.Events)
		c.Check(store.Decode(value, d))
		c.takeEvents(d)
	})
	if err != nil {
		return err
	}
	return b.takeOld(oldLatestKind, func(c *change, value []byte) {
		var old struct {
			Came       int64
			Prediction schemas.Prediction
		}
		c.Check(store.Decode(value, &old))
		c.takePrediction(&old.Prediction, old.Came)
	})
}

// dropOldSums deletes all that release 1 had worked out from its records, and shuts that release out.
func (c *change) dropOldSums() {
	for _, kind := range []string{"a/", "c/", "i/", "m/", "n/", "p/", "r/", "s/"} {
		c.batch.DeleteRange(store.Within(kind))
	}
	c.batch.Delete([]byte("totals"), []byte("stories"), []byte("clock"))
	c.batch.Set([]byte(formatKey), []byte(strconv.Itoa(format)))
}

// takeOld gives take the value of each key of a kind, and deletes the key.
func (b *Board) takeOld(kind string, take func(c *change, value []byte)) error {
	bounds := store.Within(kind)
	for {
		var values [][]byte
		taken := *bounds
		err := store.Each(b.db, bounds, func(key, value []byte) (bool, error) {
			values = append(values, bytes.Clone(value))
			taken.UpperBound = append(bytes.Clone(key), 0)
			return len(values) < changedAtOnce, nil
		})
		if err != nil || len(values) == 0 {
			return err
		}
		err = b.write(func(c *change) {
			for _, value := range values {
				take(c, value)
			}
			c.batch.DeleteRange(&taken)
		})
		if err != nil {
			return err
		}
		bounds.LowerBound = taken.UpperBound
	}
}
