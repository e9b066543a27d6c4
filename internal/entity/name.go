package entity

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The types of name that have rules of their own, as schemas.Slot spells them.
const (
	person        = "PER"
	place         = "LOC"
	organisation  = "ORG"
	miscellaneous = "MISC"
	commonNoun    = "ARG"
)

// A Name is a proper name that has been cut into words.
type Name struct {
	kind string
	// words are in lower case, and there is at least one.
	words []string
}

// NewName returns the name that one or more tokens spell. Its kind is PER, LOC, ORG or MISC.
func NewName(kind string, tokens []string) Name {
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = strings.ToLower(token)
	}
	return Name{kind: kind, words: words}
}

// Key returns a string that is equal for names with the same words, whatever their kinds.
func (n Name) Key() string { return strings.Join(n.words, " ") }

// Surname returns the Key of the last word of a person's name. Other names have no surname.
func (n Name) Surname() (key string, ok bool) {
	if n.kind != person {
		return "", false
	}
	return n.lastWord(), true
}

// Ambiguous reports whether the name is one word for a person, which several people of a text may share.
func (n Name) Ambiguous() bool { return n.kind == person && len(n.words) == 1 }

func (n Name) lastWord() string { return n.words[len(n.words)-1] }

func (n Name) initials() string {
	var initials strings.Builder
	for _, word := range n.words {
		first, _ := utf8.DecodeRuneInString(word)
		initials.WriteRune(first)
	}
	return initials.String()
}

// abbreviates reports whether the name is the initials of a longer name.
func (n Name) abbreviates(long Name) bool {
	return len(n.words) == 1 && len(long.words) > 1 && n.words[0] == long.initials()
}

// shortens reports whether the name is what a text calls the bearer of a longer name for short.
// Brandt is Ivo Brandt, and Brask is Brask Air, but Sudan is not South Sudan.
func (n Name) shortens(long Name) bool {
	if n.kind == place || !subset(n.words, long.words) {
		return false
	}
	if surname, ok := long.Surname(); ok {
		return n.lastWord() == surname
	}
	return long.kind == organisation && n.kind != person && n.words[0] == long.words[0]
}

// subset reports whether every word of part is in whole, in any order.
func subset(part, whole []string) bool {
	for _, word := range part {
		if !slices.Contains(whole, word) {
			return false
		}
	}
	return true
}
