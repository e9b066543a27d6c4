// Package text cuts English text into sentences, tokens and word pieces.
// Tokens follow the English Web Treebank, on which the annotator is trained.
package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is the bytes of a text from Start up to End.
type Token struct{ Start, End int }

// Set returns the set of the words in a list.
func Set(words string) map[string]bool {
	m := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		m[w] = true
	}
	return m
}

var (
	// A title comes before a name, and so never ends a sentence.
	titles = Set(`mr mrs ms messrs dr prof gen col lt sgt cpl pvt capt cmdr adm maj brig gov sen rep pres
		rev fr hon supt det insp mt ft v vs e.g i.e cf`)
	abbreviations = Set(`inc corp co ltd bros jr sr st ave blvd rd dept univ etc approx est al
		jan feb apr aug sep sept oct nov dec calif fla ariz colo conn mich minn okla tenn wis ph.d`)
	// These are ordinary words too, unless a number follows.
	beforeNumbers = Set("no nos vol fig art p pp mar jun jul")
	// The treebank splits a word at a hyphen, except after one of these.
	prefixes = Set(`e a x anti bi co counter cross de eco ex extra inter intra macro mega micro mid mini mis multi
		neo non over pan post pre pro pseudo quasi re semi sub super trans tri ultra un under vice`)

	address = regexp.MustCompile(`^(?:(?:https?://|www\.)[^\s<>"“”]*[\pL\pN/]|[\w.+-]{1,64}@\w[\w.-]*\w)`)
	dotted  = regexp.MustCompile(`^(?:\pL\.)+\pL$`)
	clitic  = regexp.MustCompile(`(?i)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$`)
)

func isSpace(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B'
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Mn, r) || r == '\u00AD'
}

func first(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Tokens cuts a text into tokens.
func Tokens(text string) []Token {
	var out []Token
	for at := 0; at < len(text); {
		rest := text[at:]
		r, n := utf8.DecodeRuneInString(rest)
		switch {
		case isSpace(r):
			at += n
			continue
		case isWordRune(r):
			n = wordLength(rest)
			if cut := stemLength(rest[:n]); cut < n {
				out = append(out, Token{at, at + cut})
				at, n = at+cut, n-cut
			}
		case (r == '\'' || r == '’') && at > 0 && !isSpace(rune(text[at-1])) && strings.HasPrefix(rest[n:], "s") && !isWordRune(first(rest[n+1:])):
			n++ // as in "U.S.'s"
		case strings.ContainsRune(".-!?*=_", r):
			n = len(rest) - len(strings.TrimLeft(rest, string(r)))
		}
		out = append(out, Token{at, at + n})
		at += n
	}
	return out
}

// wordLength is the length of the word, number or address that starts s.
func wordLength(s string) int {
	n := 0
	var last rune
	for n < len(s) {
		r, size := utf8.DecodeRuneInString(s[n:])
		if !isWordRune(r) {
			if r == '@' || r == ':' && strings.HasPrefix(s, "http") || r == '.' && s[:n] == "www" {
				if m := address.FindString(s); m != "" {
					return len(m)
				}
			}
			if !joins(s[:n], last, r, s[n+size:]) {
				break
			}
		}
		n, last = n+size, r
	}
	if rest := s[n:]; strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "..") && abbreviated(s[:n], rest[1:]) {
		n++
	} else if strings.HasPrefix(rest, "$") && n <= 2 && unicode.IsUpper(last) {
		n++ // as in "US$"
	}
	return n
}

// joins reports whether a mark is inside a word, given what is on each side.
func joins(before string, last, mark rune, after string) bool {
	next, size := utf8.DecodeRuneInString(after)
	if !isWordRune(next) {
		return false
	}
	switch mark {
	case '\'', '’':
		return unicode.IsLetter(next)
	case ',', ':', '/':
		return unicode.IsDigit(last) && unicode.IsDigit(next)
	case '&':
		return unicode.IsUpper(last) && unicode.IsUpper(next)
	case '-':
		return len(before) < 8 && prefixes[strings.ToLower(before)]
	case '.':
		// A capitalised word after a full stop has only lost its space.
		return !unicode.IsUpper(next) || !unicode.IsLower(first(after[size:]))
	}
	return mark == '_'
}

// abbreviated reports whether the full stop between word and after is part of word.
func abbreviated(word, after string) bool {
	if len(word) > 12 {
		return false
	}
	lower := strings.ToLower(word)
	initial := utf8.RuneCountInString(word) == 1 && unicode.IsUpper(first(word))
	return initial || titles[lower] || abbreviations[lower] || dotted.MatchString(word) ||
		beforeNumbers[lower] && unicode.IsDigit(first(strings.TrimLeft(after, " ")))
}

// stemLength is the length of a word without a clitic such as "n't".
func stemLength(word string) int {
	if strings.EqualFold(word, "cannot") {
		return 3
	}
	if strings.ContainsAny(word, "'’") {
		if at := clitic.FindStringIndex(word); at != nil && at[0] > 0 {
			return at[0]
		}
	}
	return len(word)
}
