package entity

import (
	"slices"
	"strings"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// noWords is the searchable form of a text that has no letters or digits.
const noWords = "  "

// Searchable returns the words of a text in lower case, with a space on each side of each word.
// A name Occurs in a passage when its searchable form is a substring of the passage's, so a caller
// that searches many passages can store this form. Stored stories depend on it.
func Searchable(passage string) string {
	return " " + strings.Join(text.Terms(passage), " ") + " "
}

// Occurs reports whether a passage has the whole words of a name, in order and in any case.
func Occurs(name, passage string) bool {
	wanted := Searchable(name)
	return wanted != noWords && strings.Contains(Searchable(passage), wanted)
}

// Distinct returns up to so many of some names whose types are unknown, in their order, with no entity twice.
// It passes over a name that Occurs in a name that it has taken, or in which such a name occurs. Of two names
// that are the Same whatever their types, such as KDU and Kalda Dockers Union, it lists the fuller.
func Distinct(names []string, most int) []string {
	var taken []string
	var entities []Identity
	for _, name := range names {
		if len(entities) == most {
			break
		}
		overlaps := func(other string) bool { return Occurs(name, other) || Occurs(other, name) }
		if slices.ContainsFunc(taken, overlaps) {
			continue
		}
		taken = append(taken, name)
		id := untyped(name)
		switch at := slices.IndexFunc(entities, id.Same); {
		case at < 0:
			entities = append(entities, id)
		case id.Fuller(entities[at]):
			entities[at] = id
		}
	}
	distinct := make([]string, len(entities))
	for i, id := range entities {
		distinct[i] = id.Name
	}
	return distinct
}

// untyped returns the identity of a proper name to which no rule for people, places or organisations applies.
func untyped(name string) Identity {
	return Identify(schemas.Slot{Name: name, Type: miscellaneous})
}
