package story

import (
	"time"

	"ensue/internal/model/likeness"
	"ensue/internal/story/grouping"
)

// Document is for the tests that need package board too.
var Document = document

// OpenEager opens a store that goes by the wording alone, and is quick to merge and to group, whatever the model.
func OpenEager(dir string, o Options, now func() time.Time) (*Store, error) {
	index := must(grouping.NewIndex(o, func(q grouping.Question) (chances []float32) {
		for i := range q.Candidates {
			chance := q.Rows[i*grouping.Measures] / 2
			if q.Level == likeness.Situation || !q.WithDocument {
				chance *= 8
			}
			chances = append(chances, chance)
		}
		return chances
	}))
	return openWith(dir, index, now)
}

// Dump returns all that a store holds but its place in the topic.
func (s *Store) Dump() map[string]any {
	dump := map[string]any{"applied": s.progress.Applied}
	s.read(func(c *change) {
		c.Each(nil, func(key, value []byte) bool {
			dump[string(key)] = string(value)
			return true
		})
	})
	delete(dump, markKey)
	delete(dump, progressKey)
	return dump
}
