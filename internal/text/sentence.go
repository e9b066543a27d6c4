package text

import (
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
	speech = Set("said says asked asks shouted told added wrote replied cried exclaimed")
)

// Sentences cuts a text into sentences.
func Sentences(text string) [][]Token {
	s := splitter{text: text, tokens: Tokens(text)}
	for line := range strings.Lines(text) {
		s.width = max(s.width, utf8.RuneCountInString(strings.TrimSpace(line)))
	}
	var out [][]Token
	start := 0
	for i := 1; i <= len(s.tokens); i++ {
		if i == len(s.tokens) || s.lineEnds(i) || s.stops(start, i) {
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
	if n := strings.Count(s.gap(i), "\n"); n != 1 {
		return n > 1
	}
	if unicode.IsLower(first(s.word(i))) || s.word(i-1) == "," {
		return false
	}
	end := s.tokens[i-1].End
	line := s.text[strings.LastIndexByte(s.text[:end], '\n')+1 : end]
	return s.width > widestWrap || utf8.RuneCountInString(line)+len(s.word(i)) < s.width*4/5
}

// closes reports whether token i is a closing quote or bracket.
func (s *splitter) closes(i int) bool {
	return i > 0 && strings.ContainsRune(`"'”’)]»`, first(s.word(i))) && s.gap(i) == ""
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
	switch {
	case mark == ".":
		listed := len(s.word(end-1)) <= 2 && unicode.IsDigit(first(s.word(end-1))) &&
			(end-1 == start || s.word(end-2) == ":" || s.word(end-2) == ";")
		return !listed && (!lower || unicode.IsLower(first(s.word(start))))
	case lower:
		return false
	case mark[0] == '!' || mark[0] == '?':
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

// attributes reports whether the words from i on only name a speaker.
func (s *splitter) attributes(i int) bool {
	for j := i + 1; j < i+6; j++ {
		if speech[s.word(j)] {
			return !unicode.IsLetter(first(s.word(j + 1)))
		}
	}
	return false
}
