package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is the bytes of a text from Start up to End.
type Token struct{ Start, End int }

// Words returns the Word of each token.
func Words(text string, tokens []Token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = Word(text[t.Start:t.End])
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
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// A title comes before a name, and so never ends a sentence.
	titles = Set(`mr mrs ms messrs dr drs prof gen col lt sgt cpl pvt capt cmdr adm maj brig gov sen rep pres
		rev fr hon supt det insp mt ft v vs e.g i.e cf`)
	abbreviations = Set(`inc corp co ltd bros jr sr st ave blvd rd dept ext univ etc approx est al
		jan feb apr aug sep sept oct nov dec calif fla ariz colo conn mich minn okla tenn wis ph.d`)
	// beforeNumbers are abbreviations only if a number follows. Otherwise they are ordinary words.
	beforeNumbers = Set("no nos vol fig art p pp mar jun jul")
	// The treebank splits a word at a hyphen, except after one of these prefixes.
	prefixes = Set(`e a x anti bi co counter cross de eco ex extra inter intra macro mega micro mid mini mis multi
		neo non over pan post pre pro pseudo quasi re semi sub super trans tri ultra un under vice`)
	// fused maps two words that are typed as one to the length of the first word.
	fused = map[string]int{
		"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "outta": 3,
		"im": 1, "ive": 1, "youre": 3, "theyre": 4, "thats": 4, "whats": 4, "theres": 5,
		"dont": 2, "cant": 2, "didnt": 3, "doesnt": 4, "isnt": 2, "arent": 3, "wasnt": 3,
		"havent": 4, "hasnt": 3, "couldnt": 5, "wouldnt": 5, "shouldnt": 6,
	}

	address  = regexp.MustCompile(`^(?:(?:https?://|www\.)[^\s<>"“”]*[\pL\pN/]|[\w.+-]{1,64}@\w[\w.-]*\w)`)
	dotted   = regexp.MustCompile(`^(?:\pL\.)+\pL$`)
	phone    = regexp.MustCompile(`^(?:\d{3}-){1,2}\d{4}\b`)
	emoticon = regexp.MustCompile(`^[:;]-?[()DP](?:\s|$)`)
	measure  = regexp.MustCompile(`^([\d.,]+)(?:[kK]|[kcm]?m|bn|k?g|lbs?|ft|mph|hrs?|[ap]m|[gGmM][bB]|p)$`)
	clitic   = regexp.MustCompile(`(?i)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$`)
)

// Tokens cuts a text into tokens.
func Tokens(text string) []Token {
	var tokens []Token
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case isSpace(r):
			at += size
		case isWordRune(r):
			end := at + wordLength(text[at:])
			stemEnd := at + stemLength(text[at:end])
			if fused[text[at:end]] > 0 && mayBeSyllable(text[:at], text[end:]) {
				stemEnd = end
			}
			tokens = append(tokens, Token{at, stemEnd})
			if stemEnd < end {
				tokens = append(tokens, Token{stemEnd, end})
			}
			at = end
		default:
			afterSpace := at == 0 || isSpace(rune(text[at-1]))
			end := at + markLength(text[at:], afterSpace)
			tokens = append(tokens, Token{at, end})
			at = end
		}
	}
	return tokens
}

// mayBeSyllable reports whether a word such as "im" or "ive" may be a part of a word that the end of a line broke,
// given the text on each side.
func mayBeSyllable(before, after string) bool {
	return strings.HasPrefix(after, "-") || strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), "-")
}

// markLength returns the length of the token that starts s, whose first rune is punctuation or a symbol.
func markLength(s string, afterSpace bool) int {
	mark, size := utf8.DecodeRuneInString(s)
	rest := s[size:]
	apostrophe := mark == '\'' || mark == '’'
	switch {
	case apostrophe && !afterSpace && strings.HasPrefix(rest, "s") && !isWordRune(first(rest[1:])):
		return size + len("s") // as in "U.S.'s"
	case (mark == ':' || mark == ';') && emoticon.MatchString(s):
		return len(strings.TrimSpace(emoticon.FindString(s)))
	case (mark == '#' || mark == '@') && startsLetter(rest):
		return size + wordLength(rest)
	case strings.ContainsRune(".!?", mark):
		return runLength(s, ".!?")
	case strings.ContainsRune("-=", mark):
		return runLength(s, "-=")
	case strings.ContainsRune("*_`'<>$+", mark):
		return runLength(s, s[:size])
	}
	return size
}

