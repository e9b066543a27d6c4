package board

import "ensue/schemas"

// A heading is as much of a document's latest prediction as writing and searching need.
type heading struct {
	Header schemas.Header
	// Arrived is when the version arrived, in microseconds since 1970. The prediction expires by it.
	Arrived   int64
	Number    number
	Scenarios []schemas.Scenario
}

// latest returns the heading of the prediction for the latest version of a document, or nil.
func (r reader) latest(id string) *heading {
	h := new(heading)
	if !r.Get([]byte(latestKind+id), h) {
		return nil
	}
	return h
}

// isFor reports whether there is a prediction, and it was made from the text with a hash.
func (h *heading) isFor(hash string) bool { return h != nil && h.Header.Hash == hash }

// Prediction returns the prediction for the latest version of a document. It returns nil if there is none,
// or if the other lane has corrected or retracted that version.
func (b *Board) Prediction(id string) (*schemas.Prediction, error) {
	return read(b, func(r reader) *schemas.Prediction {
		h := r.latest(id)
		if h == nil || overruled(r.Reader, &h.Header) {
			return nil
		}
		return r.prediction(h)
	})
}

func (r reader) prediction(h *heading) *schemas.Prediction {
	p := new(schemas.Prediction)
	r.Get(h.Number.key(predictionKind), p)
	return p
}

// takePrediction stores a prediction, unless a later version of its document has a prediction.
func (c *change) takePrediction(p *schemas.Prediction, arrived int64) {
	if old := c.latest(p.ID); old != nil {
		if old.Header.Supersedes(&p.Header) {
			return
		}
		c.dropPrediction(old)
	}
	h := &heading{Header: p.Header, Arrived: arrived, Number: c.issue(), Scenarios: p.Scenarios}
	c.batch.Put([]byte(latestKind+p.ID), h)
	c.batch.Set(ageKey(latestAgeKind, arrived, p.ID), nil)
	c.batch.Put(h.Number.key(predictionKind), p)
	f := c.filing(p.ID)
	c.post(f, scenarioEntries(f, h))
}

func (c *change) dropPrediction(h *heading) {
	id := h.Header.ID
	c.batch.Delete([]byte(latestKind+id), ageKey(latestAgeKind, h.Arrived, id), h.Number.key(predictionKind))
	f := c.filing(id)
	c.unpost(f, scenarioEntries(f, h).terms())
}

// scenarioEntries returns what the index holds of a document's scenarios. It holds nothing until both the
// document and its prediction have come, so either may be nil.
func scenarioEntries(f *filing, h *heading) entries {
	if !f.shown() || f.Seat.Copy || !h.isFor(f.Header.Hash) {
		return nil
	}
	found := entries{}
	for _, scenario := range h.Scenarios {
		for _, t := range phraseTerms(scenarioField, scenario.Frame) {
			found.add(t, 0, 0)
		}
	}
	return found
}
