package text

import (
	"strings"
	"unicode"
)

// Terms returns the runs of letters and digits in a text, in lower case. It serves searches and
// fingerprints, which need no grammar. Stored sketches and stories depend on how it cuts.
func Terms(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// OneLine returns a text with each run of white space made into one space, and with no space at its ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
