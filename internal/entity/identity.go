package entity

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

var (
	// filler has the words that a name may gain or lose and still be the same name.
	filler  = text.Set("the a an of and for s mr mrs ms dr")
	amounts = text.Set("one two three four five six seven eight nine ten eleven twelve")
)

// An Identity is what tells the entity in a slot from other entities, across documents.
type Identity struct {
	schemas.Slot
	// marks has the words of a proper name. For a common noun it has the names and figures that narrow it.
	marks []string
}

// Identify returns the identity of what fills a slot.
func Identify(s schemas.Slot) Identity {
	id := Identity{Slot: s}
	// Full stops are dropped, so that U.S. is the one word US.
	for i, word := range strings.Fields(strings.ReplaceAll(s.Name, ".", "")) {
		if !id.Named() && !narrows(word, i == 0, s.Word) {
			continue
		}
		for _, part := range text.Terms(word) {
			if !filler[part] {
				id.marks = append(id.marks, part)
			}
		}
	}
	return id
}

// narrows reports whether a word of a phrase is a name or a figure, which narrows the phrase's head noun.
func narrows(word string, startsPhrase bool, head string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	lower := strings.ToLower(word)
	if unicode.IsDigit(first) || amounts[lower] {
		return true
	}
	// The head noun has a capital when it starts a sentence, and is no name for that.
	isHead := startsPhrase && strings.HasPrefix(lower, head)
	return unicode.IsUpper(first) && !isHead
}

// Named reports whether the slot has a proper name, and not a common noun.
func (id Identity) Named() bool { return id.Type != commonNoun && id.Type != "" }

// Blank reports whether the slot is empty, or has only a pronoun or a clause.
func (id Identity) Blank() bool {
	if id.Named() {
		return len(id.marks) == 0
	}
	return id.Word == "" || id.Kind == "clause"
}

// Fuller reports whether the identity has a proper name with more words than another identity has.
func (id Identity) Fuller(other Identity) bool {
	return id.Named() && len(id.marks) > len(other.marks)
}

// Keys returns strings to index the identity by. Two identities that are the Same share at least one key.
func (id Identity) Keys() []string {
	if !id.Named() {
		return []string{"the " + id.Word}
	}
	keys := append(slices.Clone(id.marks), id.properName().initials())
	if actor := id.actor(); actor != "" {
		keys = append(keys, "id "+actor)
	}
	return keys
}

// actor returns the id of the actor that a proper name is a name of, or "". The organs of a state share its id,
// but the Senate is not the Navy, so the id of a state counts only for the names of the country itself.
func (id Identity) actor() string {
	if !id.Named() || id.ID == id.Country && id.Type == organisation {
		return ""
	}
	return id.ID
}

// Same reports whether two slots may have one entity. A blank slot is the same as no other slot.
func (id Identity) Same(other Identity) bool {
	if id.Blank() || other.Blank() || id.Named() != other.Named() {
		return false
	}
	if id.actor() != "" && id.actor() == other.actor() {
		return true
	}
	if id.Country != "" && other.Country != "" && id.Country != other.Country {
		return false
	}
	short, long := id, other
	if len(short.marks) > len(long.marks) {
		short, long = long, short
	}
	if !id.Named() {
		return id.Word == other.Word && subset(short.marks, long.marks)
	}
	if slices.Equal(short.marks, long.marks) || short.properName().shortens(long.properName()) {
		return true
	}
	inCapitals := strings.ToUpper(short.Name) == short.Name
	return inCapitals && short.properName().abbreviates(long.properName())
}

func (id Identity) properName() Name { return Name{kind: id.Type, words: id.marks} }
