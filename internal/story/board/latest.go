package board

import (
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A latestPrediction is the prediction for the latest version of a document.
type latestPrediction struct {
	// Came is when the board took the prediction in, in microseconds since 1970.
	Came       int64
	Prediction *schemas.Prediction
}

// Prediction returns the prediction for the latest version of a document, or nil.
func (b *Board) Prediction(id string) (*schemas.Prediction, error) {
	var latest latestPrediction
	r := store.NewReader(b.db)
	r.Get([]byte(latestKind+id), &latest)
	return latest.Prediction, r.Err()
}

// takeLatest stores a prediction, unless a later version of its document has a prediction.
func (c *change) takeLatest(p *schemas.Prediction, now time.Time) {
	key := []byte(latestKind + p.ID)
	var old latestPrediction
	if c.Get(key, &old) {
		if old.Prediction.Supersedes(&p.Header) {
			return
		}
		c.batch.Delete(latestAgeKey(old.Came, p.ID))
	}
	came := now.UnixMicro()
	c.batch.Put(key, latestPrediction{Came: came, Prediction: p})
	c.batch.Set(latestAgeKey(came, p.ID), nil)
}

// expireLatest drops up to expiredAtOnce predictions that came before a time, and counts them.
func (c *change) expireLatest(before time.Time) (dropped int) {
	bounds := &pebble.IterOptions{LowerBound: []byte(latestAgeKind), UpperBound: latestAgeKey(before.UnixMicro(), "")}
	c.Each(bounds, func(key, _ []byte) bool {
		c.batch.Delete(key, []byte(latestKind+idOfLatestAge(key)))
		dropped++
		return dropped < expiredAtOnce
	})
	return dropped
}
