package when

import (
	"strings"

	"ensue/internal/lang/text"
)

// A pointer says which of a run of days, months or years is meant.
type pointer struct {
	base  base
	count int
}

var (
	pointers = map[string]pointer{
		"last": {now, -1}, "past": {now, -1}, "this": {now, 0}, "current": {now, 0}, "next": {now, 1},
		"coming": {now, 1}, "previous": {told, -1}, "preceding": {told, -1}, "that": {told, 0}, "same": {told, 0},
		"following": {told, 1},
	}
	// dayWords has the distance of each word from today.
	dayWords = map[string]int{"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
	seasons  = text.Set("spring summer autumn fall winter season quarter century")
)

// dayWord matches "yesterday", "tomorrow night", "overnight" and the like.
func (s *scanner) dayWord(i int) (phrase, bool) {
	if s.is(i, "overnight") {
		// In "overnight on Monday" the weekday tells the time.
		dated := weekdays[s.word(s.skip(i+1, "on", "into", "from"))] > 0 || weekdays[s.word(i-1)] > 0
		return phrase{Span: span(i, i+1), form: nearest, unit: day}, !dated
	}
	count, ok := dayWords[s.word(i)]
	// A capital inside a sentence makes the word a name, as in "Kalda Today".
	isName := s.capitalised(i) && s.tag(i) == "NNP" && s.capitalised(i-1) && s.Tokens[i].Kind != "time"
	if !ok || isName || s.inName(i) {
		return phrase{}, false
	}
	p := phrase{Span: span(i, i+1), form: shifted, base: now, unit: day, count: count}
	if s.is(i-2, "day") && s.is(i-1, "before", "after") {
		p.Start -= 2
		p.count *= 2
	}
	if partsOfDay[s.word(p.End)] {
		p.End++
	}
	return p, true
}

// pointed matches a unit after a word that points at it: "last week", "the next day", "the past three years".
func (s *scanner) pointed(i int) (phrase, bool) {
	at := s.skip(i, "the")
	hasArticle := at > i
	pointer, ok := pointers[s.word(at)]
	if !ok {
		return s.definite(i)
	}
	if s.is(at, "this", "that") && s.is(at+1, "past", "coming", "same") {
		at++
		pointer = pointers[s.word(at)]
	}
	n, length := text.Number(s.words[at+1:])
	last := at + 1 + length
	p := phrase{Span: span(i, last+1), form: shifted, base: pointer.base, unit: s.unit(last), count: pointer.count}
	plural := strings.HasSuffix(s.word(last), "s")
	switch {
	case s.is(last, "hours") && n > 0 && n%24 == 0:
		p.unit = day
		n /= 24
	case seasons[s.word(last)] && !s.is(at, "that", "this"):
		p.form = vague
		return p, true
	case p.unit == 0, s.is(at, "that") && s.tag(at) != "DT", s.tag(i-1) == "PRP$", plural && n == 0:
		return phrase{}, false
	}
	switch {
	case hasArticle && s.is(p.End, "of") && s.is(at, "last"), s.is(at, "last") && s.is(last, "day"):
		// "The last week of the war" is not reckoned from any date.
		return phrase{}, false
	case s.is(at, "following") && !hasArticle:
		// In "following eight years of war" the word is a preposition.
		return phrase{}, false
	case n > 0 || hasArticle && s.is(at, "last", "past", "coming") && p.unit != weekend:
		p.form = stretch
		p.count *= max(n, 1)
	case s.is(at, "next") && (hasArticle || p.unit == day):
		p.base = told
	case s.is(at, "this") && p.unit == weekend:
		p.form = nearest
	case s.is(at, "this") && s.is(last, "day"):
		return phrase{}, false
	}
	return p, true
}

// definite matches a unit with only "the" before it: "at the weekend", "the day before", "the end of the year".
func (s *scanner) definite(i int) (phrase, bool) {
	p := phrase{Span: span(i, i+2), form: shifted, unit: s.unit(i + 1)}
	if s.is(i, "month", "year") && s.is(i+1, "'s", "’s", "-") && s.is(i+2, "end") && s.is(i-1, "at", "by", "before") {
		return phrase{Span: span(i, i+3), form: shifted, unit: s.unit(i)}, true
	}
	if !s.is(i, "the") || p.unit == 0 || strings.HasSuffix(s.word(i+1), "s") {
		return phrase{}, false
	}
	switch {
	case s.is(p.End, "before", "after"):
		return s.reckoned(p, 1)
	case s.is(p.End, "of") || s.year(p.End) > 0:
		return phrase{}, false
	case p.unit == weekend:
		p.form = nearest
		return p, true
	}
	partOf := s.is(i-1, "of") && s.is(i-2, "end", "start", "beginning", "rest", "middle", "remainder", "half")
	during := s.is(i-1, "in") && s.is(i-2, "earlier", "later", "early", "late")
	return p, (partOf || during) && !partsOfDay[s.word(i+1)]
}

// counted matches "two days ago", "a year later" and "in three weeks".
func (s *scanner) counted(i int) (phrase, bool) {
	n, length := text.Number(s.words[i:])
	if length == 0 && s.is(i, "a") {
		n, length = 1, 1
	}
	p := phrase{Span: span(i, i+length+1), form: shifted, unit: s.unit(i + length)}
	if p.unit == 0 {
		return phrase{}, false
	}
	if p.unit == decade {
		p.unit = year
		n *= 10
	}
	// "In two years" is a date only in what is to come, and not in "the worst in two years".
	if n > 0 && s.is(i-1, "in") && s.Tense(i+length) == Future && !s.is(p.End, "of") {
		p.base = now
		p.count = n
		return p, true
	}
	p, ok := s.reckoned(p, n)
	if n == 0 || s.is(i-1, "than", "over", "least", "to", "or", "half") {
		p.form = vague
	}
	return p, ok
}

// reckoned completes a length of n units with the word after it that says from when, and in which direction.
func (s *scanner) reckoned(p phrase, n int) (phrase, bool) {
	p.base = told
	switch s.word(p.End) {
	case "ago":
		p.base = now
		p.count = -n
	case "earlier", "before", "previously", "prior":
		p.count = -n
	case "later", "after", "afterwards", "afterward":
		p.count = n
	default:
		return phrase{}, false
	}
	p.End++
	// "Two days after the vote" is reckoned from an event, and tells when its own clause happened only through that.
	if s.is(p.End-1, "before", "after", "prior") && !s.is(p.End, ",", ".", ";", ")", "and", "") {
		return phrase{}, false
	}
	return p, true
}
