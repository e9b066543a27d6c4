package when

import (
	"strings"

	"ensue/internal/lang/text"
)

// numeric matches a date in figures. It is vague if its day and its month could change places.
func (s *scanner) numeric(i int) (phrase, bool) {
	if word := s.word(i); word[0] < '0' || word[0] > '9' {
		return phrase{}, false
	}
	p := phrase{Span: span(i, i+1), form: written}
	parts := strings.FieldsFunc(s.word(i), func(r rune) bool { return r == '/' || r == '.' || r == '-' })
	const hyphenated = 5
	if s.is(i+1, "-") && s.is(i+3, "-") && s.word(i+4) != "" && s.Tokens[i+1].Start == s.Tokens[i].End {
		lastPart, _, _ := strings.Cut(s.word(i+4), "t")
		parts = []string{s.word(i), s.word(i + 2), lastPart}
		p.End = i + hyphenated
	}
	if len(parts) != 3 {
		return phrase{}, false
	}
	first := digits(parts[0])
	second := digits(parts[1])
	switch {
	case asYear(parts[0]) > 0:
		p.year, p.month = first, second
		p.day = digits(parts[2])
	case asYear(parts[2]) == 0:
		return phrase{}, false
	case first > 12 || first == second:
		p.day, p.month = first, second
		p.year = asYear(parts[2])
	case second > 12:
		p.month, p.day = first, second
		p.year = asYear(parts[2])
	default:
		p.form = vague
		return p, true
	}
	return p, p.month > 0 && p.day > 0 && date(p.year, p.month, p.day).Known()
}

// named matches a date that names its month or its weekday.
func (s *scanner) named(i int) (phrase, bool) {
	if weekdays[s.word(i)] == 0 {
		return s.withMonth(i)
	}
	// A weekday before a date adds nothing to it.
	after := s.skip(s.skip(i+1, "morning", "afternoon", "evening", "night"), ",", "(")
	if p, ok := s.withMonth(s.skip(after, "the")); ok && p.day > 0 {
		p.Start = i
		p.weekday = weekdays[s.word(i)]
		return p, true
	}
	p := phrase{Span: span(i, i+1), form: weekday, weekday: weekdays[s.word(i)]}
	isFeast := s.is(i-1, "black", "bloody", "good", "super", "ash", "palm", "cyber") && s.capitalised(i-1)
	isPaper := s.is(i-1, "the") && strings.HasPrefix(s.tag(i+1), "NNP") && s.Tokens[i].Head > i+1
	if s.inName(i) || isFeast || isPaper {
		return phrase{}, false
	}
	if partsOfDay[s.word(p.End)] {
		p.End++
	}
	s.addPointer(&p)
	s.addWithin(&p, week)
	return p, true
}

// monthOpeners are the words after which "May" or "April" alone is a month, and not a person.
var monthOpeners = text.Set(`in since until till during last next this that early late mid through throughout between
	before after every each following previous same`)

// withMonth matches "3 May", "3rd of May", "May 3" and "May", each with its year if that follows.
func (s *scanner) withMonth(i int) (phrase, bool) {
	p := phrase{Span: span(i, i+1), form: written, day: s.day(i)}
	at := i
	if p.day > 0 {
		at = s.skip(i+1, "of")
	}
	p.month = s.month(at)
	// In "5 of May's ministers" the number is no day.
	if p.month == 0 || at == i+2 && !s.ordinal(i) && !s.is(i-1, "on", "the") {
		return phrase{}, false
	}
	p.End = at + 1
	if next := s.skip(p.End, "the"); p.day == 0 && s.day(next) > 0 && (next == p.End || s.ordinal(next)) {
		if !s.counts(next) || s.is(i-1, "on", "the", "of") {
			p.day = s.day(next)
			p.End = next + 1
		}
	}
	s.addYear(&p)
	if p.day == 0 && p.year == 0 && !s.isMonthAlone(i) {
		return phrase{}, false
	}
	if p.year == 0 {
		s.addPointer(&p)
	}
	return p, true
}

// isMonthAlone reports whether the name of a month, with no day or year, means the month.
func (s *scanner) isMonthAlone(i int) bool {
	if strings.HasPrefix(s.word(i), "mid-") {
		return true
	}
	if s.inName(i) || s.tag(i) == "MD" || s.is(i+1, "day") {
		return false
	}
	endsName := s.tag(i-1) == "NNP" || s.tag(i-1) == "FW"
	theMarch := s.is(i-1, "the") && !strings.HasPrefix(s.tag(i+1), "NN") && s.tag(i+1) != "JJ"
	switch {
	case months[s.word(i)] == 0:
		return monthOpeners[s.word(i-1)] && s.capitalised(i)
	case s.is(i, "march", "april", "may", "june", "august"):
		return monthOpeners[s.word(i-1)] || s.Tokens[i].Kind == "time" && !endsName && !theMarch
	}
	return true
}

// addYear adds to a date the year that follows it, in figures or as in "May last year".
func (s *scanner) addYear(p *phrase) {
	at := s.skip(p.End, ",", "of")
	if s.year(at) > 0 && (!s.counts(at) || at == p.End || s.is(p.Start-1, "the")) && !s.isClock(at) {
		p.year = s.year(at)
		p.End = at + 1
		return
	}
	// A year of fewer than four figures is before the calendar's start, or too early to be told from a count.
	if digits(s.word(at)) > 0 && s.is(at+1, "bc", "bce", "b.c.", "ad", "ce") {
		p.form = vague
		p.End = at + 2
		return
	}
	s.addWithin(p, year)
}

