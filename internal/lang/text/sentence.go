package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxSentence is the most tokens in a sentence. Parsing takes cubic time, so a
// longer one is cut.
const MaxSentence = 150

var (
	// After an abbreviation, only a word that is seldom in a name starts a sentence.
	starters = Set(`The A An He She It They We I You This That These Those There His Her Its Their Our But However
		In On At As After Before When While If Although Some Many Both According Meanwhile Since Police Officials`)
	openers    = Set("The An He She It They We This These There")
	unfinished = Set(", ( a an the and or but of in on at to for from by with that said")
	speech     = Set("said says asked asks shouted told added wrote replied cried exclaimed")
)

// Sentences cuts a text into sentences.
func Sentences(text string) [][]Token {
	s := splitter{text: text, tokens: Tokens(text), cuts: map[int]bool{}}
	at := 0
	for line := range strings.Lines(text) {
		// An address cannot be wrapped, so it says nothing of the width.
		words := strings.TrimSpace(line)
		if strings.Contains(words, " ") {
			s.width = max(s.width, utf8.RuneCountInString(words))
		}
		start := at + strings.Index(line, words)
		if n := leadLength(words); n > 0 {
			s.cuts[start], s.cuts[start+n] = true, true
		} else if Credit(words) {
			s.cuts[start], s.cuts[at+len(line)] = true, true
		}
		at += len(line)
	}
	var out [][]Token
	start := 0
	for i := 1; i <= len(s.tokens); i++ {
		if i == len(s.tokens) || s.cut(i) || s.lineEnds(i) || s.stops(start, i) {
			out = append(out, Shorten(text, s.tokens[start:i:i])...)
			start = i
		}
	}
	return out
}

// Shorten cuts a sentence into parts of at most MaxSentence tokens, after a
// comma or semicolon where there is one.
func Shorten(text string, tokens []Token) [][]Token {
	var out [][]Token
	for len(tokens) > MaxSentence {
		cut := MaxSentence
		for i := MaxSentence - 1; i > MaxSentence/2; i-- {
			if c := text[tokens[i].Start]; c == ';' || c == ',' {
				cut = i + 1
				break
			}
		}
		out, tokens = append(out, tokens[:cut:cut]), tokens[cut:]
	}
	return append(out, tokens)
}

type splitter struct {
	text   string
	tokens []Token
	// width is the length of the longest line.
	width int
	// cuts holds the offsets at each end of a dateline, a label or a credit.
	cuts map[int]bool
}

func (s *splitter) cut(i int) bool {
	for at := s.tokens[i-1].End; at <= s.tokens[i].Start && len(s.cuts) > 0; at++ {
		if s.cuts[at] {
			return true
		}
	}
	return false
}

func (s *splitter) word(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.text[s.tokens[i].Start:s.tokens[i].End]
}

// gap is the space before token i.
func (s *splitter) gap(i int) string { return s.text[s.tokens[i-1].End:s.tokens[i].Start] }

// lineEnds reports whether the author ended a line before token i, as opposed
// to an editor that wraps lines.
func (s *splitter) lineEnds(i int) bool {
	const widestWrap = 132
	gap := s.gap(i)
	if n := max(strings.Count(gap, "\n"), strings.Count(gap, "\r")); n != 1 {
		return n > 1 || strings.Contains(gap, "\u2029")
	}
	if unicode.IsLower(first(s.word(i))) || unfinished[s.word(i-1)] {
		return false
	}
	// A headline may be as long as a wrapped line, but no wrapped sentence has "The" inside it.
	if openers[s.word(i)] && isWordRune(first(s.word(i-1))) && unicode.IsLower(first(s.word(i+1))) {
		return true
	}
	end := s.tokens[i-1].End
	line := s.text[strings.LastIndexAny(s.text[:end], "\r\n")+1 : end]
	return s.width > widestWrap || utf8.RuneCountInString(line)+len(s.word(i)) < s.width*4/5
}

// closes reports whether token i is a closing quote or bracket.
func (s *splitter) closes(i int) bool {
	mark := first(s.word(i))
	// A plain quote with a word hard after it opens, though it has lost its space.
	opens := mark == '"' && unicode.IsLetter(first(s.word(i+1))) && s.gap(i+1) == ""
	return i > 0 && strings.ContainsRune(`"'”’)]»`, mark) && (s.gap(i) == "" || mark == '”') && !opens
}

// stops reports whether punctuation ends the sentence before token i.
func (s *splitter) stops(start, i int) bool {
	if s.closes(i) || strings.ContainsRune(".!?,;:", first(s.word(i))) {
		return false
	}
	end := i - 1
	for end > start && i-end < 4 && s.closes(end) {
		end--
	}
	mark, lower := s.word(end), unicode.IsLower(first(s.word(i)))
	exclaims := strings.Trim(mark, ".!?") == "" && strings.ContainsAny(mark, "!?")
	switch {
	case mark == ".":
		return !s.numbersItem(start, end-1) && (!lower || unicode.IsLower(first(s.word(start))) || end == i-1 && s.plainWord(end-1))
	case lower:
		// A name such as "Yahoo!" or a quoted question may go on.
		return end == i-1 && exclaims && (len(mark) > 1 || s.plainWord(end-1))
	case exclaims:
		return end == i-1 || !s.attributes(i)
	case strings.HasSuffix(mark, ".") || mark == "…":
		next := s.word(i)
		if strings.ContainsRune(`"“`, first(next)) {
			next = s.word(i + 1)
		}
		return !titles[strings.ToLower(mark[:len(mark)-1])] && (starters[next] || end < i-1 && s.word(i-1) != ")")
	}
	return false
}

// plainWord reports whether token i is in lower case, and too long to be an abbreviation.
func (s *splitter) plainWord(i int) bool {
	return len(s.word(i)) > 5 && !strings.ContainsFunc(s.word(i), func(r rune) bool { return !unicode.IsLower(r) })
}

// numbersItem reports whether token i numbers an item of a list: the first, or the next.
func (s *splitter) numbersItem(start, i int) bool {
	n, err := strconv.Atoi(s.word(i))
	if err != nil || n > 99 {
		return false
	}
	for j := max(start, i-MaxSentence); j < i && n > 1; j++ {
		if s.word(j) == strconv.Itoa(n-1) && s.word(j+1) == "." {
			return true
		}
	}
	return i == start || s.word(i-1) == ":" || s.word(i-1) == ";" || n == 1 && s.secondItem(i+2)
}

// secondItem reports whether ", 2." comes before any other full stop.
func (s *splitter) secondItem(from int) bool {
	for j := from; j < from+40; j++ {
		if s.word(j) == "." {
			return s.word(j-1) == "2" && (s.word(j-2) == "," || s.word(j-2) == ";" || s.word(j-2) == "and")
		}
	}
	return false
}

// attributes reports whether the words from i on only name a speaker.
func (s *splitter) attributes(i int) bool {
	for j := i + 1; j < i+6; j++ {
		if speech[s.word(j)] {
			return !unicode.IsLetter(first(s.word(j + 1)))
		}
	}
	return false
}
