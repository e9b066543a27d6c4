package when

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/lang/text"
)

var (
	months = map[string]int{
		"january": 1, "february": 2, "march": 3, "april": 4, "may": 5, "june": 6, "july": 7, "august": 8,
		"september": 9, "october": 10, "november": 11, "december": 12,
	}
	shortMonths = map[string]int{
		"jan": 1, "feb": 2, "mar": 3, "apr": 4, "jun": 6, "jul": 7, "aug": 8, "sep": 9, "sept": 9, "oct": 10,
		"nov": 11, "dec": 12,
	}
	// weekdays numbers the days from Monday.
	weekdays = map[string]int{
		"monday": 1, "tuesday": 2, "wednesday": 3, "thursday": 4, "friday": 5, "saturday": 6, "sunday": 7,
	}
	units = map[string]unit{
		"day": day, "weekend": weekend, "week": week, "month": month, "year": year, "decade": decade,
	}
	// partsOfDay stand for their day, as in "that night".
	partsOfDay = text.Set("morning afternoon evening night")
	dashes     = text.Set("- – — --")
)

// A scanner finds the phrases of one sentence.
type scanner struct {
	Sentence
	// words has the text of each token in lower case.
	words []string
}

func newScanner(s Sentence) *scanner {
	words := make([]string, len(s.Tokens))
	for i := range s.Tokens {
		words[i] = strings.ToLower(s.Tokens[i].Text)
	}
	return &scanner{Sentence: s, words: words}
}

// word returns word i in lower case, or "" if there is no such word.
func (s *scanner) word(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i]
}

// is reports whether word i is one of some words.
func (s *scanner) is(i int, words ...string) bool { return slices.Contains(words, s.word(i)) }

// skip returns the place after word i if that is one of some words, and otherwise i.
func (s *scanner) skip(i int, words ...string) int {
	if s.is(i, words...) {
		return i + 1
	}
	return i
}

// tag returns the Penn Treebank's tag of word i, or "" if there is no such word.
func (s *scanner) tag(i int) string {
	if s.word(i) == "" {
		return ""
	}
	return s.Tokens[i].XPOS
}

func (s *scanner) capitalised(i int) bool {
	if s.word(i) == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(s.Tokens[i].Text)
	return unicode.IsUpper(first)
}

// inName reports whether word i is in the name of a person, a body or a place, as in "the Sunday Times".
func (s *scanner) inName(i int) bool {
	for _, name := range s.Names {
		if name.Contains(i) && name.Type != "MISC" && (name.End-name.Start > 1 || s.Tokens[i].Kind != "time") {
			return true
		}
	}
	return false
}

// counts reports whether word i is a number that counts the noun after it, as in "2000 troops".
func (s *scanner) counts(i int) bool {
	t := &s.Tokens[i]
	noun := t.Head - 1
	return t.Deprel == "nummod" && noun > i && strings.HasSuffix(s.tag(noun), "S")
}

// month returns the month that word i names, or zero.
func (s *scanner) month(i int) int {
	if s.is(i, "may", "march", "mar", "august") && !s.capitalised(i) {
		return 0
	}
	word := strings.TrimPrefix(s.word(i), "mid-")
	return max(months[word], shortMonths[strings.TrimSuffix(word, ".")])
}

// day returns the day of a month that word i may be, as "3" and "3rd" may, or zero.
func (s *scanner) day(i int) int {
	word := s.word(i)
	if s.ordinal(i) {
		word = word[:len(word)-len("th")]
	}
	if n := digits(word); len(word) <= 2 && n <= 31 {
		return n
	}
	return 0
}

// ordinal reports whether word i is like "3rd".
func (s *scanner) ordinal(i int) bool {
	word := s.word(i)
	stem := len(word) - len("th")
	return stem > 0 && digits(word[:stem]) > 0 && slices.Contains([]string{"st", "nd", "rd", "th"}, word[stem:])
}

// year returns the year that word i may be, or zero.
func (s *scanner) year(i int) int { return asYear(strings.TrimPrefix(s.word(i), "mid-")) }

func asYear(word string) int {
	const first, last = 1000, 2100
	if n := digits(word); len(word) == 4 && first <= n && n <= last {
		return n
	}
	return 0
}

// digits returns the number that a word of digits spells, or zero for any other word.
func digits(word string) int {
	if word == "" || word[0] < '0' || word[0] > '9' {
		return 0
	}
	n, err := strconv.Atoi(word)
	if err != nil {
		return 0
	}
	return n
}

// unit returns the unit that word i names, in the singular or the plural, or zero.
func (s *scanner) unit(i int) unit {
	if partsOfDay[s.word(i)] {
		return day
	}
	return units[strings.TrimSuffix(s.word(i), "s")]
}
