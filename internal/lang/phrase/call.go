package phrase

import (
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

var (
	vague = text.Set(`all another any both dozen each few group half hundred kind lot majority many million more most
		much number one other part percent rest series several some something sort thing thousand total type two three
		four five six seven eight nine ten way eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
		nineteen twenty thirty forty fifty sixty seventy eighty ninety billion`)
	determiners = text.Set("the this that these those his her its their our your every such same own new")
)

// Telling reports whether a head word says what something is.
func Telling(word string) bool {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	return len(word) > 2 && !vague[word] && !strings.ContainsFunc(word, notLetter)
}

// call returns what a prediction calls the entity in a slot: a name as it is, and a common noun with "the".
// It returns "" for what would read badly out of its sentence.
func call(s schemas.Slot) string {
	const mostWords = 7
	words := strings.Fields(s.Name)
	switch {
	case len(words) == 0 || len(words) > mostWords:
		return ""
	case s.Type == unnamed:
		return callByNoun(s, words)
	}
	return callByName(s, words)
}

// callByName returns a proper name, with "the" if the text puts that before it, as in "the Red Cross".
func callByName(s schemas.Slot, words []string) string {
	if strings.ContainsAny(s.Name, `"“”(),`) {
		return ""
	}
	if s.Type == "PER" || strings.EqualFold(words[0], "the") {
		return s.Name
	}
	if strings.HasPrefix(strings.ToLower(s.Text), "the ") && strings.Contains(s.Text, s.Name) {
		return "the " + s.Name
	}
	return s.Name
}

// callByNoun returns the head of a noun phrase with at most one word before it, as in "the car ferry".
func callByNoun(s schemas.Slot, words []string) string {
	if of := slices.Index(words, "of"); of > 0 {
		words = words[:of]
	}
	last := len(words) - 1
	head := strings.ToLower(words[last])
	// The last word is taken for the head only if it starts as the head's lemma does.
	headLast := Telling(s.Word) && Telling(head) && head[0] == s.Word[0]
	if !headLast || slices.Contains(words, "and") || slices.Contains(words, "or") {
		return ""
	}
	if last > 0 && describes(words[last-1]) {
		return definite(words[last-1] + " " + head)
	}
	return definite(head)
}

// describes reports whether the word before a noun is worth keeping with it.
func describes(word string) bool {
	return Telling(word) && word == strings.ToLower(word) && !determiners[word]
}
