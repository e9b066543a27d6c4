package board

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/entity/actors"
	"ensue/internal/lang/text"
)

const (
	// longestPassage is how many bytes of a title, a sentence or a name are searched.
	longestPassage = 2000
	// longestPhrase is how many words of a name must match.
	longestPhrase = 6
)

var (
	// commonWords are in most documents, so they are neither indexed nor looked for.
	commonWords = text.Set(`a an and are as at be been by for from had has have in is it its of on or that the to was
		were with`)
	// pronouns are common too, but a user who types one means an abbreviation.
	pronouns = text.Set("us who")
)

// A word is a run of letters and digits, or an abbreviation with full stops.
type word struct {
	// text is in lower case, with no accents or full stops.
	text string
	// abbreviated says that the word is short, and was written with full stops or in capitals.
	abbreviated bool
}

func (w word) common() bool { return !w.abbreviated && (commonWords[w.text] || pronouns[w.text]) }

func clip(passage string) string { return passage[:min(len(passage), longestPassage)] }

// words cuts a passage into words. "U.S." is one word, and the "s" of a possessive is none.
func words(passage string) (found []word) {
	const longestAbbreviation = 3
	apart := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(".'’", r)
	}
	for token := range strings.FieldsFuncSeq(clip(passage), apart) {
		folded := fold(token)
		parts := text.Terms(strings.TrimSuffix(strings.TrimRight(folded, ".'"), "'s"))
		if isDotted(folded, parts) {
			found = append(found, word{text: strings.Join(parts, ""), abbreviated: true})
			continue
		}
		capitals := actors.InCapitals(strings.TrimRight(token, ".'’s"))
		for _, part := range parts {
			found = append(found, word{text: part, abbreviated: capitals && len(part) <= longestAbbreviation})
		}
	}
	return found
}

// fold returns a token in lower case, with no accents. Most tokens are in ASCII, which needs less work.
func fold(token string) string {
	if utf8.RuneCountInString(token) == len(token) {
		return strings.ToLower(token)
	}
	return text.Fold(token)
}

// isDotted reports whether a token with some parts is letters with full stops between them.
func isDotted(token string, parts []string) bool {
	notInitial := func(part string) bool { return len(part) > 1 || !unicode.IsLetter(rune(part[0])) }
	return len(parts) > 1 && strings.Contains(token, ".") && !slices.ContainsFunc(parts, notInitial)
}

// phraseTerms returns a term for each word of a phrase, with the words that follow it. So any run of the phrase's
// words is the beginning of a term, and one lookup finds a word, a part of a word or a name.
func phraseTerms(field term, phrase string) (terms []term) {
	all := words(phrase)
	for i, w := range all {
		if !w.common() || i == 0 && len(all) == 1 {
			terms = append(terms, field+joined(all[i:]))
		}
	}
	return terms
}

// joined returns the first few of some words, with a space after each.
func joined(words []word) term {
	var b strings.Builder
	for _, w := range words[:min(len(words), longestPhrase)] {
		b.WriteString(w.text)
		b.WriteByte(' ')
	}
	return term(b.String())
}

// wholeWords returns the condition that a phrase in a field has all the words of another, in order.
func (x index) wholeWords(field term, phrase string, as role) condition {
	terms := phraseTerms(field, phrase)
	if len(terms) == 0 {
		return nil
	}
	return condition{{bounds: x.starting(terms[0]), as: as}}
}

// Abbreviations returns the words of a search that match only as a whole, in lower case and without full stops.
func Abbreviations(search string) (found []string) {
	for _, w := range searchWords(search) {
		if w.abbreviated {
			found = append(found, w.text)
		}
	}
	return found
}

// searchWords returns the words of a search that are looked for, each once.
func searchWords(search string) (found []word) {
	const mostWords = 32
	for _, w := range words(search) {
		// People type these abbreviations in small letters.
		w.abbreviated = w.abbreviated || slices.Contains([]string{"us", "uk", "un", "eu", "who"}, w.text)
		if !w.common() && !slices.Contains(found, w) && len(found) < mostWords {
			found = append(found, w)
		}
	}
	return found
}
