package text

import (
	"unicode"
	"unicode/utf8"
)

const (
	softHyphen         = '\u00AD'
	paragraphSeparator = "\u2029"
)

func isSpace(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || isInvisible(r)
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Mn, r) || r == softHyphen
}

// first returns the first rune of s. An empty string gives utf8.RuneError, which is no letter, digit or space.
func first(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func startsLower(s string) bool { return unicode.IsLower(first(s)) }

func startsUpper(s string) bool { return unicode.IsUpper(first(s)) }

func startsLetter(s string) bool { return unicode.IsLetter(first(s)) }

func startsDigit(s string) bool { return unicode.IsDigit(first(s)) }
