package story

// Document is for the tests that need package board too.
var Document = document

// Dump returns all that a store holds but its place in the topic, and the order of the stories in its index.
func (s *Store) Dump() map[string]any {
	dump := map[string]any{"index": s.index.stories.Keys(), "applied": s.progress.Applied}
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
