package incident

import (
	"slices"
	"strings"
	"time"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A mention is an asserted event that has a kind, with what the words around it say of how it is told.
type mention struct {
	*schemas.Event
	// index is the event's index in its record.
	index  int
	nature nature
	// before and after have the terms of the sentence on each side of the event's words.
	before, after []string
	// verb is the last word of the nearest verb before the event in its sentence, if that verb is an event too.
	verb string
	// stale says that the event is dated to some days before its document.
	stale bool
	// first says that no mention comes before this one, and that it is in the first sentence.
	first bool
	// bare says that the event came with no text, and headline that its sentence does not end as a sentence does.
	bare, headline bool
}

var (
	definites   = text.Set("the this that these those his her its their s")
	indefinites = text.Set("a an another two three four five several multiple")
	// boundaries has the words that cannot stand between a noun and its determiner.
	boundaries = text.Set(`of in on at by for from to with after before during since over amid following into against
		about as or but that which who is are was were has have had said says when while despite under between`)
	// backward has the prepositions that take an event as known.
	backward = text.Set("after following since amid over despite for about against before")
	// heralds has the verbs whose object is news though it is definite, as in "announces his resignation".
	heralds = text.Set(`announce announces announced announcing confirm confirms confirmed declare declares declared
		report reports reported order orders ordered complete completes completed win wins won hold holds held begin
		begins began start starts started sign signs signed submit submits submitted tender tenders tendered approve
		approves approved launch launches launched launching conduct conducts conducted make makes made extend
		extends extended awards awarded`)
	// polling has the words with which the news of an election is told.
	polling = text.Set("result results vote votes voters voting polls wins won win elect elected held")
	// helpers has the words that come before a passive verb that has a clause of its own.
	helpers     = text.Set("is are was were be been being get gets got and or")
	recurrences = text.Set("again")
	times       = text.Set("time")
	asides      = text.Set("separately elsewhere separate")
	presents    = text.Set("today")
	// novelties has the words that set an event apart from one that has been told.
	novelties = text.Set("another second third fourth separate new fresh renewed")
	// priors has the words that put an event before the news.
	priors    = text.Set("previous previously earlier past prior similar formerly originally ago")
	relatives = text.Set("who which whose whom where")
	perfects  = text.Set("has have is are")
	// totals has the words with which a toll is brought up to date.
	totals = text.Set("toll")
	rises  = text.Set("rise rises rose risen rising climbs climbed increases increased reaches reached jumps jumped")
	// tellers and tallies have the words with which a daily count is given.
	tellers = text.Set("reports reported records recorded")
	tallies = text.Set("record daily 24 new")
	// milestones has the words with which a running total is given.
	milestones = text.Set("surpass surpasses surpassed nationwide worldwide")
	// These have the words with which a central bank's daily business is told.
	markets    = text.Set("market liquidity")
	dealers    = text.Set("dealer broker trader intervene intervention")
	currencies = text.Set("dollars euros yen pounds sterling francs")
	dealings   = text.Set("bills repurchase repurchases intervened intervening intervention")
	weekdays   = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// mentionsOf returns the mentions of a document, in order and up to a limit.
func mentionsOf(d *schemas.Events, most int) (mentions []*mention) {
	for i := range d.Events {
		e := &d.Events[i]
		inText := e.Sentence >= 0 && e.Sentence < len(d.Sentences)
		if e.Kind == "" || e.Modality != schemas.Asserted || !inText {
			continue
		}
		if len(mentions) == most {
			break
		}
		before, after := around(&d.Sentences[e.Sentence], e)
		mentions = append(mentions, &mention{
			nature:   natureOf(e.Kind),
			Event:    e,
			index:    i,
			before:   text.Terms(before),
			after:    text.Terms(after),
			verb:     verbBefore(d, i),
			stale:    e.Time != nil && dayNumber(d.Published)-dayNumber(e.Time.To) >= staleInBody,
			first:    len(mentions) == 0 && e.Sentence == 0,
			bare:     isBare(d, e),
			headline: !isWhole(d.Sentences[e.Sentence].Text),
		})
	}
	return mentions
}

// verbBefore returns the last word of the verb that comes just before the event with an index, or "".
func verbBefore(d *schemas.Events, index int) string {
	const reach = 3
	for _, e := range slices.Backward(d.Events[max(0, index-reach):index]) {
		if e.Sentence == d.Events[index].Sentence && e.Form == "active" {
			terms := text.Terms(e.Text)
			return termAt(terms, len(terms)-1)
		}
	}
	return ""
}

// isBare reports whether an event came with no text. The sentence that was made for it has only its own words.
func isBare(d *schemas.Events, e *schemas.Event) bool {
	return d.Sentences[e.Sentence].Text == strings.TrimSpace(e.Subject.Text+" "+e.Text+" "+e.Object.Text)
}

// around returns the text of a sentence on each side of an event, as far as is worth reading. The sentence has been
// put on one line, so the event's words may lie a little before their offset.
func around(s *schemas.Gist, e *schemas.Event) (before, after string) {
	const reach = 600
	end := min(max(0, e.Start-s.Start)+len(e.Text), len(s.Text))
	at := strings.LastIndex(s.Text[:end], e.Text)
	if at < 0 {
		at = strings.Index(s.Text, e.Text)
	}
	if at < 0 {
		return "", s.Text[:min(len(s.Text), reach)]
	}
	end = at + len(e.Text)
	return s.Text[max(0, at-reach):at], s.Text[end:min(len(s.Text), end+reach)]
}

// follows reports whether one of some words is among the last few before the mention.
func (m *mention) follows(words map[string]bool, reach int) bool {
	return hasAny(m.before[max(0, len(m.before)-reach):], words)
}

// near reports whether one of some words is within so many words of the mention.
func (m *mention) near(words map[string]bool, reach int) bool {
	return m.follows(words, reach) || hasAny(m.after[:min(len(m.after), reach)], words)
}

func hasAny(terms []string, words map[string]bool) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return words[term] })
}

