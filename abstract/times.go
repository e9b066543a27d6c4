package abstract

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/lang/when"
	"ensue/schemas"
)

// readTimes finds the times of the whole text.
func (d *document) readTimes(published string) when.Reading {
	sentences := make([]when.Sentence, len(d.sentences))
	for n, s := range d.sentences {
		sentences[n] = when.Sentence{Tokens: s.tokens, Names: s.names, Tense: s.timeTense}
	}
	return when.Read(sentences, published)
}

// timeMentions returns the times that could be put on the calendar.
func (d *document) timeMentions(times when.Reading) []schemas.TimeMention {
	var out []schemas.TimeMention
	for n, mentions := range times.Mentions {
		for _, m := range mentions {
			if m.Known() {
				out = append(out, schemas.TimeMention{Span: d.sentences[n].bytes(m.Span), Period: *m.Record()})
			}
		}
	}
	return out
}

// date gives each happening its time.
func (d *document) date(happenings []happening, times when.Reading) {
	isDigest := d.isDigest()
	for events := range bySentence(happenings) {
		s := events.sentence()
		n := events[0].Sentence
		t := timetable{sentence: s, events: events, today: times.Today, days: map[int]when.Period{}}
		t.enter(times.Mentions[n])
		t.enterUntold()
		t.share()
		if isHeadline := n == 0 && s.isHeadline(); isHeadline || isDigest {
			t.enterPresent(isHeadline)
			t.share()
		}
		for _, h := range events {
			h.Time = t.timeOf(h).Record()
			if h.Modality == schemas.Asserted && t.isAhead(h) {
				h.Modality = schemas.Possible
			}
		}
	}
}

// isAhead reports whether an event is dated after its document, as in "the strike begins on 3 May".
// The next day does not count, since it may have begun where the document was written.
func (t *timetable) isAhead(h happening) bool {
	if h.Time == nil || !t.today.Known() || t.isVerb(h.word) && t.tense(h.word) == when.Past {
		return false
	}
	tomorrow := t.today.To.AddDate(0, 0, 1)
	return t.days[h.word].From.After(tomorrow)
}

// A timetable has the times of the words of one sentence.
type timetable struct {
	*sentence
	events sentenceEvents
	today  when.Period
	// days is keyed by word. A word with an unknown period has a time of its own that is not on the calendar,
	// and so takes the time of no other word.
	days map[int]when.Period
}

// enter gives each mention, or each range of mentions, to the words that it dates.
func (t *timetable) enter(mentions []when.Mention) {
	for i := 0; i < len(mentions); i++ {
		first := mentions[i]
		days := first.Period
		for i+1 < len(mentions) && mentions[i+1].Joined {
			i++
			days = days.Through(mentions[i].Period)
		}
		words := parse.Span{Start: first.Start, End: mentions[i].End}
		phrase, preposition := t.timePhrase(words, t.HeadOf(first.Span))
		// In "since Tuesday, when troops killed 19", the clause has the date itself.
		if next := words.End + 1; t.lower(words.End) == "," && t.lower(next) == "when" && t.Words[next].Head > next {
			t.put(t.Words[next].Head, days)
		}
		for _, word := range t.datedBy(phrase, preposition, words) {
			if t.isAside(word, days) {
				word = t.eventBetween(word, words.Start)
			}
			t.put(word, t.bounded(days, preposition, words))
		}
	}
}

// isAside reports whether some days are unlikely to be those of a verb, because it tells of today in the present tense.
// In "announces a curfew from Friday", the announcement is today's.
func (t *timetable) isAside(verb int, days when.Period) bool {
	return t.isVerb(verb) && t.tense(verb) == when.Present && t.harm(verb) == noHarm &&
		t.today.IsDay() && days.Known() && !days.Contains(t.today) && !t.today.WithEve().Contains(days)
}

// eventBetween returns the last noun for an event between a verb and a later word, or else the verb.
func (t *timetable) eventBetween(verb, later int) int {
	for word := later - 1; word > verb; word-- {
		if t.isEventNoun(word) {
			return word
		}
	}
	return verb
}

// put gives a word some days, unless it has days that are more exact.
func (t *timetable) put(word int, days when.Period) {
	if old := t.days[word]; !old.Known() || old.Contains(days) {
		t.days[word] = days
	}
}

// timeParts are the nouns that pick out a part of a time, as in "the end of May".
var timeParts = text.Set(`end start beginning middle half quarter rest course morning afternoon evening night dawn noon
	midnight hour day week weekend month spring summer autumn fall winter time a.m. p.m. am pm utc gmt`)

// timePhrase returns the head and the preposition of the whole phrase that some words are the date of,
// such as "in the early hours of Monday".
func (s *sentence) timePhrase(words parse.Span, head int) (int, string) {
	for up := s.Words[head].Head; up >= 0; up = s.Words[head].Head {
		part := !s.isVerb(up) && (timeParts[s.lemma(up)] || s.tokens[up].Kind == "time")
		opens := up < head && s.tokens[up].XPOS == "VBG" && s.lemmaIn(up, "begin", "start") && !s.has(up, "aux")
		part = part || opens
		other := s.lemmaIn(s.Child(head, "case"), "since", "before", "after", "until")
		if !words.Contains(up) && (!part || other || s.has(up, "cop")) {
			break
		}
		head = up
	}
	if s.lemma(words.Start-1) == "of" && s.lemmaIn(words.Start-2, "as", "ahead") {
		return head, s.lemma(words.Start-2) + " of"
	}
	return head, s.preposition(head)
}

