package abstract

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A tie is a connective and the head words of its two sides. It becomes a link if both sides are events.
type tie struct {
	phrase string
	// words is the span of the connective, in which no word is an event.
	// It is empty if the connective is a verb, or is only implied.
	words parse.Span
	// A cause of -1 is the sentence before.
	cause, effect int
	// plain is true if the tie can only mean a cause, and not just an order in time.
	plain bool
}

// vagueness sorts a bare "and" after every other connective.
func (t tie) vagueness() int {
	if t.phrase == "and" {
		return 1
	}
	return 0
}

// ties returns the ties of the sentence. Where two of them join the same events, the first names the link.
func (s *sentence) ties() []tie {
	var ties []tie
	for i := 0; i < len(s.Words); i++ {
		if t, ok := s.verbTie(i); ok {
			ties = append(ties, t)
			continue
		}
		if t, ok := s.nounTie(i); ok {
			ties = append(ties, t)
		}
		t, ok := s.connectiveTie(i)
		if !ok {
			continue
		}
		if !s.denied(t) {
			ties = append(ties, t)
		}
		i = t.words.End - 1
	}
	// In "and therefore", the "therefore" should name the link.
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Compare(a.vagueness(), b.vagueness()) })
	for _, p := range s.Predicates {
		ties = append(ties, s.impliedTies(p)...)
	}
	ties = slices.DeleteFunc(ties, s.idle)
	return append(ties, s.sharedTies(ties)...)
}

// reports pass news on. What comes before a report is seldom why it was made.
var reports = text.Set("say tell add state report ask speak note write talk comment")

// idle reports whether a tie joins two events without saying that one led to the other.
func (s *sentence) idle(t tie) bool {
	switch {
	case s.excluded(t.cause), s.excluded(t.effect):
		return true
	case t.plain:
		// "Did not open because of the strike" gives the cause of what did not happen.
		return false
	case reports[s.lemma(t.effect)]:
		return true
	}
	// "Nobody died in the fire" and "he did not flee when it began" say that the one did not lead to the other.
	return s.negated(t.effect) || s.isVerb(t.effect) && s.modality(t.effect) == schemas.Negated
}

// sharedTies returns the ties of the later parts of a side, as in "caused by rain and landslides"
// and "killing four and injuring ten".
func (s *sentence) sharedTies(ties []tie) []tie {
	var shared []tie
	for _, t := range ties {
		for i := range s.Words {
			w := &s.Words[i]
			if w.Deprel != "conj" || i == t.cause || i == t.effect || s.lemma(s.Child(i, "cc")) == "but" {
				continue
			}
			next := t
			switch {
			case w.Head == t.cause && s.isNoun(i) && s.isNoun(t.cause):
				next.cause = i
			case w.Head == t.effect && s.isNoun(i) && s.isNoun(t.effect) && t.plain:
				next.effect = i
			case w.Head == t.effect && mishaps[s.lemma(i)] && (mishaps[s.lemma(t.effect)] || t.phrase == "participle"):
				next.effect = i
			default:
				continue
			}
			if !s.idle(next) {
				shared = append(shared, next)
			}
		}
		// In "four were killed and ten injured in the blast", the parser gives the blast to the second verb alone.
		if w := &s.Words[t.effect]; w.Deprel == "conj" && mishaps[s.lemma(t.effect)] && mishaps[s.lemma(w.Head)] {
			t.effect = w.Head
			if t.cause != t.effect && !s.idle(t) {
				shared = append(shared, t)
			}
		}
	}
	return shared
}

// connectiveTie returns the tie of the longest connective that starts at a word and joins two phrases.
func (s *sentence) connectiveTie(start int) (tie, bool) {
	for _, c := range connectives[strings.ToLower(s.Words[start].Text)] {
		words := parse.Span{Start: start, End: start + len(c.words)}
		if !s.reads(words, c.words) {
			continue
		}
		inner, ok := s.innerSide(c, words)
		if !ok {
			continue
		}
		outer, ok := s.outerSide(c, words, inner)
		if !ok {
			continue
		}
		t := tie{phrase: c.phrase, words: words, cause: outer, effect: inner, plain: c.plain}
		if c.opensCause {
			t.cause = s.antecedent(inner)
			t.effect = outer
		}
		return t, true
	}
	return tie{}, false
}

// reads reports whether a span, which may run past the sentence, has the given words in any case.
func (s *sentence) reads(span parse.Span, words []string) bool {
	same := func(w parse.Word, word string) bool { return strings.EqualFold(word, w.Text) }
	return span.End <= len(s.Words) && slices.EqualFunc(s.Words[span.Start:span.End], words, same)
}

