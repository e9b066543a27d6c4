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

// placeOf returns the place of a prediction's forecast, and whether it has one.
func placeOf(p *schemas.Prediction) (place, bool) {
	if p == nil || p.Forecast == nil || p.Forecast.Joined <= 0 {
		return place{}, false
	}
	return keyOf(p.Story).at(p.Forecast.Joined), true
}

// redelivered reports whether a prediction only makes again, for the same version, a forecast that has been made.
func redelivered(p, old *schemas.Prediction) bool {
	at, hasForecast := placeOf(p)
	oldPlace, _ := placeOf(old)
	return hasForecast && at == oldPlace && sameMaking(&p.Header, &old.Header) && !p.Supersedes(&old.Header)
}

// takePrediction stores a prediction and its forecast, unless a later version of its document has a prediction.
func (c *change) takePrediction(p *schemas.Prediction) {
	key := []byte(latestKind + p.ID)
	var old latestPrediction
	if c.Get(key, &old) {
		if old.Prediction.Supersedes(&p.Header) || redelivered(p, old.Prediction) {
			return
		}
		c.batch.Delete(latestAgeKey(old.Came, p.ID))
	}
	came := c.arrival(&p.Header)
	c.batch.Put(key, latestPrediction{Came: came, Prediction: p})
	c.batch.Set(latestAgeKey(came, p.ID), nil)

	at, hasForecast := placeOf(p)
	if oldPlace, hadForecast := placeOf(old.Prediction); hadForecast && oldPlace != at {
		c.dropForecast(oldPlace)
	}
	if hasForecast {
		c.takeForecast(at, p)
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