// runLength returns the length of the run of some marks that starts s.
func runLength(s, marks string) int { return len(s) - len(strings.TrimLeft(s, marks)) }

// wordLength returns the length of the word, number or address that starts s.
func wordLength(s string) int {
	n := 0
	var last rune
	for n < len(s) {
		r, size := utf8.DecodeRuneInString(s[n:])
		if !isWordRune(r) {
			if whole := addressLength(s, n, last, r); whole > 0 {
				return whole
			}
			if !joins(s[:n], last, r, s[n+size:]) {
				break
			}
		}
		n += size
		last = r
	}
	word, rest := s[:n], s[n:]
	fullStop := strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "...")
	currency := strings.HasPrefix(rest, "$") && n <= 2 && unicode.IsUpper(last) // as in "US$"
	if currency || fullStop && abbreviated(word, rest[1:]) {
		return n + 1
	}
	return n
}

// addressLength returns the length of the phone number, web address or mail address that starts s, or zero.
// The patterns are slow, so they run only if the mark at byte n, which follows the rune last, could be part of a match.
func addressLength(s string, n int, last, mark rune) int {
	const areaCode, longestMailbox = 3, 64
	possible := false
	switch mark {
	case '-':
		if n == areaCode && unicode.IsDigit(last) {
			return len(phone.FindString(s))
		}
	case '@':
		possible = true
	case ':':
		possible = strings.HasPrefix(s, "http")
	case '.':
		goesOn := n+1 < len(s) && s[n+1] > ' '
		possible = s[:n] == "www" || n < longestMailbox && goesOn
	}
	if !possible {
		return 0
	}
	return len(address.FindString(s))
}

// joins reports whether a mark is inside a word, given the text on each side and the last rune before the mark.
func joins(before string, last, mark rune, after string) bool {
	const longestPrefix = len("counter")
	if isInvisible(mark) {
		// Only the next few bytes are read, so that a long run of such marks takes linear time.
		const longestRun = 12
		return isWordRune(first(strings.TrimLeftFunc(after[:min(len(after), longestRun)], isInvisible)))
	}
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
	case '-', '\u2010', '\u2011':
		return len(before) <= longestPrefix && prefixes[strings.ToLower(before)]
	case '.':
		if !unicode.IsUpper(next) {
			return true
		}
		// A capital after a full stop starts a sentence that has lost its space, except in "U.S" or "Ph.D".
		return !startsLower(after[size:]) && (len(before) <= 2 || !unicode.IsLower(last))
	}
	return mark == '_'
}

// abbreviated reports whether the full stop between word and after is part of word.
func abbreviated(word, after string) bool {
	const longestAbbreviation = 12
	if len(word) > longestAbbreviation {
		return false
	}
	lower := strings.ToLower(word)
	initial := utf8.RuneCountInString(word) == 1 && startsUpper(word)
	if initial || titles[lower] || abbreviations[lower] || dotted.MatchString(word) {
		return true
	}
	return beforeNumbers[lower] && startsDigit(strings.TrimLeft(after, " "))
}

// stemLength returns the length of a word without a clitic such as "n't", or a unit such as "kg".
func stemLength(word string) int {
	lower := strings.ToLower(word)
	// "Im" and "Ive" are also names.
	if n := fused[lower]; n > 0 && (len(word) > len("Ive") || word == lower) {
		return n
	}
	if startsDigit(word) {
		if match := measure.FindStringSubmatch(word); match != nil {
			number := match[1]
			return len(number)
		}
	}
	if strings.ContainsAny(word, "'’") {
		if at := clitic.FindStringIndex(word); at != nil && at[0] > 0 {
			return at[0]
		}
	}
	return len(word)
}
