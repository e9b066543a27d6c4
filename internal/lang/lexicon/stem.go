package lexicon

import (
	"strings"
	"unicode"

	"ensue/schemas"
)

// An inflection is a regular ending of a word, and the letters of the lemma that it replaced.
type inflection struct {
	ending, replaced string
	// doubles says that the last letter of the lemma may be written twice before the ending, as in "banned".
	doubles bool
}

var inflections = []inflection{
	{ending: "s"},
	{ending: "es", doubles: true},
	{ending: "ies", replaced: "y"},
	{ending: "ed", doubles: true},
	{ending: "ed", replaced: "e"},
	{ending: "ied", replaced: "y"},
	{ending: "ing", doubles: true},
	{ending: "ing", replaced: "e"},
}

// Stems returns a lower-case word, and the lemmas that it could be a regular form of.
func Stems(word string) []string {
	const shortestLemma = 3
	stems := []string{word}
	for _, in := range inflections {
		stem, ok := strings.CutSuffix(word, in.ending)
		n := len(stem)
		if !ok || n+len(in.replaced) < shortestLemma {
			continue
		}
		stems = append(stems, stem+in.replaced)
		if in.doubles && stem[n-1] == stem[n-2] {
			stems = append(stems, stem[:n-1])
		}
	}
	return stems
}

// TitleStems returns the stems of each word of a title, which the annotator does not read.
// Unlike text.Terms, it takes digits to be no part of a word.
func TitleStems(d *schemas.Events) [][]string {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	var words [][]string
	for word := range strings.FieldsFuncSeq(strings.ToLower(d.Title), notLetter) {
		words = append(words, Stems(word))
	}
	return words
}
