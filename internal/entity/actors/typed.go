package actors

import (
	"iter"
	"strings"
)

// Bearers returns the actors of the table that bear a whole name, in whatever case a user has typed it. The
// likeliest is first. A country's own name is among the names.
func (t *Table) Bearers(name string) []Actor {
	m := t.whole(strings.Fields(strings.ToUpper(name)))
	if m.Actor.ID != "" {
		return []Actor{m.Actor}
	}
	return m.shared
}

// Keys yields the Key of each name in the table with its actor, so that a caller can look for a misspelt name.
func (t *Table) Keys() iter.Seq2[string, Actor] {
	return func(yield func(string, Actor) bool) {
		for _, r := range t.rows {
			if !yield(r.key, *r.actor) {
				return
			}
		}
	}
}
