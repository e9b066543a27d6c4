package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/lang/when"
)

var (
	// fixing words set a date for something else, as in "a vote set for Sunday".
	fixing = text.Set(`set schedule plan slate due expect postpone delay adjourn reschedule defer call fix arrange
		extend remand`)
	// ahead words put the noun that they describe in the future.
	ahead = text.Set("upcoming forthcoming planned scheduled coming next expected")
	// begun words take an infinitive that has happened.
	begun = text.Set("begin start force manage continue fail refuse have able first last try attempt seem appear cause")
)

// timeTense returns the tense of a time, given one of its words. The words nearest to it in the tree decide.
func (s *sentence) timeTense(word int) when.Tense {
	// open says that the time is not that of the clause above it, so that the clause's past tense says little of it.
	open := false
	deadline := false
	for i := word; i >= 0; i = s.Words[i].Head {
		head := s.Words[i].Head
		if s.isPredicate(i) {
			tense := s.tense(i)
			switch {
			case deadline && tense != when.Past:
				return when.Future
			case open && tense == when.Past:
				return when.Unknown
			}
			return tense
		}
		switch preposition := s.preposition(i); {
		case preposition == "since":
			return when.Past
		case s.lookedAheadTo(i):
			return when.Future
		case preposition == "for" || preposition == "until" || preposition == "to":
			if fixing[s.lemma(head)] {
				return when.Future
			}
			open = true
			deadline = preposition == "until"
		case preposition == "by" && s.tokens[i].Kind == "time":
			deadline = true
		case preposition == "after" || preposition == "following":
			if s.tokens[i].Kind != "time" && head >= 0 && s.tense(head) != when.Future {
				return when.Past
			}
		case s.relationIn(i, "compound", "nummod") || s.Words[i].Deprel == "nmod:poss":
			open = open || head >= 0 && s.tokens[head].Kind != "time" && !s.relationIn(head, "nsubj")
		}
	}
	return when.Unknown
}

// lookedAheadTo reports whether a noun is still to come, as in "ahead of the vote" and "the planned vote".
func (s *sentence) lookedAheadTo(noun int) bool {
	if s.lemmaIn(s.Words[noun].Head, "ahead", "effective") {
		return true
	}
	return s.hasChild(noun, func(i int, w *parse.Word) bool {
		describes := w.Deprel == "amod" && s.tokens[noun].Kind != "time"
		return s.lemmaIn(i, "ahead", "effective") || describes && ahead[s.lower(i)]
	})
}

// isPredicate reports whether a word heads a clause.
func (s *sentence) isPredicate(i int) bool {
	return s.isVerb(i) && !s.relationIn(i, "amod", "case") || s.has(i, "cop") || s.lemma(i) == "due"
}

// tense returns the tense of a clause. A clause with no tense of its own has that of the clause above it.
func (s *sentence) tense(verb int) when.Tense {
	head := s.Words[verb].Head
	carrier := s.tenseCarrier(verb)
	perfect := s.hasChild(verb, func(i int, w *parse.Word) bool { return w.Deprel == "aux" && s.lemma(i) == "have" })
	expected := s.lemmaIn(verb, "schedule", "slate", "due", "expect", "plan") && s.tokens[verb].XPOS != "VBD"
	switch tag := s.tokens[carrier].XPOS; {
	case expected && s.tokens[carrier].XPOS != "VBD":
		return when.Future
	case carrier != verb && s.Infinitive(verb) && s.Finite(carrier):
		// Whoever "is to visit" has not yet done so.
		return when.Future
	case perfect && s.lemma(carrier) == "would":
		return when.Unknown
	case perfect && s.lemma(carrier) != "will":
		return when.Past
	case tag == "MD":
		return when.Future
	case tag == "VBD":
		return when.Past
	case tag == "VBZ" || tag == "VBP":
		if s.lemmaIn(verb, "begin", "start", "open", "resume", "expire", "end", "face") || s.conditional(verb) {
			return when.Future
		}
		return when.Present
	case s.Infinitive(verb):
		return s.infinitiveTense(verb)
	case head < 0:
		return when.Unknown
	case tag == "VBN" && s.relationIn(verb, "acl"):
		return when.Past
	case s.preposition(verb) == "after", s.lemmaIn(head, "accuse", "charge", "convict", "guilty", "arrest"):
		return when.Past
	}
	for !s.isPredicate(head) && s.Words[head].Head >= 0 {
		head = s.Words[head].Head
	}
	return s.tense(head)
}

// infinitiveTense returns the tense of an infinitive, which most often looks ahead from the clause above it.
func (s *sentence) infinitiveTense(verb int) when.Tense {
	head := s.Words[verb].Head
	switch {
	case head < 0:
		return when.Future
	case begun[s.lemma(head)]:
		return s.tense(head)
	case s.tense(head) == when.Past && !fixing[s.lemma(head)] && !s.relationIn(verb, "xcomp"):
		return when.Unknown
	}
	return when.Future
}

// tenseCarrier returns the first auxiliary of a clause, or else the clause's head.
func (s *sentence) tenseCarrier(verb int) int {
	auxiliary := s.child(verb, func(i int, _ *parse.Word) bool { return s.relationIn(i, "aux", "cop") })
	if auxiliary < 0 {
		return verb
	}
	return auxiliary
}
