package abstract

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/lang/parse"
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
	return ties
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
			t.cause, t.effect = inner, outer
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
	case c.phrase == "when" && s.Words[inner].Deprel != "advcl":
		// "The day when" and "asked when" tell of no order.
		return -1, false
	}
	return inner, true
}

// outerSide returns the head of the phrase to which a connective joins the inner side.
// For an adverb it may be -1, which is the sentence before.
func (s *sentence) outerSide(c connective, words parse.Span, inner int) (int, bool) {
	outer := s.climbOut(words, s.Words[inner].Head)
	if outer < 0 {
		outer = s.copulaSubject(words, inner)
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
