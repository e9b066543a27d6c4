package board

import (
	"encoding/binary"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A latest is the last word on a document.
type latest struct {
	Came       int64
	Prediction *schemas.Prediction
}

func latestAge(came int64, id string) []byte {
	return append(binary.BigEndian.AppendUint64([]byte(latestAgeKind), uint64(came)), id...)
}

func (c *change) takeLatest(p *schemas.Prediction) {
	var old latest
	if c.get([]byte(latestKind+p.ID), &old) {
		if old.Prediction.Supersedes(&p.Header) {
			return
		}
		c.delete(latestAge(old.Came, p.ID))
	}
	now := c.now().UnixMicro()
	c.put([]byte(latestKind+p.ID), latest{now, p})
	c.check(c.batch.Set(latestAge(now, p.ID), nil, nil))
}

// expireLatest drops up to so many, and counts them.
func (c *change) expireLatest(before time.Time, most int) (n int) {
	c.check(store.Each(c.batch, &pebble.IterOptions{LowerBound: []byte(latestAgeKind), UpperBound: latestAge(before.UnixMicro(), "")}, func(key, _ []byte) (bool, error) {
		c.delete(key, append([]byte(latestKind), key[len(latestAgeKind)+8:]...))
		n++
		return n < most, nil
	}))
	return n
}

// Prediction returns that of a document's latest version, or nil.
func (b *Board) Prediction(id string) (*schemas.Prediction, error) {
	var l latest
	r := reader{from: b.db}
	r.get([]byte(latestKind+id), &l)
	return l.Prediction, r.err
}
