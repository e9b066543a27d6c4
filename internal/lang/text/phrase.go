package text

import (
	"unicode"
	"unicode/utf8"
)

// AsSentence gives a phrase a capital and a full stop, since the annotator reads sentences best.
func AsSentence(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	last, _ := utf8.DecodeLastRuneInString(phrase)
	if !unicode.IsPunct(last) {
		phrase += "."
	}
	return string(unicode.ToUpper(first)) + phrase[size:]
}
