// Package entity decides when two names stand for one person, place or thing.
package entity

import (
	"slices"

	"ensue/internal/lang/text"
)

// Occurs reports whether a passage has the whole words of a name, in order and in any case.
func Occurs(name, passage string) bool {
	wanted := text.Terms(name)
	words := text.Terms(passage)
	for start := 0; len(wanted) > 0 && start+len(wanted) <= len(words); start++ {
		if slices.Equal(words[start:start+len(wanted)], wanted) {
			return true
		}
	}
	return false
}
