package abstract

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/lang/kinds"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// harmful are the kinds of event that can have a toll of their own.
var harmful = text.Set(`airstrike shelling bombing attack clash offensive interception kidnapping coup protest riot
	execution seizure earthquake flood storm fire eruption landslide outbreak crash explosion accident`)

// A casualty is a word that tells of deaths or injuries.
type casualty struct {
	word int
	harm harm
	// count is nil if the text gives no figure.
	count *int
	// isTotal says that the figure is a running total, as in "the toll rose to 12".
	isTotal bool
	// teller is the event that the word is, or is part of, as "dead" is of "left nine dead". It may be nil.
	teller *happening
}

// countTolls gives each toll to the event that tells of it, and to the event that caused it. Of the two, only the
// cause keeps its kind, so that a table of the events that have a kind counts the toll once.
func countTolls(happenings []happening) {
	// recent has the harmful events of the last few sentences.
	var recent []*happening
	for events := range bySentence(happenings) {
		const mostSentences = 8
		recent = slices.DeleteFunc(recent, func(h *happening) bool {
			return events[0].Sentence-h.Sentence > mostSentences
		})
		for _, c := range events.casualties() {
			cause := events.causeOf(c)
			if cause == nil {
				cause = events.onlyFit(c, recent)
			}
			c.record(cause)
		}
		for _, h := range events.harmful() {
			if !events.recalls(h) {
				recent = append(recent, h)
			}
		}
	}
}

func (h *happening) isHarmful() bool { return harmful[h.Kind] && h.Modality == schemas.Asserted }

func (h *happening) isCasualty() bool { return h.Kind == kinds.Death || h.Kind == kinds.Injury }

// toll returns the field that counts a harm.
func (h *happening) toll(of harm) **int {
	if of == death {
		return &h.Killed
	}
	return &h.Injured
}

// casualties returns the deaths and injuries that a sentence gives as fact, and those that it says there were none of.
func (e sentenceEvents) casualties() []casualty {
	s := e.sentence()
	var found []casualty
	for word := range s.Words {
		if s.lemma(word) == "casualty" && (s.lower(word-1) == "no" || s.saysNoneOf(word)) {
			for _, spared := range []harm{death, injury} {
				found = append(found, casualty{word: word, harm: spared, count: new(0), teller: e.above(word)})
			}
		}
		c := casualty{word: word, harm: s.harm(word)}
		if c.harm == noHarm || s.isFeared(word) {
			continue
		}
		c.teller = e.tellerOf(word)
		if n, ok := s.victims(word); ok {
			c.count = &n
		}
		// A running total, as in "bringing the toll to 104", is not the toll of what the sentence has just told.
		repeated := slices.ContainsFunc(found, func(other casualty) bool { return other.harm == c.harm })
		c.isTotal = s.isRunningTotal(word)
		switch {
		case repeated && c.isTotal:
			if c.teller != nil && c.teller.isCasualty() && c.teller.word >= word-1 {
				c.teller.Kind = ""
			}
		case c.isFact():
			found = append(found, c)
		}
	}
	return found
}

// tellerOf returns the event that tells of a word of harm, or nil. If both words of "death toll" are events,
// it leaves the kind to the second.
func (e sentenceEvents) tellerOf(word int) *happening {
	first := e.at(word - 1)
	if first == nil || e.sentence().lemma(word) != "toll" {
		return e.above(word)
	}
	second := e.at(word)
	if second == nil {
		return first
	}
	second.Kind = cmp.Or(second.Kind, first.Kind)
	first.Kind = ""
	return second
}

// isRunningTotal reports whether a word of harm is a toll, or follows a word such as "total".
func (s *sentence) isRunningTotal(word int) bool {
	for i := range word + 1 {
		if s.lemmaIn(i, "toll", "number") || s.lemma(i) == "total" && s.lower(i-1) != "a" {
			return true
		}
	}
	return false
}

// isFact reports whether a casualty is an event or has a figure, and is neither denied nor left open.
func (c casualty) isFact() bool {
	switch {
	case c.teller == nil:
		return c.count != nil
	case c.count == nil:
		return c.teller.word == c.word && c.teller.Modality == schemas.Asserted
	case *c.count == 0:
		return c.teller.Modality != schemas.Possible
	}
	return c.teller.Modality == schemas.Asserted
}

// isFeared reports whether a word of harm is only feared or supposed, as in "feared dead".
func (s *sentence) isFeared(word int) bool {
	doubts := []string{"fear", "presume", "believe", "think", "expect", "likely", "possibly"}
	return s.lemmaIn(word-1, doubts...) || s.lemmaIn(s.Words[word].Head, doubts...) && s.relationIn(word, "xcomp")
}

// record gives a casualty's toll to its teller and to its cause, which may be nil.
func (c casualty) record(cause *happening) {
	if c.teller != nil && *c.teller.toll(c.harm) == nil {
		*c.teller.toll(c.harm) = c.count
	}
	if cause == nil || cause == c.teller {
		return
	}
	toll := cause.toll(c.harm)
	switch {
	case c.count == nil:
	case *toll == nil, c.isTotal && *c.count > **toll:
		*toll = c.count
	case **toll != *c.count:
		// The cause has another figure, so this one stays a row of its own.
		return
	}
	if c.teller != nil && cause.Kind != "" {
		c.teller.yieldTo(cause, c.word)
	}
}

