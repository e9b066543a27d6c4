package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// A happening is an event that is still being filled in, with the words that tell of it.
type happening struct {
	*schemas.Event
	sentence *sentence
	// word is the event's last predicate.
	word int
	// subject, object and modifier are the head words of the phrases that fill the event's slots, or -1.
	subject, object, modifier int
	// scene is the word that the coder took to name where the event happened, or -1.
	scene int
}

// respell spells an event's FES from its parts, as it must be whenever a slot changes.
func (h happening) respell() {
	pattern := h.Pattern()
	pattern.Predicate = h.Unit
	h.FES = pattern.String()
}

// headOf returns the head word of an argument, or -1 if there is no argument.
func headOf(a *parse.Argument) int {
	if a == nil {
		return -1
	}
	return a.Head
}
