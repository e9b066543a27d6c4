package board

import (
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A latestPrediction is the prediction for the latest version of a document.
type latestPrediction struct {
	// Came is when the version arrived, in microseconds since 1970.
	Came       int64
	Prediction *schemas.Prediction
}

// Prediction returns the prediction for the latest version of a document. It returns nil if there is none,
// or if the other lane has corrected or retracted that version.
func (b *Board) Prediction(id string) (*schemas.Prediction, error) {
	var latest latestPrediction
	r := store.NewReader(b.db)
	if !r.Get([]byte(latestKind+id), &latest) || overruled(r, &latest.Prediction.Header) {
		return nil, r.Err()
	}
	return latest.Prediction, r.Err()
}

// predictionFor returns the prediction for a version of a document, or nil if it has none or is a copy.
func predictionFor(r *store.Reader, h *schemas.Header) *schemas.Prediction {
	var latest latestPrediction
	if h.DuplicateOf != "" || !r.Get([]byte(latestKind+h.ID), &latest) || latest.Prediction.Hash != h.Hash {
		return nil
	}
	return latest.Prediction
}

// takePrediction stores a prediction, unless a later version of its document has a prediction.
func (c *change) takePrediction(p *schemas.Prediction) {
	key := []byte(latestKind + p.ID)
	var old latestPrediction
	if c.Get(key, &old) {
		if old.Prediction.Supersedes(&p.Header) {
			return
		}
		c.batch.Delete(latestAgeKey(old.Came, p.ID))
	}
	came := c.arrival(&p.Header)
	c.batch.Put(key, latestPrediction{Came: came, Prediction: p})
	c.batch.Set(latestAgeKey(came, p.ID), nil)

	if at, _, known := c.find(p.ID); known {
		e, _ := c.touch(at)
		e.setScenarios(predictionFor(c.Reader, &e.Header))
		c.batch.Put(at.key(entryKind), e)
	}
}

// expireLatest drops up to expiredAtOnce predictions that arrived before a time, and counts them.
func (c *change) expireLatest(before time.Time) (dropped int) {
	end := latestAgeKey(max(0, before.UnixMicro()), "")
	bounds := &pebble.IterOptions{LowerBound: []byte(latestAgeKind), UpperBound: end}
	c.Each(bounds, func(key, _ []byte) bool {
		c.batch.Delete(key, []byte(latestKind+idOfLatestAge(key)))
		dropped++
		return dropped < expiredAtOnce
	})
	return dropped
}
