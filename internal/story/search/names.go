package search

import "ensue/abstract"

// Names returns the kinds, the places and the actors that the reader knows. The caller must not change them.
func (r *Reader) Names() (*abstract.Names, error) { return r.names() }
