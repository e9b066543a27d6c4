package parse

import (
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/text"
)

// bounds are the phrases that say how exact a number is. The longest of those that end alike comes first.
var bounds = [][]string{
	{"no", "fewer", "than"}, {"no", "less", "than"}, {"no", "more", "than"}, {"as", "many", "as"},
	{"as", "much", "as"}, {"as", "few", "as"}, {"at", "least"}, {"at", "most"}, {"more", "than"}, {"fewer", "than"},
	{"less", "than"}, {"up", "to"}, {"upwards", "of"},
}

var numberWords = text.Set(`one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
	sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety half dozen hundred
	thousand million`)

// IsNumber reports whether the sentence has a word i, and the word is a number or the sign of a currency.
func (s *Sentence) IsNumber(i int) bool {
	if i < 0 || i >= len(s.Words) {
		return false
	}
	word := s.Words[i].Text
	isFigure := func(r rune) bool { return unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) }
	return strings.IndexFunc(word, isFigure) == 0 || numberWords[strings.ToLower(word)]
}

// WithBound returns a phrase that starts at a number, or inside its bound, with all of that bound.
// The parser often takes the "at" of "at least 12 people" for a preposition, which a phrase would drop.
func (s *Sentence) WithBound(phrase Span) Span {
	const longestBound = 3
	same := func(w Word, word string) bool { return strings.EqualFold(w.Text, word) }
	for number := phrase.Start; number < min(phrase.End, phrase.Start+longestBound); number++ {
		if !s.IsNumber(number) {
			continue
		}
		for _, bound := range bounds {
			start := number - len(bound)
			if 0 <= start && start < phrase.Start && slices.EqualFunc(s.Words[start:number], bound, same) {
				return Span{start, phrase.End}
			}
		}
		inRange := number+1 < phrase.End && same(s.Words[number+1], "and") && s.IsNumber(number+2)
		if inRange && number == phrase.Start && number > 0 && same(s.Words[number-1], "between") {
			return Span{number - 1, phrase.End}
		}
	}
	return phrase
}
