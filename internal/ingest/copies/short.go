package copies

import (
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// Recurs reports whether a record is a short item whose date is far from that of an earlier one with the same words.
// So few words, as in "Norland shells Kalda.", are written anew whenever such an event happens again.
func Recurs(d *schemas.Events, published, earlier string) bool {
	if !apart(published, earlier) {
		return false
	}
	words := 0
	for _, sentence := range d.Sentences {
		words += len(text.Terms(sentence.Text))
		if words >= leastWords {
			return false
		}
	}
	return true
}