// records are the words that compare an event with those since a date, as in "the worst flood since 1990".
var records = text.Set("first second third highest lowest worst best most least largest biggest deadliest unseen")

// bounded returns the days on which something happens, if it happens on, since, by or until some days.
func (t *timetable) bounded(days when.Period, preposition string, words parse.Span) when.Period {
	switch preposition {
	case "since":
		return days.Through(t.today)
	case "by", "before", "until", "till", "ahead of":
		if t.timeTense(words.End-1) == when.Future {
			return t.today.Through(days)
		}
		// "By Monday they had fled" tells no first day.
		return when.Period{}
	case "after", "as of":
		return when.Period{}
	}
	return days
}

// datedBy returns the words that a phrase of time is the time of.
func (t *timetable) datedBy(phrase int, preposition string, words parse.Span) []int {
	head := t.Words[phrase].Head
	if head < 0 || t.relationIn(phrase, "nsubj", "appos", "conj") && !t.has(phrase, "case") {
		return nil
	}
	looksBack := preposition == "since" || t.lower(words.Start) == "the" && t.lemmaIn(words.Start+1, "last", "past")
	if looksBack && t.comparesBefore(phrase) || slices.Contains(notTimes, preposition) {
		return nil
	}
	// A year with no preposition dates only the noun after it. In "the Anatomy Act 1984" it is part of a name.
	bareYear := preposition == "" && words.End == words.Start+1 && t.isNumber(phrase) && t.lower(phrase-1) != "("
	if bareYear && (head < phrase || t.isPredicate(head)) || t.has(phrase, "cop") {
		return nil
	}
	if fixed := t.fixedBy(head, preposition); fixed >= 0 {
		return []int{fixed}
	}
	// The parser often hangs a time on the noun before it, as in "arrested a man in Kalda on Monday".
	adverbial := phrase > head && !slices.Contains([]string{"of", "for", "from", "to"}, preposition)
	for adverbial && !t.isPredicate(head) && t.events.at(head) == nil && t.Words[head].Head >= 0 {
		head = t.Words[head].Head
	}
	if preposition == "for" && t.isPredicate(head) || preposition == "until" && t.tense(head) == when.Past {
		return nil
	}
	dated := []int{head}
	for _, p := range t.Predicates {
		for _, a := range p.Arguments {
			if a.Role == "ARGM-TMP" && a.Head == phrase && t.isVerb(p.Word) && !t.isVerb(head) {
				dated = append(dated, p.Word)
			}
		}
	}
	return dated
}

// notTimes are the prepositions after which a date is a topic or a measure.
var notTimes = []string{"than", "with", "about", "like", "against", "unlike", "versus", "beyond"}

// comparesBefore reports whether a sentence speaks of a record before a word.
func (s *sentence) comparesBefore(word int) bool {
	for i := range word {
		if records[s.lower(i)] && s.lower(i-1) != "at" || s.tokens[i].XPOS == "JJS" && s.lower(i) != "least" {
			return true
		}
	}
	return false
}

// fixedBy returns what a verb such as "schedule" sets a date for, or -1 if it is no such verb.
func (s *sentence) fixedBy(verb int, preposition string) int {
	forDate := preposition == "for" || preposition == "until" || preposition == "to"
	awaited := s.lemmaIn(verb, "due", "expect", "schedule", "slate") && s.tokens[verb].XPOS != "VBD"
	if !fixing[s.lemma(verb)] || !forDate && !awaited || !s.isPredicate(verb) {
		return -1
	}
	if s.relationIn(verb, "acl") {
		return s.Words[verb].Head
	}
	return max(s.Child(verb, "obj"), s.Child(verb, "nsubj"))
}

// elsewhen are the words that put an event at some other time than that of the clause beside it.
var elsewhen = text.Set("ago earlier previously later subsequently then recently recent already formerly once since")

// enterUntold marks the events whose time is told in words that are no date, such as "earlier".
func (t *timetable) enterUntold() {
	for i, w := range t.Words {
		_, dated := t.days[w.Head]
		if elsewhen[t.lower(i)] && t.relationIn(i, "advmod", "amod") && !dated {
			t.days[w.Head] = when.Period{}
		}
	}
}

// timeOf returns the days of an event. What has happened cannot have happened after the text was written,
// and what is to come cannot come before.
func (t *timetable) timeOf(h happening) when.Period {
	days := t.days[h.word]
	if !days.Contains(t.today) {
		return days
	}
	switch tense := t.timeTense(h.word); {
	case tense == when.Past && h.Modality == schemas.Asserted:
		return days.Through(t.today)
	case tense == when.Future && h.Modality == schemas.Possible:
		return t.today.Through(days)
	}
	return days
}
