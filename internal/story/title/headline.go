package title

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

const (
	// longestHeadline is the most bytes of a title.
	longestHeadline = 140
	// shortestClause and longestClause are the bytes that a clause should have, if its sentence allows.
	shortestClause, longestClause = 30, 110
)

// headline returns the document's headline, or else the main clause of its first sentence.
func (l lead) headline() (headline string, clause bool) {
	headline = text.OneLine(clip(l.document.Title))
	if headline != "" {
		if !strings.ContainsFunc(headline, unicode.IsLower) {
			headline = l.recase(headline)
		}
		return shorten(headline), false
	}
	if len(l.sentences) == 0 {
		return "", true
	}
	return shorten(capitalise(l.mainClause())), true
}

var (
	// opening matches a phrase that only sets the scene, as far as its comma.
	opening = regexp.MustCompile(`^(?:In|On|At|After|Following|Amid|Amidst|During|Despite|For|As|Due to) [^,"“]+, `)
	// joint matches the start of a phrase that a sentence can lose and still be true.
	joint = regexp.MustCompile(`(?:, (?:\pL+ing|a|an|the|and|but|as|with|which|who|where|when|while|in|at|to)|` +
		`,? (?:after|amid|amidst|following|due to|because|despite|during|in response to|in order to|as part of)|` +
		` [-–—]+|;) `)
	// hedge matches the words without which a sentence would claim more than it does.
	hedge    = regexp.MustCompile(`\b(?:if|unless|claims?|alleges?|allegedly|reportedly)\b`)
	relative = regexp.MustCompile(`\b(?:who|which|that|whose)\b[^,]*$`)
)

// mainClause returns the first sentence without the phrases that open it and that trail it.
func (l lead) mainClause() string {
	s := l.sentences[0]
	sentence := s.Text
	if !strings.HasSuffix(sentence, "U.S.") {
		sentence = strings.TrimSuffix(sentence, ".")
	}
	start := 0
	if len(sentence) > longestClause {
		start = len(opening.FindString(sentence))
	}
	verb := l.mainVerb(start)
	if verb < 0 {
		return sentence
	}
	for _, at := range joint.FindAllStringIndex(sentence, -1) {
		if at[0] <= verb || at[0]-start < shortestClause {
			continue
		}
		kept, lost := sentence[start:at[0]], sentence[at[0]:]
		if isClosed(kept) && !hedge.MatchString(lost) && !endsInList(kept, lost) {
			return kept
		}
	}
	return sentence[start:]
}

// mainVerb returns the index in the first sentence of the first verb after start that may head it, or -1.
func (l lead) mainVerb(start int) int {
	s := l.sentences[0]
	for _, e := range l.events {
		at := locate(s, e.Text, e.Start)
		if e.Sentence > 0 || at < start || !isFinite(e, s.Text[:at]) {
			continue
		}
		if !relative.MatchString(s.Text[start:at]) {
			return at
		}
	}
	return -1
}

var auxiliary = regexp.MustCompile(`\b(?:is|are|was|were|be|been|has|have|had) (?:\pL+ )?$`)

// isFinite reports whether an event, which follows some text, is told by a verb that can head a sentence.
func isFinite(e schemas.Event, before string) bool {
	if e.Form == "noun" || e.Form == "adjective" || strings.HasSuffix(before, " to ") {
		return false
	}
	participle := e.Form == "passive" || strings.HasSuffix(e.Text, "ing")
	return !participle || auxiliary.MatchString(before)
}

// isClosed reports whether a text closes the quotations and the brackets that it opens, and ends on a whole phrase.
func isClosed(s string) bool {
	last := s[strings.LastIndexByte(s, ' ')+1:]
	return strings.Count(s, `"`)%2 == 0 && strings.Count(s, "“") == strings.Count(s, "”") &&
		strings.Count(s, "(") == strings.Count(s, ")") && !functionWords[last] && !dangling[last]
}

// dangling words lean on the phrase that follows them.
var dangling = text.Set("day days hour hours just minutes month months shortly soon week weeks year years")

// endsInList reports whether a cut between two texts would part the items of a list.
func endsInList(kept, lost string) bool {
	const longestItem = 25
	goesOn := strings.HasPrefix(lost, ", and ") || strings.HasPrefix(lost, ", the ")
	return goesOn && strings.Contains(kept[max(len(kept)-longestItem, 0):], ",")
}

// shorten cuts a text that is too long for a title at the end of a word.
func shorten(s string) string {
	if len(s) <= longestHeadline {
		return s
	}
	words := strings.Fields(strings.ToValidUTF8(s[:longestClause], ""))
	words = words[:max(len(words)-1, min(len(words), 1))]
	for len(words) > 1 && functionWords[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	return strings.TrimRight(strings.Join(words, " "), ",;:") + "…"
}

func capitalise(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	// A name such as "eBay" keeps its small letter.
	second, _ := utf8.DecodeRuneInString(s[size:])
	if s == "" || unicode.IsUpper(second) {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

var headlineWord = regexp.MustCompile(`[\pL\d]+(?:\.\pL)*`)

// recase writes a headline that is all in capitals with the capitals that its words have in the document's text.
func (l lead) recase(headline string) string {
	spellings := l.spellings()
	recased := headlineWord.ReplaceAllStringFunc(headline, func(word string) string {
		lower := strings.ToLower(word)
		switch spelling, ok := spellings[lower]; {
		case functionWords[lower] && lower != "may" && lower != "who":
			return lower
		case ok:
			return spelling
		case strings.Contains(word, "."):
			return word
		case isCountry(capitalise(lower)) || calendarWords[lower]:
			return capitalise(lower)
		}
		return lower
	})
	return capitalise(recased)
}

var calendarWords = text.Set(`january february march april june july august september october november december jan feb
	aug sept oct nov dec monday tuesday wednesday thursday friday saturday sunday`)

func isCountry(name string) bool {
	if places() == nil {
		return false
	}
	code, _ := places().CountryNamed(name)
	return code != "" && len(name) > len(code)
}

// spellings returns how the document's first sentences write each word, by the word in lower case.
func (l lead) spellings() map[string]string {
	const mostSentences = 12
	spellings := map[string]string{}
	d := l.document
	for _, s := range d.Sentences[:min(len(d.Sentences), mostSentences)] {
		for i, word := range headlineWord.FindAllString(clip(s.Text), -1) {
			lower := strings.ToLower(word)
			startsName := func(n schemas.ProperName) bool { return strings.HasPrefix(n.Text, word) }
			if _, known := spellings[lower]; !known && (i > 0 || slices.ContainsFunc(s.Names, startsName)) {
				spellings[lower] = word
			}
		}
	}
	return spellings
}

// toll matches the words with which a headline counts its casualties.
var toll = regexp.MustCompile(`(?i)\b(?:kill(?:s|ed|ing)?|dead|die[sd]?|deaths?|toll|injur\w+|wound\w+|hurt|missing|` +
	`casualt\w+|fatalit\w+|lives|bodies|victims?|drown\w*|cases|infections)\b`)

// hasToll reports whether a headline gives a number of casualties.
func hasToll(headline string) bool {
	if !toll.MatchString(headline) {
		return false
	}
	return slices.ContainsFunc(text.Terms(headline), func(term string) bool {
		_, length := text.Number([]string{term})
		return length > 0 || unicode.IsDigit(rune(term[0])) || vagueNumbers[term]
	})
}

var vagueNumbers = text.Set("dozens hundreds many scores several thousands")
