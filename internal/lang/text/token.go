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

// Words returns the text of each token.
func Words(text string, tokens []Token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = text[t.Start:t.End]
	}
	return words
}

var field = regexp.MustCompile(`\S+`)

// Fields cuts the bytes of a text from start up to end at their spaces.
func Fields(text string, start, end int) []Token {
	var tokens []Token
	for _, at := range field.FindAllStringIndex(text[start:end], -1) {
		tokens = append(tokens, Token{start + at[0], start + at[1]})
	}
	return tokens
}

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
	titles = Set(`mr mrs ms messrs dr drs prof gen col lt sgt cpl pvt capt cmdr adm maj brig gov sen rep pres
		rev fr hon supt det insp mt ft v vs e.g i.e cf`)
	abbreviations = Set(`inc corp co ltd bros jr sr st ave blvd rd dept ext univ etc approx est al
		jan feb apr aug sep sept oct nov dec calif fla ariz colo conn mich minn okla tenn wis ph.d`)
	// These are ordinary words too, unless a number follows.
	beforeNumbers = Set("no nos vol fig art p pp mar jun jul")
	// The treebank splits a word at a hyphen, except after one of these.
	prefixes = Set(`e a x anti bi co counter cross de eco ex extra inter intra macro mega micro mid mini mis multi
		neo non over pan post pre pro pseudo quasi re semi sub super trans tri ultra un under vice`)

	address = regexp.MustCompile(`^(?:(?:https?://|www\.)[^\s<>"“”]*[\pL\pN/]|[\w.+-]{1,64}@\w[\w.-]*\w)`)
	dotted  = regexp.MustCompile(`^(?:\pL\.)+\pL$`)
	phone   = regexp.MustCompile(`^(?:\d{3}-){1,2}\d{4}\b`)
	face    = regexp.MustCompile(`^[:;]-?[()DP](?:\s|$)`)
	measure = regexp.MustCompile(`^([\d.,]+)(?:[kK]|[kcm]?m|bn|k?g|lbs?|ft|mph|hrs?|[ap]m|[gGmM][bB]|p)$`)
	// fused holds the length of the first of two words that are typed as one.
	fused = map[string]int{
		"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "outta": 3, "im": 1, "ive": 1, "youre": 3, "theyre": 4, "thats": 4, "whats": 4, "theres": 5,
		"dont": 2, "cant": 2, "didnt": 3, "doesnt": 4, "isnt": 2, "arent": 3, "wasnt": 3, "havent": 4, "hasnt": 3, "couldnt": 5, "wouldnt": 5, "shouldnt": 6,
	}
	clitic = regexp.MustCompile(`(?i)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$`)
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
		case (r == ':' || r == ';') && face.MatchString(rest):
			n = len(strings.TrimSpace(face.FindString(rest)))
		case (r == '#' || r == '@') && unicode.IsLetter(first(rest[n:])):
			n += wordLength(rest[n:])
		case strings.ContainsRune(".!?", r):
			n = len(rest) - len(strings.TrimLeft(rest, ".!?"))
		case strings.ContainsRune("-=", r):
			n = len(rest) - len(strings.TrimLeft(rest, "-="))
		case strings.ContainsRune("*_`'<>$+", r):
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
			if r == '-' && n == 3 && unicode.IsDigit(last) && phone.MatchString(s) {
				return len(phone.FindString(s))
			}
			if r == '@' || r == ':' && strings.HasPrefix(s, "http") || r == '.' && (s[:n] == "www" || n < 64 && n+1 < len(s) && s[n+1] > ' ') {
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
	if rest := s[n:]; strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "...") && abbreviated(s[:n], rest[1:]) {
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
		return !unicode.IsUpper(next) || !unicode.IsLower(first(after[size:])) && (len(before) <= 2 || !unicode.IsLower(last))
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

// stemLength is the length of a word without a clitic such as "n't", or a unit.
func stemLength(word string) int {
	// "Im" and "Ive" are also names.
	if n := fused[strings.ToLower(word)]; n > 0 && (len(word) > 3 || word == strings.ToLower(word)) {
		return n
	}
	if unicode.IsDigit(first(word)) {
		if m := measure.FindStringSubmatch(word); m != nil {
			return len(m[1])
		}
	}
	if strings.ContainsAny(word, "'’") {
		if at := clitic.FindStringIndex(word); at != nil && at[0] > 0 {
			return at[0]
		}
	}
	return len(word)
}
