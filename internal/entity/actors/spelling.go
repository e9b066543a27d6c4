package actors

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/entity/gazetteer"
)

// respelt maps the words that have two spellings to one of them.
var respelt = map[string]string{
	"defence": "defense", "organisation": "organization", "programme": "program", "centre": "center",
	"centres": "centers", "mohammad": "mohammed", "mohamed": "mohammed", "muhammad": "mohammed",
}

// Key returns a string that is equal for all the ways to write a name. It has no spaces, so it does not depend on
// how the name was cut into words: the key of a name is the keys of its tokens, joined.
func Key(name string) string {
	// Most calls are for one plain word, which needs no folding.
	if !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || !unicode.IsLetter(r) }) {
		word := strings.ToLower(name)
		return cmp.Or(respelt[word], word)
	}
	words := strings.Split(Slug(name), "-")
	for i, word := range words {
		words[i] = cmp.Or(respelt[word], word)
	}
	return strings.Join(words, "")
}

// Slug returns the id that a name gives.
func Slug(name string) string { return gazetteer.Slug(strings.ReplaceAll(name, ".", "")) }

// InCapitals reports whether a name has two or more capitals and no small letter.
func InCapitals(name string) bool {
	capitals := 0
	for _, r := range name {
		if unicode.IsLower(r) {
			return false
		}
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals > 1
}

// Capitalised reports whether a word has a capital, as Kalda and al-Kalda do.
func Capitalised(word string) bool { return strings.ContainsFunc(word, unicode.IsUpper) }

// Initials returns the Key of the acronym that some words would have.
func Initials(words []string) string {
	var initials []rune
	for _, word := range words {
		for part := range strings.SplitSeq(word, "-") {
			if first := []rune(part); len(first) > 0 && unicode.IsUpper(first[0]) {
				initials = append(initials, first[0])
			}
		}
	}
	return Key(string(initials))
}

// Trim returns the words of a name without its article, the titles of a person or the legal form of a firm.
// It leaves at least one word. The name's type is PER, LOC, ORG or MISC, or is empty if it is unknown.
func Trim(name, nameType string) []string {
	words := strings.Fields(name)
	if len(words) == 0 {
		return nil
	}
	for len(words) > 1 && Key(words[0]) == "the" {
		words = words[1:]
	}
	for len(words) > 1 && nameType != "PER" && legalForms[Key(words[len(words)-1])] {
		words = words[:len(words)-1]
	}
	if nameType == "PER" || nameType == "" {
		words = withoutTitles(words)
	}
	last := &words[len(words)-1]
	for _, ending := range []string{",", "'s", "’s"} {
		*last = strings.TrimSuffix(*last, ending)
	}
	return words
}

// withoutTitles returns the words that follow a person's last title. The last word is kept, since King and Pope
// are surnames too, and so is the word before a numeral or "Jr.".
func withoutTitles(words []string) []string {
	for i, word := range slices.Backward(words[:len(words)-1]) {
		if Title(word) && !Generation(words[i+1]) {
			return words[i+1:]
		}
	}
	return words
}

// Title reports whether a word is one that stands before a person's name and is no part of it.
func Title(word string) bool { return titles[Key(word)] }

// Generation reports whether a word is one that follows a surname, to tell a father from his son.
func Generation(word string) bool { return generations[Key(word)] }

// withoutInitials returns a person's name without the initials in its middle, which writers give or omit at will.
func withoutInitials(words []string) []string {
	kept := words[:1:1]
	for i, word := range words[1:] {
		if len(Key(word)) > 1 || i == len(words)-2 {
			kept = append(kept, word)
		}
	}
	return kept
}
