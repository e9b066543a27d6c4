package lexicon

import (
	"strings"
	"unicode"

	"ensue/schemas"
)

var endings = [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"}, {"ing", ""}, {"ing", "e"}}

// Stems returns a lower-case word, and the lemmas that it could be a regular form of.
func Stems(word string) []string {
	stems := []string{word}
	for _, e := range endings {
		stem, ok := strings.CutSuffix(word, e[0])
		if n := len(stem); ok && n+len(e[1]) > 2 {
			if stems = append(stems, stem+e[1]); e[1] == "" && e[0] != "s" && stem[n-1] == stem[n-2] {
				stems = append(stems, stem[:n-1])
			}
		}
	}
	return stems
}

// TitleStems returns the stems of each word of a title, which the annotator does not read.
func TitleStems(d *schemas.Events) (words [][]string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(d.Title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		words = append(words, Stems(word))
	}
	return words
}
