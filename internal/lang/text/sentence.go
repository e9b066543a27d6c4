package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxSentence is the most tokens in a sentence. Parsing takes cubic time, so a longer sentence is cut.
const MaxSentence = 150

var (
	// starters are seldom part of a name. Only they start a sentence after an abbreviation.
	starters = Set(`The A An He She It They We I You This That These Those There His Her Its Their Our But However
		In On At As After Before When While If Although Some Many Both According Meanwhile Since Police Officials`)
	// openers never have a capital inside a sentence.
	openers = Set("The An He She It They We This These There")
	// A sentence goes on over the end of a line that stops at one of the unfinished words.
	unfinished  = Set(", ( a an the and or but of in on at to for from by with that said")
	speechVerbs = Set("said says asked asks shouted told added wrote replied cried exclaimed")
)

// Sentences cuts a text into sentences.
func Sentences(text string) [][]Token {
	s := splitter{text: text, tokens: Tokens(text), cuts: map[int]bool{}}
	s.scanLines()
	var sentences [][]Token
	start := 0
	for i := 1; i <= len(s.tokens); i++ {
		if i == len(s.tokens) || s.cutBefore(i) || s.lineEnds(i) || s.stops(start, i) {
			sentences = append(sentences, Shorten(text, s.tokens[start:i:i])...)
			start = i
		}
	}
	return sentences
}

// Shorten cuts a sentence into parts of at most MaxSentence tokens, after a comma or semicolon if it can.
func Shorten(text string, tokens []Token) [][]Token {
	var parts [][]Token
	for len(tokens) > MaxSentence {
		cut := MaxSentence
		for i := MaxSentence - 1; i > MaxSentence/2; i-- {
			if c := text[tokens[i].Start]; c == ';' || c == ',' {
				cut = i + 1
				break
			}
		}
		parts = append(parts, tokens[:cut:cut])
		tokens = tokens[cut:]
	}
	return append(parts, tokens)
}

// A splitter decides before which tokens of a text a sentence ends.
type splitter struct {
	text   string
	tokens []Token
	// width is the length of the longest line.
	width int
	// cuts holds the offsets at each end of a dateline, a label, a credit or a line of furniture.
	cuts map[int]bool
}

// scanLines sets the width and the cuts.
func (s *splitter) scanLines() {
	at := 0
	for line := range strings.Lines(s.text) {
		words := strings.TrimSpace(line)
		// An address cannot be wrapped, so it says nothing of the width.
		if strings.Contains(words, " ") {
			s.width = max(s.width, utf8.RuneCountInString(words))
		}
		start := at + strings.Index(line, words)
		if n := leadLength(words); n > 0 {
			s.cuts[start] = true
			s.cuts[start+n] = true
		} else if Credit(words) || !startsLower(words) && Furniture(words) && !strings.Contains(words, ". ") {
			s.cuts[start] = true
			s.cuts[at+len(line)] = true
		}
		at += len(line)
	}
}

// cutBefore reports whether a dateline, a label or a credit starts or ends just before token i.
func (s *splitter) cutBefore(i int) bool {
	if len(s.cuts) == 0 {
		return false
	}
	for at := s.tokens[i-1].End; at <= s.tokens[i].Start; at++ {
		if s.cuts[at] {
			return true
		}
	}
	return false
}

// word returns the text of token i, or "" if there is no such token.
func (s *splitter) word(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.text[s.tokens[i].Start:s.tokens[i].End]
}

// gap returns the space before token i.
func (s *splitter) gap(i int) string { return s.text[s.tokens[i-1].End:s.tokens[i].Start] }

// lineEnds reports whether the author ended a line before token i, as opposed to an editor that wraps lines.
func (s *splitter) lineEnds(i int) bool {
	const widestWrap = 132
	gap := s.gap(i)
	breaks := max(strings.Count(gap, "\n"), strings.Count(gap, "\r"))
	if breaks != 1 {
		return breaks > 1 || strings.Contains(gap, paragraphSeparator)
	}
	before := s.word(i - 1)
	next := s.word(i)
	if startsLower(next) || unfinished[before] || hyphenEndsLine(s.text, s.tokens, i-1) {
		return false
	}
	// A headline may be as long as a wrapped line, but no wrapped sentence has "The" inside it.
	if openers[next] && isWordRune(first(before)) && startsLower(s.word(i+1)) {
		return true
	}
	if s.width > widestWrap {
		return true
	}
	// An editor would not have wrapped a line that had room to spare for the next word.
	end := s.tokens[i-1].End
	start := strings.LastIndexAny(s.text[:end], "\r\n") + 1
	return utf8.RuneCountInString(s.text[start:end])+len(next) < s.width*4/5
}

