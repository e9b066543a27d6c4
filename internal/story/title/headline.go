package title

import (
	"cmp"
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
	// ellipsis ends a title that has been cut short.
	ellipsis = "…"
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
	// A text that was saved with its headline starts with a short line that has no full stop.
	first := l.sentences[l.opener()].Text
	if len(l.document.Sentences) > 1 && len(first) <= longestClause && unstopped.MatchString(first) {
		return first, false
	}
	return shorten(capitalise(l.mainClause())), true
}

var (
	unstopped = regexp.MustCompile(`^\p{Lu}\S* .* .* .*\pL$`)
	// opening matches a phrase that only sets the scene, as far as its comma.
	opening = regexp.MustCompile(`^(?:In|On|At|After|Following|Amid|Amidst|During|Despite|For|As|Due to) [^,"“]+, `)
	// joint matches the start of a phrase that a sentence can lose and still be true.
	joint = regexp.MustCompile(`(?:, (?:\pL+ing|a|an|the|and|but|as|with|which|who|where|when|while|in|at|to)|` +
		`,? (?:after|amid|amidst|following|due to|because|despite|during|in response to|in order to|as part of)|` +
		` [-–—]+|;) `)
	// weakJoint matches the start of a phrase that is better kept.
	weakJoint = regexp.MustCompile(`, | (?:in|at|near|on|when|while|as well as|after|over|for) `)
	aftermath = regexp.MustCompile(`^, (?:killing|injuring|wounding|leaving|resulting|marking|bringing) `)
	// hedge matches the words without which a sentence would claim more than it does.
	hedge    = regexp.MustCompile(`\b(?:if|unless|claims?|alleges?|allegedly|reportedly)\b`)
	relative = regexp.MustCompile(`\b(?:who|which|that|whose)\b[^,]*$`)
)

// opener returns the index of the first sentence of the lead that is more than a date, or else 0.
func (l lead) opener() int {
	isWord := func(term string) bool { return !calendarWords[term] && !isFigure(term) && len(term) > 3 }
	isText := func(s schemas.Gist) bool { return slices.ContainsFunc(contentTerms(s.Text), isWord) }
	return max(slices.IndexFunc(l.sentences, isText), 0)
}

// mainClause returns the first sentence without the phrases that open it and that trail it.
func (l lead) mainClause() string {
	sentence := l.sentences[l.opener()].Text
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
	kept := max(verb, l.cause())
	fits := func(clause string) bool { return clause != "" && len(clause) <= longestHeadline }
	for _, joints := range []*regexp.Regexp{joint, weakJoint} {
		if clause := cutAt(joints, sentence[start:], kept-start); fits(clause) {
			return clause
		}
	}
	return sentence[start:]
}

// cutAt returns a sentence as far as one of its joints after an index. It keeps as much as a clause has room for,
// except that it always drops the aftermath. It returns all of a sentence that needs no cut or has no joint.
func cutAt(joints *regexp.Regexp, sentence string, after int) string {
	clause := ""
	for _, at := range joints.FindAllStringIndex(sentence, -1) {
		kept, lost := sentence[:at[0]], sentence[at[0]:]
		if at[0] <= after || len(kept) < shortestClause || !isClosed(kept) || endsInList(kept, lost) {
			continue
		}
		if hedge.MatchString(lost) {
			continue
		}
		if clause != "" && len(kept) > longestClause {
			return clause
		}
		clause = kept
		if aftermath.MatchString(lost) {
			return clause
		}
	}
	if clause == "" || len(sentence) <= longestClause {
		return sentence
	}
	return clause
}

// cause returns the index in the first sentence of its first event of a kind that is no mere casualty, or -1.
// "Three people are killed" is no title without it.
func (l lead) cause() int {
	opener := l.opener()
	for _, e := range l.events {
		if e.Sentence == opener && e.Kind != "" && e.Kind != "death" && e.Kind != "injury" {
			return locate(l.sentences[opener], e.Text, e.Start)
		}
	}
	return -1
}

// mainVerb returns the index in the first sentence of the first verb after start that may head it, or -1.
func (l lead) mainVerb(start int) int {
	opener := l.opener()
	s := l.sentences[opener]
	for _, e := range l.events {
		at := locate(s, e.Text, e.Start)
		if e.Sentence != opener || at < start || !isFinite(e, s.Text[:at]) {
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
	return strings.TrimRight(strings.Join(words, " "), ",;:") + ellipsis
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
	for _, p := range d.Places[:min(len(d.Places), mostNames)] {
		for _, word := range strings.Fields(p.Name) {
			lower := strings.ToLower(word)
			spellings[lower] = cmp.Or(spellings[lower], word)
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
	return slices.ContainsFunc(text.Terms(headline), func(t string) bool { return isFigure(t) || vagueNumbers[t] })
}

var vagueNumbers = text.Set("dozens hundreds many scores several thousands")