// opening returns the determiner of a noun and the word before its phrase. Either may be "".
func (m *mention) opening() (determiner, governor string) {
	const longestPhrase = 6
	for i := len(m.before) - 1; i >= max(0, len(m.before)-longestPhrase); i-- {
		word := m.before[i]
		switch {
		case boundaries[word] || heralds[word] || word == m.verb:
			return "", word
		case word == "s" && i > 0 && m.before[i-1] == "u":
			// The letters of "U.S." are no possessive.
		case (definites[word] || indefinites[word]) && i > 0:
			return word, m.before[i-1]
		case definites[word] || indefinites[word]:
			return word, ""
		}
	}
	return "", ""
}

// isDefinite reports whether the mention is a noun that the reader is taken to know of, as "the blast" is.
func (m *mention) isDefinite() bool {
	determiner, _ := m.opening()
	return isNoun(m.Event) && definites[determiner]
}

// isPlural reports whether the mention is a noun for many events, such as "robberies".
func (m *mention) isPlural() bool {
	word := strings.ToLower(m.Text)
	return m.Form == "noun" && strings.HasSuffix(word, "s") && !strings.HasSuffix(m.Lemma, "s") && m.Kind != "talks"
}

// isPresupposed reports whether the grammar takes the event as known, and does not put it forward.
func (m *mention) isPresupposed() bool {
	if isNoun(m.Event) {
		determiner, governor := m.opening()
		// What the main verb does is news, as in "renews its assault". But one may also "mourn the dead".
		done := m.first && !m.nature.harm && governor == m.verb && strings.HasSuffix(governor, "s")
		heralded := done || heralds[governor] || m.Kind == "election" && m.near(polling, 12)
		counted := m.Form == "adjective" && m.Killed != nil
		return !heralded && !counted && (definites[determiner] || backward[governor] && !m.follows(novelties, 3))
	}
	reduced := m.Form == "passive" && !m.headline && !m.follows(helpers, 4) && !helpers[firstTerm(m.Text)]
	gerund := strings.HasSuffix(m.Text, "ing") && m.follows(backward, 1)
	return reduced || gerund || m.follows(relatives, 4)
}

func firstTerm(phrase string) string { return termAt(text.Terms(phrase), 0) }

// isNovel reports whether the mention is set apart from an event like it, as "another strike" is.
func (m *mention) isNovel() bool {
	if isNoun(m.Event) {
		determiner, _ := m.opening()
		return determiner == "another" || m.follows(novelties, 1) && !definites[determiner]
	}
	again := m.near(recurrences, 4) || m.near(novelties, 14) && m.near(times, 15)
	return again || hasAny(m.before, asides)
}

// isPrior reports whether words other than a date put the event before the news.
func (m *mention) isPrior() bool {
	if m.follows(priors, 3) && !m.near(presents, 4) {
		return true
	}
	if m.Time != nil {
		return false
	}
	// Such phrases have no Time if the document has no date.
	const reach = 8
	words := slices.Concat(m.before[max(0, len(m.before)-3):], m.after[:min(len(m.after), reach)])
	phrase := strings.Join(words, " ")
	return strings.Contains(phrase, "last year") || strings.Contains(phrase, "last month") ||
		strings.Contains(phrase, "years ago") || strings.Contains(phrase, "months ago")
}

// isUpdate reports whether the sentence brings the toll of a known event up to date.
func (m *mention) isUpdate() bool {
	if !m.nature.harm && m.Kind != "protest" || m.isTally() {
		return false
	}
	words := slices.Concat(m.before, m.after)
	counted := m.Killed != nil || m.Injured != nil
	raised := counted && hasAny(words, rises) && slices.Contains(words, "number")
	return (hasAny(words, totals) || raised) && (isCasualty(m.Kind) || isNoun(m.Event) && !m.follows(indefinites, 2))
}

// isTally reports whether the mention is one of a series of counts, such as a day's deaths from a disease.
func (m *mention) isTally() bool {
	return m.nature.casualty && (m.follows(tellers, 8) && m.near(tallies, 10) || m.near(milestones, 10))
}

// isDealing reports whether the mention is one of the day's dealings in a market, in a text with some first sentence.
func (m *mention) isDealing(lead *schemas.Gist) bool {
	words := lead.Words[:min(len(lead.Words), text.MaxSentence)]
	switch m.Kind {
	case "aid":
		return hasAny(words, markets)
	case "acquisition":
		return m.near(dealings, 6) || hasAny(words, dealers) && m.near(currencies, 6)
	case "agreement":
		return m.near(dealings, 6)
	}
	return false
}

// weekday returns the nearest day of the week that the sentence names, from 1 for Monday, or else 0.
func (m *mention) weekday() uint8 {
	const reach = 14
	for i := range reach {
		for _, word := range []string{termAt(m.after, i), termAt(m.before, len(m.before)-1-i)} {
			if day := slices.Index(weekdays, word); day >= 0 {
				return uint8(day + 1)
			}
		}
	}
	return 0
}

func termAt(terms []string, i int) string {
	if i < 0 || i >= len(terms) {
		return ""
	}
	return terms[i]
}

// dayNumber returns the number of the day with which a time starts, which is above 0, or else 0.
func dayNumber(when string) int32 {
	const daysBefore1970 = 719529
	t, err := time.Parse(time.DateOnly, dayOf(when))
	if err != nil {
		return 0
	}
	return int32(t.Unix()/(24*60*60)) + daysBefore1970
}
