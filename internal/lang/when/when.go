// Package when finds the dates that a text tells, and puts them on the calendar.
//
// It works in two steps. The first reads each sentence for phrases, such as "3 May" or "two days later". The second
// gives each phrase its days. News reckons from the document's date, forwards or backwards as the tense has it.
// A narrative reckons from the last date that it has told. A phrase with nothing to reckon from has no days.
package when

import (
	"slices"
	"time"

	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// A Tense says on which side of the document's date a clause lies.
type Tense int

// The tenses.
const (
	// Unknown is the tense of a phrase whose clause does not tell.
	Unknown Tense = iota
	Past
	// Present may tell of either side, as in "closes on Sunday".
	Present
	Future
)

// A Sentence is what Read needs to know of a sentence.
type Sentence struct {
	Tokens schemas.Tokens
	Names  []parse.ProperName
	// Tense returns the tense of the time that a word is part of.
	Tense func(word int) Tense
}

// A Mention is a phrase that tells a time. Its Period is not known if the text gives nothing to reckon it from.
type Mention struct {
	parse.Span
	Period
	// Joined says that the mention ends a range or a list, which the mention before it begins.
	Joined bool
}

// A Reading has the times of a text.
type Reading struct {
	// Today is when the text was written: the date of its dateline, or else the date that it was published.
	Today Period
	// Mentions has the mentions of each sentence, in order.
	Mentions [][]Mention
}

// Read returns the times of a text. Published is a time in RFC 3339, a day, a month, a year, or empty.
func Read(sentences []Sentence, published string) Reading {
	c := newCalendar(published)
	scanners := make([]*scanner, len(sentences))
	phrases := make([][]phrase, len(sentences))
	for n, s := range sentences {
		scanners[n] = newScanner(s)
		phrases[n] = scanners[n].phrases()
	}
	// A headline and a byline may come before the dateline.
	const latestDateline = 3
	for n := range min(len(sentences), latestDateline) {
		if len(phrases[n]) == 1 && scanners[n].isDateline(phrases[n][0]) {
			c.setDateline(&phrases[n][0])
			break
		}
	}
	c.narrative = c.isNarrative(scanners, phrases)
	for n, s := range scanners {
		for _, p := range phrases[n] {
			if s.writesYear(p) {
				c.years = append(c.years, p.year)
			}
		}
	}

	mentions := make([][]Mention, len(sentences))
	for n, s := range scanners {
		mentions[n] = c.read(s, phrases[n])
	}
	return Reading{Today: c.today, Mentions: mentions}
}

func newCalendar(published string) *calendar {
	c := new(calendar)
	if t, err := time.Parse(time.RFC3339, published); err == nil {
		t = t.UTC()
		c.today = date(t.Year(), int(t.Month()), t.Day())
		c.clock = t.Sub(c.today.From)
		return c
	}
	for u, layout := range map[unit]string{day: time.DateOnly, month: "2006-01", year: "2006"} {
		if t, err := time.Parse(layout, published); err == nil {
			c.today = around(t, u)
		}
	}
	return c
}

// isDateline reports whether a sentence only says where and on which day a report was written.
func (s *scanner) isDateline(p phrase) bool {
	isVerb := func(t schemas.Token) bool { return t.UPOS == "VERB" || t.UPOS == "AUX" }
	if p.form != written || p.day == 0 || p.month == 0 || s.tag(p.Start-1) == "IN" {
		return false
	}
	last := len(s.words) - 1
	alone := p.Start == 0 && p.End > last
	return alone || (dashes[s.word(last)] || s.is(last, ":")) && !slices.ContainsFunc(s.Tokens, isVerb)
}

// isNarrative reports whether a text tells of the past in order, so that "in June" means the June of its last date.
// A report is one that points at its own day, above all in its first sentences.
func (c *calendar) isNarrative(scanners []*scanner, phrases [][]phrase) bool {
	const lead, leadWeight, leastOld, oldForEachFresh = 2, 5, 4, 4
	old, fresh := 0, 0
	for n, s := range scanners {
		weight := 1
		if n < lead {
			weight = leadWeight
		}
		if n == 0 && s.tellsInPresent() {
			fresh += weight
		}
		for _, p := range phrases[n] {
			recent := c.today.Known() && p.year >= c.today.From.Year()-1
			switch {
			case p.base == now && p.form != stretch || p.form == weekday || recent:
				fresh += weight
			case p.year > 0 && s.opensScene(p):
				old += weight
			case p.year > 0 && s.Tense(p.End-1) == Past:
				old++
			}
		}
	}
	return old >= leastOld && old > oldForEachFresh*fresh
}

// tellsInPresent reports whether the main word of a sentence is a verb in the present tense, as in a digest.
func (s *scanner) tellsInPresent() bool {
	root := slices.IndexFunc(s.Tokens, func(t schemas.Token) bool { return t.Head == 0 })
	return s.Tokens[root].UPOS == "VERB" && s.Tense(root) == Present
}

// opensScene reports whether a date is that of the sentence's main verb, which is in the past.
func (s *scanner) opensScene(p phrase) bool {
	return s.Tense(p.End-1) == Past && slices.ContainsFunc(s.Tokens[p.Start:p.End], func(t schemas.Token) bool {
		return t.Head > 0 && s.Tokens[t.Head-1].Head == 0
	})
}
