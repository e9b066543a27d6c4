package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Plain returns a text as its writer meant it. Ligatures and full-width letters become ordinary letters, marks that
// cannot be seen are dropped, and accents are composed.
func Plain(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case isInvisible(r):
		case 'ﬀ' <= r && r <= 'ﬆ', '０' <= r && r <= 'ｚ' && isWordRune(r):
			b.WriteString(norm.NFKC.String(string(r)))
		case isHyphen(r):
			b.WriteByte('-')
		default:
			b.WriteRune(r)
		}
	}
	return norm.NFC.String(b.String())
}

// isInvisible reports whether a rune only guides the layout, as a soft hyphen and a zero-width space do.
func isInvisible(r rune) bool { return r >= softHyphen && unicode.Is(unicode.Cf, r) }

func isHyphen(r rune) bool { return r == '-' || r == '\u2010' || r == '\u2011' }

var wordBreak = regexp.MustCompile(`-?[ \t]*[\r\n]\s*`)

// Word returns the Plain form of a token, and closes the token up if the end of a line broke it. It is never empty.
func Word(token string) string {
	word := Plain(token)
	if strings.ContainsAny(word, "\r\n") {
		word = wordBreak.ReplaceAllString(word, "")
	}
	if word == "" {
		return token
	}
	return word
}

// Phrase returns a run of tokens on one line, each as its Word.
func Phrase(text string, tokens []Token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && tokens[i-1].End < t.Start && !hyphenEndsLine(text, tokens, i-1) {
			b.WriteByte(' ')
		}
		b.WriteString(Word(text[t.Start:t.End]))
	}
	return b.String()
}

// hyphenEndsLine reports whether token i is a hyphen that stands hard after a word, at the end of a line.
func hyphenEndsLine(text string, tokens []Token, i int) bool {
	if i < 1 || i+1 >= len(tokens) || tokens[i-1].End < tokens[i].Start {
		return false
	}
	mark, size := utf8.DecodeRuneInString(text[tokens[i].Start:])
	return isHyphen(mark) && size == tokens[i].End-tokens[i].Start && breaksLineOnce(text, tokens[i], tokens[i+1])
}

// breaksLineOnce reports whether a token is on the line just below the token before it.
func breaksLineOnce(text string, before, after Token) bool {
	gap := text[before.End:after.Start]
	return max(strings.Count(gap, "\n"), strings.Count(gap, "\r")) == 1
}

// Mend returns the tokens of a sentence, with one token for each word that the end of a line broke in two.
// It leaves a true hyphen, as in "rebel-held". Known reports whether a word in lower case is English.
func Mend(text string, tokens []Token, known func(word string) bool) []Token {
	mended := make([]Token, 0, len(tokens))
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		written := text[t.Start:t.End]
		switch {
		case i+1 < len(tokens) && strings.HasSuffix(written, string(softHyphen)):
			if breaksLineOnce(text, t, tokens[i+1]) {
				i++
			}
		case hyphenEndsLine(text, tokens, i+1):
			if isOneWord(Plain(written), Plain(text[tokens[i+2].Start:tokens[i+2].End]), known) {
				i += 2
			}
		}
		mended = append(mended, Token{t.Start, tokens[i].End})
	}
	return mended
}

// isOneWord reports whether the parts on each side of a hyphen at the end of a line are one word.
func isOneWord(left, right string, known func(word string) bool) bool {
	// Many short syllables happen to be words.
	const shortestPart = 4
	inCapitals := left+right == strings.ToUpper(left+right)
	if !startsLetter(left) || !startsLetter(right) || startsUpper(right) && !inCapitals {
		return false
	}
	isName := startsUpper(left) && !inCapitals
	left = strings.ToLower(left)
	right = strings.ToLower(right)
	switch {
	case known(left + right):
		return true
	case !known(right):
		return true
	case isName:
		// A name is seldom known, so "Kalda-based" is told from "Dun-mere" by the participle.
		participle := strings.HasSuffix(right, "ed") || participles[right]
		return !participle && (len(left) < shortestPart || !known(left))
	}
	return !known(left) && !prefixes[left]
}

// participles are the irregular participles that often follow a name and a hyphen.
var participles = Set("born bound built held made run speaking")