// innerSide returns the head of the phrase that a connective opens. It fails if the words have another use here.
func (s *sentence) innerSide(c connective, words parse.Span) (int, bool) {
	inner := s.climbOut(words, words.End-1)
	if inner < words.End && !c.adverb {
		// The phrase may hang from a word of the connective, as from the "owing" of "owing to".
		inner = s.phraseUnder(words)
	}
	switch {
	case inner < 0:
		return -1, false
	case c.sense != "" && !s.means(words.Start, inner, c.sense):
		return -1, false
	case c.phrase == "due to" && s.tokens[words.End-1].UPOS == "PART":
		// "Is due to open" tells of a plan.
		return -1, false
	case (c.phrase == "when" || c.phrase == "if") && s.Words[inner].Deprel != "advcl":
		// "The day when" and "asked if" tell of no order.
		return -1, false
	case c.phrase == "if" && s.lemmaIn(words.Start-1, "as", "ask", "know", "see", "unclear"):
		return -1, false
	case c.phrase == "as" && !s.givesCircumstance(words.Start, inner):
		return -1, false
	case c.phrase == "over" && !s.isGrievance(words.Start, inner):
		return -1, false
	case c.phrase == "to" && s.isMotive(inner):
		// The motive is the cause, though any other purpose comes after the deed.
		return -1, false
	}
	return inner, true
}

// givesCircumstance reports whether a word is the "as" of "fled as the fire spread", and not of "served as mayor"
// or "as he said".
func (s *sentence) givesCircumstance(as, inner int) bool {
	clause := s.Words[as].Deprel == "mark" && s.Words[inner].Deprel == "advcl" && s.has(inner, "nsubj")
	compares := s.lemmaIn(as+1, "if", "though", "well") || s.lemmaIn(as-1, "such", "so") || s.lemma(as-2) == "as"
	return clause && !compares && !reports[s.lemma(inner)]
}

// isGrievance reports whether a word is the "over" of "resigned over the leak", and not of "presided over it".
func (s *sentence) isGrievance(over, inner int) bool {
	governor := s.Words[inner].Head
	literal := s.lemmaIn(governor, "preside", "take", "hand", "fly", "win", "victory", "control", "spread", "pass")
	return s.Words[over].Deprel == "case" && s.tokens[inner].Kind != "time" && !s.IsNumber(over+1) && !literal
}

// outerSide returns the head of the phrase to which a connective joins the inner side.
// For an adverb it may be -1, which is the sentence before.
func (s *sentence) outerSide(c connective, words parse.Span, inner int) (int, bool) {
	outer := s.climbOut(words, s.Words[inner].Head)
	// In "not because of A but because of B", B hangs from A, and is a cause of what A hangs from.
	if c.opensCause && outer >= 0 && s.Words[inner].Deprel == "conj" {
		switch {
		case s.relationIn(outer, "obl", "advcl", "nmod"):
			outer = s.Words[outer].Head
		case s.isNoun(outer) && s.has(outer, "cop"):
			outer = s.Child(outer, "nsubj")
		}
	}
	if subject := s.copulaSubject(words, inner); subject >= 0 && (outer < 0 || c.plain && s.isNoun(inner)) {
		outer = subject
	}
	if c.adverb {
		return outer, outer < 0 || s.relationIn(inner, "conj", "parataxis", "advcl")
	}
	return outer, outer >= 0
}

// climbOut returns the first word at or above word i that is outside a span, or -1.
func (s *sentence) climbOut(span parse.Span, i int) int {
	for span.Contains(i) {
		i = s.Words[i].Head
	}
	return i
}

// phraseUnder returns the head of the first noun phrase that follows a span and depends on it, or -1.
func (s *sentence) phraseUnder(span parse.Span) int {
	for i := span.End; i < len(s.Words); i++ {
		if w := &s.Words[i]; span.Contains(w.Head) && (w.Deprel == "obl" || w.Deprel == "nmod") {
			return i
		}
	}
	return -1
}

// copulaSubject returns "the delay" in "the delay was due to fog", given the connective and the inner side, or -1.
func (s *sentence) copulaSubject(connective parse.Span, inner int) int {
	for i := range s.Words {
		if i != inner && !connective.Contains(i) {
			continue
		}
		if copula := s.Child(i, "cop"); copula >= 0 && copula < connective.Start {
			return s.Child(i, "nsubj")
		}
	}
	return -1
}

// senseRoles has the PropBank role of a phrase that is opened by a connective in a sense.
var senseRoles = map[string]string{"reason": "ARGM-CAU", "purpose": "ARGM-PRP"}

// means reports whether the annotator took an ambiguous word in a sense, by
// its tag or by the role of the phrase that it opens.
func (s *sentence) means(word, inner int, sense string) bool {
	if s.tokens[word].Connective == sense {
		return true
	}
	if s.Words[word].Head != inner {
		return false
	}
	for _, p := range s.Predicates {
		for _, a := range p.Arguments {
			if a.Head == inner && a.Start == word && a.Role == senseRoles[sense] {
				return true
			}
		}
	}
	return false
}