// addWithin adds to a month the year that follows it in words, and likewise to a weekday its week.
func (s *scanner) addWithin(p *phrase, u unit) {
	if outer, ok := s.pointed(s.skip(p.End, "of")); ok && outer.form == shifted && outer.unit == u {
		p.within = &outer
		p.End = outer.End
	}
}

// addPointer adds to a month or a weekday the word before it that says which is meant, such as "last".
func (s *scanner) addPointer(p *phrase) {
	pointer, ok := pointers[s.word(p.Start-1)]
	// In "said that Monday's vote", the word "that" points at nothing.
	if !ok || s.is(p.Start-1, "that") && s.tag(p.Start-1) != "DT" {
		return
	}
	// "The last Monday of May" and "the first Monday" are not reckoned from any date.
	if s.is(p.Start-1, "last") && s.is(p.Start-2, "the") {
		p.form = vague
	}
	p.Start--
	p.base, p.count = pointer.base, pointer.count
	if s.is(p.Start-1, "the") && s.is(p.Start, "next") {
		p.base = told
	}
}

// holiday matches the feasts whose names are dates.
func (s *scanner) holiday(i int) (phrase, bool) {
	p := phrase{form: written}
	at := i + 1
	if s.is(i, "new") && s.is(i+1, "year", "years") {
		at = s.skip(i+2, "'s", "’s")
	}
	switch feast := s.word(i); {
	case !s.is(at, "day", "eve"):
		return phrase{}, false
	case feast == "christmas" && s.is(at, "eve"):
		p.month, p.day = 12, 24
	case feast == "christmas":
		p.month, p.day = 12, 25
	case feast == "boxing":
		p.month, p.day = 12, 26
	case at > i+1 && s.is(at, "eve"):
		p.month, p.day = 12, 31
	case at > i+1:
		p.month, p.day = 1, 1
	default:
		return phrase{}, false
	}
	p.Span = span(i, at+1)
	s.addYear(&p)
	return p, true
}

var (
	// yearOpeners are the words after which a number of four figures is most often a year.
	yearOpeners = text.Set(`in since until till during early late mid throughout year circa spring summer autumn
		winter`)
	// numberOpeners are the words after which a number is an amount, an hour or a label.
	numberOpeners = text.Set(`$ £ € ¥ us$ # no. at about some than nearly almost least approximately flight resolution
		route room bill number model windows`)
	// clocks are the words after which a number of four figures is an hour.
	clocks = text.Set("gmt utc bst cet cest est edt cst cdt pst pdt ist aest hrs hours local z h")
)

func (s *scanner) isClock(i int) bool {
	return clocks[s.word(i+1)] || s.is(i+1, "(") && clocks[s.word(i+2)]
}

// yearAlone matches a year that has no month.
func (s *scanner) yearAlone(i int) (phrase, bool) {
	p := phrase{Span: span(i, i+1), form: written, year: s.year(i)}
	if p.year == 0 || numberOpeners[s.word(i-1)] || s.isClock(i) || s.is(i+1, "bc", "bce", "b.c.", "%") {
		return phrase{}, false
	}
	// "C/2019" is a label.
	if s.is(i-1, "/") && digits(s.word(i-2)) == 0 {
		return phrase{}, false
	}
	const firstLikelyYear = 1700
	isTime := s.Tokens[i].Kind == "time"
	determined := s.tag(i-1) == "DT" || s.tag(i-1) == "PRP$" || s.tag(i-1) == "POS"
	inRange := links[s.word(i-1)] && s.year(i-2) > 0 || dashes[s.word(i+1)] && digits(s.word(i+2)) > 0
	switch {
	case yearOpeners[s.word(i-1)]:
		return p, isTime || !s.counts(i) || p.year%100 != 0
	case s.counts(i):
		return p, determined && p.year >= firstLikelyYear && (isTime || p.year%100 != 0)
	case isTime:
		return p, p.year >= firstLikelyYear || s.tag(i-1) == "IN" || inRange
	}
	opened := determined || inRange || s.is(i-1, "of", "from", "by", "before", "after", "between", "(")
	return p, opened && p.year >= firstLikelyYear && s.Tokens[i].Kind != "person"
}

// decade matches "1990s".
func (s *scanner) decade(i int) (phrase, bool) {
	stem, plural := strings.CutSuffix(strings.TrimPrefix(s.word(i), "mid-"), "s")
	p := phrase{Span: span(i, i+1), form: written, unit: decade, year: asYear(stem)}
	if !plural && s.is(i+1, "'s", "’s") && s.is(i-1, "the", "early", "late", "mid") {
		plural = true
		p.End++
	}
	// "The 1800s" is as often a century.
	if p.year%100 == 0 && p.year < 2000 {
		p.form = vague
	}
	return p, plural && p.year > 0 && p.year%10 == 0
}

// dayAlone matches the "13th" of "on the 13th".
func (s *scanner) dayAlone(i int) (phrase, bool) {
	if !s.ordinal(i) || !s.is(i-1, "the") || !s.is(i-2, "on", "by", "until", "from", "of", "since") {
		return phrase{}, false
	}
	next := s.tag(i + 1)
	modifies := strings.HasPrefix(next, "NN") || next == "JJ" || s.is(i+1, "of") || links[s.word(i+1)]
	return phrase{Span: span(i, i+1), form: written, day: s.day(i)}, s.day(i) > 0 && !modifies
}
