package story

import (
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

var (
	filler  = text.Set("the a an of and for s mr mrs ms dr")
	amounts = text.Set("one two three four five six seven eight nine ten eleven twelve")
)

// An identity is what tells one entity from another, across documents.
type identity struct {
	schemas.Slot
	// marks has the words of a proper name. For a common noun it has the names and figures that narrow it.
	marks []string
}

func identify(s schemas.Slot) identity {
	id := identity{Slot: s}
	for i, word := range strings.Fields(strings.ReplaceAll(s.Name, ".", "")) {
		first := []rune(word)[0]
		// A capital may only start the sentence.
		narrows := unicode.IsDigit(first) || amounts[strings.ToLower(word)] || unicode.IsUpper(first) && (i > 0 || !strings.HasPrefix(strings.ToLower(word), s.Word))
		for _, part := range words(word) {
			if !filler[part] && (id.named() || narrows) {
				id.marks = append(id.marks, part)
			}
		}
	}
	return id
}

func (id identity) named() bool { return id.Type != "ARG" && id.Type != "" }

// blank reports a slot that is empty, or has only a pronoun or a clause.
func (id identity) blank() bool {
	return id.named() && len(id.marks) == 0 || !id.named() && (id.Word == "" || id.Kind == "clause")
}

func (id identity) initials() (s string) {
	for _, word := range id.marks {
		s += string([]rune(word)[0])
	}
	return s
}

// keys returns words of which two identities of one entity share at least one.
func (id identity) keys() []string {
	if !id.named() {
		return []string{"the " + id.Word}
	}
	return append(slices.Clone(id.marks), id.initials())
}

func within(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(word string) bool { return !slices.Contains(whole, word) })
}

// same reports whether two slots that are not blank may have one entity.
func (id identity) same(other identity) bool {
	short, long := id, other
	if len(short.marks) > len(long.marks) {
		short, long = long, short
	}
	switch {
	case id.named() != other.named():
		return false
	case !id.named():
		return id.Word == other.Word && within(short.marks, long.marks)
	case slices.Equal(short.marks, long.marks) || len(long.marks) > 1 && strings.ToUpper(short.Name) == short.Name && slices.Equal(short.marks, []string{long.initials()}):
		return true
	}
	// Sudan is not South Sudan, but Brandt is Ivo Brandt, and Brask is Brask Air.
	return within(short.marks, long.marks) && short.Type != "LOC" &&
		(long.Type == "PER" && short.marks[len(short.marks)-1] == long.marks[len(long.marks)-1] || long.Type == "ORG" && short.Type != "PER" && short.marks[0] == long.marks[0])
}

// Fits reports whether the slot of an event agrees with the entity that a prediction put there, if any.
// It does if it is blank, has that entity, or is described by its name, as "Tessaly's police" is by Tessaly.
func Fits(predicted *schemas.Referent, s schemas.Slot) bool {
	if predicted == nil {
		return true
	}
	want, got := identify(schemas.Slot{Name: predicted.Name, Type: predicted.Type, Word: predicted.Word}), identify(s)
	if want.blank() || got.blank() || want.same(got) {
		return true
	}
	return want.named() && !got.named() && within(want.marks, words(s.Name+" "+s.Text))
}