// closes reports whether token i is a closing quote or bracket.
func (s *splitter) closes(i int) bool {
	mark := first(s.word(i))
	if i == 0 || !strings.ContainsRune(`"'”’)]»`, mark) {
		return false
	}
	// A plain quote with a word hard after it opens, though it has lost its space.
	if mark == '"' && startsLetter(s.word(i+1)) && s.gap(i+1) == "" {
		return false
	}
	return s.gap(i) == "" || mark == '”'
}

// stops reports whether punctuation ends, before token i, the sentence that began at token start.
func (s *splitter) stops(start, i int) bool {
	const mostClosers = 3
	if s.closes(i) || strings.ContainsRune(".!?,;:", first(s.word(i))) {
		return false
	}
	// The mark that ends a sentence may stand before closing quotes and brackets.
	end := i - 1
	for end > start && i-end <= mostClosers && s.closes(end) {
		end--
	}
	mark := s.word(end)
	enclosed := end < i-1
	lower := startsLower(s.word(i))
	exclaims := strings.Trim(mark, ".!?") == "" && strings.ContainsAny(mark, "!?")
	switch {
	case mark == ".":
		if s.numbersItem(start, end-1) {
			return false
		}
		// Lower case starts a sentence if the writer uses no capitals, or if the stop can end no abbreviation.
		return !lower || startsLower(s.word(start)) || !enclosed && s.plainWord(end-1)
	case lower:
		// A name such as "Yahoo!" or a quoted question may go on.
		return !enclosed && exclaims && (len(mark) > 1 || s.plainWord(end-1))
	case exclaims:
		return !enclosed || !s.attributes(i)
	case strings.HasSuffix(mark, ".") || mark == "…":
		if titles[strings.ToLower(mark[:len(mark)-1])] {
			return false
		}
		return s.startsAfresh(i) || enclosed && s.word(i-1) != ")"
	}
	return false
}

// startsAfresh reports whether token i, or the word after it if it is a quote, is one of the starters.
func (s *splitter) startsAfresh(i int) bool {
	if strings.ContainsRune(`"“`, first(s.word(i))) {
		i++
	}
	return starters[s.word(i)]
}

// plainWord reports whether token i is in lower case, and too long to be an abbreviation.
func (s *splitter) plainWord(i int) bool {
	const longestAbbreviation = 5
	word := s.word(i)
	notLower := func(r rune) bool { return !unicode.IsLower(r) }
	return len(word) > longestAbbreviation && !strings.ContainsFunc(word, notLower)
}

// numbersItem reports whether token i is the number of an item of a list, in the sentence that began at token start.
func (s *splitter) numbersItem(start, i int) bool {
	const mostItems = 99
	n, err := strconv.Atoi(s.word(i))
	if err != nil || n > mostItems {
		return false
	}
	switch {
	case i == start, s.word(i-1) == ":", s.word(i-1) == ";":
		return true
	case n == 1:
		return s.secondItem(i + 2)
	case n > 1:
		return s.hasItem(n-1, max(start, i-MaxSentence), i)
	}
	return false
}

// hasItem reports whether a number and a full stop come among the tokens from start up to end.
func (s *splitter) hasItem(number, start, end int) bool {
	digits := strconv.Itoa(number)
	for i := start; i < end; i++ {
		if s.word(i) == digits && s.word(i+1) == "." {
			return true
		}
	}
	return false
}

// secondItem reports whether ", 2." comes before any other full stop, from a token on.
func (s *splitter) secondItem(from int) bool {
	const longestItem = 40
	for i := from; i < from+longestItem; i++ {
		if s.word(i) == "." {
			separator := s.word(i - 2)
			return s.word(i-1) == "2" && (separator == "," || separator == ";" || separator == "and")
		}
	}
	return false
}

// attributes reports whether the words from token i on only name a speaker, as "Oru Penn said." does.
func (s *splitter) attributes(i int) bool {
	const longestSpeaker = 5
	for verb := i + 1; verb <= i+longestSpeaker; verb++ {
		if speechVerbs[s.word(verb)] {
			return !startsLetter(s.word(verb + 1))
		}
	}
	return false
}