// yieldTo leaves to a cause the row of an event that only tells of the cause's casualties.
func (h *happening) yieldTo(cause *happening, word int) {
	if !h.isCasualty() && h.Kind != "" && !h.isOnlyHarm() {
		// The event is news of its own, as an arrest is in "arrested over the deaths of 12".
		*h.toll(h.sentence.harm(word)) = nil
		return
	}
	h.Kind = ""
	if h.Modality != schemas.Asserted {
		return
	}
	if cause.Place == nil {
		cause.Place = h.Place
	}
	if cause.Time == nil {
		cause.Time = h.Time
	}
	// The object of a toll is a figure, and no victim.
	if cause.Object.Text == "" && h.word == word && h.Object.Text != "" && h.sentence.lemma(word) != "toll" {
		cause.Object = h.Object
		cause.respell()
	}
}

// isOnlyHarm reports whether an event's word says nothing of how the harm was done.
func (h *happening) isOnlyHarm() bool {
	return h.sentence.lemmaIn(h.word, "kill", "die", "injure", "wound", "hurt", "leave", "claim", "dead", "toll")
}

// causeOf returns the event of the same sentence that the grammar gives as the cause of a casualty, or nil.
// It prefers an event of a harmful kind.
func (e sentenceEvents) causeOf(c casualty) *happening {
	s := e.sentence()
	if c.teller != nil && c.teller.isHarmful() && !c.teller.isOnlyHarm() {
		return c.teller
	}
	var plain *happening
	clauses := s.harmClauses(c.word)
	for _, word := range s.causeWords(clauses) {
		for _, h := range e.within(word) {
			switch {
			case h == c.teller || h.isCasualty() || h.Modality != schemas.Asserted:
			case h.isHarmful():
				return h
			case plain == nil && h.word == word && s.harm(word) == noHarm && h.Kind == "" && s.surelyCauses(word, c):
				plain = h
			}
		}
	}
	// In "gunmen kill two and wound three", the first verb stands for the attack.
	for _, word := range slices.Backward(clauses) {
		if h := e.at(word); h != nil && h.isHarmful() {
			return h
		}
	}
	if fit := e.onlyFit(c, e.harmful()); fit != nil {
		return fit
	}
	return plain
}

// surelyCauses reports whether a word of no known kind is still the cause of a casualty, as an event's noun is,
// and as "overturns" is in "a bus overturns, killing six".
func (s *sentence) surelyCauses(word int, c casualty) bool {
	isWhen := s.lemma(s.Child(word, "advmod")) == "when"
	isAgent := slices.Contains([]string{"", "in", "by", "from"}, s.preposition(word))
	return s.tokens[word].Kind == "event" && !s.isVerb(word) && isAgent ||
		word < c.word && s.Under(c.word, word) || isWhen
}

// harmful returns the events of a harmful kind.
func (e sentenceEvents) harmful() []*happening {
	var found []*happening
	for i := range e {
		if e[i].isHarmful() {
			found = append(found, &e[i])
		}
	}
	return found
}

// recalls reports whether a sentence tells of a harmful event that is later than another.
func (e sentenceEvents) recalls(earlier *happening) bool {
	return earlier.Time != nil && slices.ContainsFunc(e.harmful(), func(h *happening) bool {
		return h.Time != nil && h.Time.From > earlier.Time.To
	})
}

// harmClauses returns a word of harm, and the words above it and beside it that tell of the same harm:
// "left" for "dead" in "left nine dead", and "killed" for "hurt" in "two were killed and five hurt".
func (s *sentence) harmClauses(word int) []int {
	clauses := []int{word}
	for i := word; s.Words[i].Head >= 0; {
		head := s.Words[i].Head
		isPart := !s.isPredicate(i) && !s.relationIn(i, "obl", "advcl") && s.tokens[head].Kind != "event" ||
			s.relationIn(i, "xcomp") || s.lemmaIn(head, "result", "lead") && i > head
		isNext := s.relationIn(i, "conj", "parataxis") || s.relationIn(i, "advcl") && s.preposition(i) == "with"
		if !isPart && !isNext {
			break
		}
		clauses = append(clauses, head)
		i = head
	}
	for i, w := range s.Words {
		// In "two are killed and five are missing after a landslide", the cause hangs on the last clause.
		hurts := s.harm(i) != noHarm
		beside := w.Deprel == "conj" && (hurts || s.has(i, "nsubj") || !s.isPredicate(i)) || w.Deprel == "acl" && hurts
		if beside && slices.Contains(clauses, w.Head) && !slices.Contains(clauses, i) {
			clauses = append(clauses, i)
		}
	}
	return clauses
}

// causeOpeners are the words before the cause of a casualty, from the surest down.
var causeOpeners = strings.Fields("in by when during from as after following follow due amid of")

