package abstract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// join notes whether the text gives one of two toponyms in a row as lying in the other.
func (t *toponym) join(next *toponym) {
	s := t.sentence
	if next.whole.End > next.words.End && next.whole != t.whole {
		return
	}
	start := t.whole.End
	if start > next.words.Start {
		start = t.words.End
	}
	const mostWords = 10
	var between []string
	for i := start; i < min(next.words.Start, start+mostWords); i++ {
		word := s.lower(i)
		if !bearings[word] && !gazetteer.IsDesignator(word) && !s.lemmaIn(i, ".", "-", "a", "small", "remote") {
			between = append(between, word)
		}
	}
	words := strings.Join(between, " ")
	// The container comes first in "the Afghan province of Khost" and "the Texas town of Reno".
	qualifies := s.tokens[t.words.End-1].UPOS == "ADJ" || smallPlaces[s.lower(next.words.Start-2)] ||
		s.lower(next.words.Start-2) == "city"
	if words == "of" && qualifies {
		words = "'s"
	}
	switch words {
	case ",", "(":
		t.Within = 1
		t.listed = next.continuesList()
		next.Trailing = true
		next.dateline = t.dateline
	case "and", ", and", "or":
		t.Within = 1
		t.listed = true
	case "in", ", in", "in of", ", in of", "of", ", of":
		// "A Peruvian in Geneva" puts no place in another.
		t.Within = 1
		t.listed = s.tokens[t.words.End-1].UPOS == "ADJ"
	case "near", ", near", "outside", ", outside", "near of", ", near of":
		t.Within = 1
		t.Loose = true
	case "'s", "’s", "'s of", "’s of":
		next.Within = -1
	}
	t.Loose = t.Loose || t.listed
}

// continuesList reports whether "and" or "or" follows a toponym, at once or after more names.
func (t *toponym) continuesList() bool {
	s := t.sentence
	const mostTokens = 12
	for i := t.words.End; i < min(len(s.tokens), t.words.End+mostTokens); i++ {
		word := s.lower(i)
		if word == "and" || word == "or" {
			// In "Paris, Texas, and Salem, Oregon" the items are pairs.
			return s.capitalised(i+1) && !s.opensPair(i+1) || s.lower(i+1) == "the" && s.capitalised(i+2)
		}
		if word != "," && word != "the" && !s.capitalised(i) {
			break
		}
	}
	return false
}

// opensPair reports whether a name at a word is followed by a comma and another name of a place.
func (s *sentence) opensPair(i int) bool {
	for s.capitalised(i) {
		i++
	}
	name, _ := parse.NameAt(s.names, i+1)
	return s.lower(i) == "," && name.Type == "LOC"
}

// dashes end a dateline.
var dashes = text.Set("- -- --- – — ― :")

// opensReport reports whether a toponym starts a dateline, as in "KABUL, Afghanistan (Reuters) -".
func (t *toponym) opensReport() bool {
	s := t.sentence
	// Capitals among small letters mark a dateline even if the headline runs into it.
	capitals := t.Text == strings.ToUpper(t.Text)
	afterHeadline := capitals && !s.inCapitals(t.words.Start-1) && len(t.Text) > longestInitials
	if t.words.Start > 0 && !afterHeadline {
		return false
	}
	const mostTokens = 12
	for i := t.words.End; i < min(len(s.tokens), t.words.End+mostTokens); i++ {
		token := &s.tokens[i]
		// A headline such as "Ukraine: talks fail" has a colon too, and "Paris-based" has a hyphen.
		hyphen := token.Text == "-" && token.Start == s.tokens[i-1].End && s.lower(i-1) != ")"
		if dashes[token.Text] && !hyphen {
			return token.Text != ":" || capitals
		}
		first, _ := utf8.DecodeRuneInString(token.Text)
		if unicode.IsLower(first) || i == t.words.End && token.Text != "," && token.Text != "(" {
			break
		}
	}
	return false
}
