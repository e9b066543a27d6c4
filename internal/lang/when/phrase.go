package when

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// A form is a way of telling a time.
type form int

const (
	// A written date has some of a year, a month and a day: "3 May", "2020".
	written form = iota + 1
	// A weekday is named: "Monday".
	weekday
	// A shifted unit lies some whole units from its base: "yesterday", "next month", "two years later".
	shifted
	// A stretch runs some units from its base: "the past three days".
	stretch
	// The nearest weekend or night is before or after its base, as the tense has it: "at the weekend", "overnight".
	nearest
	// A vague time has no days: "years ago", "last summer".
	vague
)

// A base is what a phrase is reckoned from.
type base int

const (
	// either is the document's date in news, and the last date told in a narrative.
	either base = iota
	// now is the document's date.
	now
	// told is the last date that the text has told.
	told
)

// A phrase is a time as it is written, before it is put on the calendar.
type phrase struct {
	parse.Span
	form form
	base base
	unit unit
	// The parts that are not written are zero. Weekday counts from 1 for Monday.
	year, month, day, weekday int
	// count is the number of units from the base. For a month or a weekday it is -1 after "last" and 1 after "next".
	count int
	// within is the longer time that holds this one, as in "May last year".
	within *phrase
	// joined says that the phrase ends a range or a list, which the phrase before it begins.
	joined bool
}

func span(start, end int) parse.Span { return parse.Span{Start: start, End: end} }

// phrases returns the times of the sentence, in order.
func (s *scanner) phrases() []phrase {
	var found []phrase
	for i := 0; i < len(s.words); {
		p, ok := s.phraseAt(i)
		if !ok {
			i++
			continue
		}
		i = p.End
		if s.is(p.Start-1, "every", "each") {
			continue
		}
		if first, ok := s.firstOfRange(p); ok && (len(found) == 0 || found[len(found)-1].End <= first.Start) {
			found = append(found, first)
		}
		found = append(found, p)
		if last, ok := s.lastOfRange(p); ok {
			found = append(found, last)
			i = last.End
		}
	}
	s.join(found)
	return found
}

// phraseAt returns the phrase that starts at word i.
func (s *scanner) phraseAt(i int) (phrase, bool) {
	for _, match := range []func(*scanner, int) (phrase, bool){
		(*scanner).numeric, (*scanner).named, (*scanner).holiday, (*scanner).decade, (*scanner).yearAlone,
		(*scanner).dayWord, (*scanner).pointed, (*scanner).counted, (*scanner).dayAlone,
	} {
		if p, ok := match(s, i); ok {
			return p, true
		}
	}
	return phrase{}, false
}

// links are the words between the two ends of a range, or the items of a list.
var links = text.Set("- – — -- to and or through until till into /")

// firstOfRange returns the "12" of "12-14 July", given the rest.
func (s *scanner) firstOfRange(p phrase) (phrase, bool) {
	link := p.Start - 1
	if s.is(link, "the") {
		link--
	}
	first := s.day(link - 1)
	if p.form != written || s.day(p.Start) == 0 || !links[s.word(link)] || first == 0 || first >= p.day {
		return phrase{}, false
	}
	// In "from 5 to 12 May" both numbers are days, but not in "it killed 5 and 12 May became a holiday".
	if !dashes[s.word(link)] && !s.is(link-2, "from", "between", "on", "of", "the", "and", ",", "(") {
		return phrase{}, false
	}
	p.Span = span(link-1, link)
	p.day = first
	return p, true
}

// lastOfRange returns the "14" of "July 12-14" or the "45" of "1939-45", given the start.
func (s *scanner) lastOfRange(p phrase) (phrase, bool) {
	at := p.End + 1
	if p.form != written || !links[s.word(p.End)] || s.word(at) == "" || s.counts(at) {
		return phrase{}, false
	}
	if _, whole := s.phraseAt(at); whole {
		return phrase{}, false
	}
	last := p
	last.Span = span(at, at+1)
	switch {
	case s.day(p.End-1) > 0 && p.day > 0 && s.day(at) > p.day:
		last.day = s.day(at)
		s.addYear(&last)
		return last, true
	case p.month == 0 && p.unit != decade && dashes[s.word(p.End)] && len(s.word(at)) == 2:
		last.year = p.year/100*100 + digits(s.word(at))
		return last, last.year > p.year
	}
	return phrase{}, false
}

// join marks the phrases that end a range, and gives each the year of its end, as in "from May to July 1969".
func (s *scanner) join(found []phrase) {
	for i := len(found) - 1; i > 0; i-- {
		first, last := &found[i-1], &found[i]
		next := s.skip(first.End, ",")
		if links[s.word(next)] {
			next++
		} else if first.form != last.form || first.day > 0 != (last.day > 0) {
			continue
		}
		next = s.skip(s.skip(next, "the"), "early", "late")
		if next == first.End || next < last.Start {
			continue
		}
		last.joined = true
		if first.form != written || last.form != written || first.year > 0 || first.month == 0 || last.month == 0 {
			continue
		}
		if first.within == nil && first.count == 0 {
			first.within = last.within
			first.year = last.year
		}
		if first.year > 0 && first.month > last.month {
			first.year--
		}
	}
}