// causeWords returns the words that may name the cause of the harm that some clauses tell, from the surest down.
func (s *sentence) causeWords(clauses []int) []int {
	var words []int
	for _, clause := range clauses {
		subject := s.Child(clause, "nsubj")
		if subject >= 0 && s.Words[subject].Deprel == "nsubj" && s.tokens[subject].UPOS != "PRON" {
			words = append(words, subject)
		}
		if s.relationIn(clause, "acl") && s.tokens[s.Words[clause].Head].Kind != "person" {
			// In "a bombing at a bar, which killed one", the parser hangs the clause on the nearest noun.
			noun := s.Words[clause].Head
			for ; s.relationIn(noun, "nmod", "appos"); noun = s.Words[noun].Head {
				words = append(words, noun)
			}
			words = append(words, noun)
		}
	}
	for _, opener := range causeOpeners {
		for i, w := range s.Words {
			opens := w.Deprel == "case" || w.Deprel == "mark" || w.Deprel == "advmod" && opener == "when"
			if opens && s.lemma(i) == opener && s.hangsOn(w.Head, clauses) {
				words = append(words, w.Head)
			}
		}
	}
	for _, clause := range clauses {
		for i := clause; s.relationIn(i, "advcl") && !s.has(i, "nsubj"); i = s.Words[i].Head {
			if i == clause && s.has(i, "mark") {
				break
			}
			words = append(words, s.Words[i].Head)
		}
	}
	return words
}

// hangsOn reports whether a phrase depends on one of some clauses, directly or through nouns that are not events.
func (s *sentence) hangsOn(phrase int, clauses []int) bool {
	for head := s.Words[phrase].Head; head >= 0; head = s.Words[head].Head {
		if slices.Contains(clauses, head) {
			return true
		}
		if s.isPredicate(head) || s.tokens[head].Kind == "event" {
			break
		}
	}
	return false
}

// within returns the event of a word and those that it only frames, as "launched" frames "an attack".
func (e sentenceEvents) within(word int) []*happening {
	s := e.sentence()
	var found []*happening
	if h := e.at(word); h != nil {
		found = append(found, h)
	}
	for i, w := range s.Words {
		framed := s.relationIn(i, "nsubj", "obj", "xcomp", "conj", "compound") ||
			s.relationIn(i, "nmod") && s.preposition(i) == "of"
		if w.Head == word && framed && (s.harm(i) == noHarm || s.isNoun(i)) {
			found = append(found, e.within(i)...)
		}
	}
	return found
}

// onlyFit returns the cause of a casualty that names none, if the events that fit it are all of one kind.
// It returns the first of them, since the rest mostly refer back to that.
func (e sentenceEvents) onlyFit(c casualty, candidates []*happening) *happening {
	if !e.sentence().leavesCauseOpen(c) {
		return nil
	}
	var first *happening
	for _, h := range candidates {
		switch {
		case h == c.teller || !c.fits(h):
		case first == nil:
			first = h
		case h.Kind != first.Kind || apart(h, first):
			return nil
		}
	}
	return first
}

// leavesCauseOpen reports whether a casualty is the news of its sentence, and has no doer or cause of its own.
func (s *sentence) leavesCauseOpen(c casualty) bool {
	if c.teller != nil && c.teller.isHarmful() {
		return false
	}
	clauses := s.harmClauses(c.word)
	top := slices.MinFunc(clauses, func(a, b int) int { return s.Depth(a) - s.Depth(b) })
	if !s.relationIn(top, "root", "ccomp") {
		return false
	}
	for i, w := range s.Words {
		another := s.lemma(i) == "another" && w.Deprel == "det" && s.tokens[w.Head].Kind == "event"
		if another || s.lemmaIn(i, "separate", "separately", "unrelated", "elsewhere") {
			return false
		}
	}
	// Whoever "died of cancer" or was "killed by a shark" is no casualty of the last event.
	return !s.hasChild(c.word, func(i int, w *parse.Word) bool {
		named := s.lemmaIn(s.Child(i, "case"), "of", "from", "by") && s.harm(i) == noHarm && s.tokens[i].Kind != "time"
		return w.Relation() == "obl" && named && (!s.has(i, "det") || s.lemma(s.Child(i, "det")) == "a")
	})
}

// recallers are the words before an event that is only recalled, or is only the background.
var recallers = strings.Fields("since for over like than against before while")

// fits reports whether an event may be the cause of a casualty. An event that is only recalled is not.
func (c casualty) fits(h *happening) bool {
	if c.teller != nil && apart(c.teller, h) {
		return false
	}
	s := h.sentence
	for i := h.word; i >= 0; i = s.Words[i].Head {
		if slices.Contains(recallers, s.preposition(i)) {
			return false
		}
	}
	return true
}

// apart reports whether two events are told to be at different times or in different countries.
func apart(a, b *happening) bool {
	if a.Time != nil && b.Time != nil && (a.Time.To < b.Time.From || b.Time.To < a.Time.From) {
		return true
	}
	return a.Place != nil && b.Place != nil && a.Place.Country != b.Place.Country
}
