package abstract

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// A tie is a connective and the head words of its two sides.
type tie struct {
	phrase string
	// words are those of the connective. They are no events, unless it is a verb.
	words parse.Span
	// A cause of -1 is the sentence before.
	cause, effect int
	plain         bool
}

func (t tie) vagueness() int {
	if t.phrase == "and" {
		return 1
	}
	return 0
}

func (s *sentence) ties() []tie {
	var ties []tie
	for i := 0; i < len(s.Words); i++ {
		if t, ok := s.verbTie(i); ok {
			ties = append(ties, t)
		} else if t, ok := s.connectiveTie(i); ok {
			if !s.denied(t) {
				ties = append(ties, t)
			}
			i = t.words.End - 1
		}
	}
	// Where two ties join the same events, as in "and therefore", the first names the link.
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Compare(a.vagueness(), b.vagueness()) })
	for _, p := range s.Predicates {
		ties = append(ties, s.impliedTies(p)...)
	}
	return ties
}

func (s *sentence) connectiveTie(start int) (tie, bool) {
	for _, c := range connectives[strings.ToLower(s.Words[start].Text)] {
		end := start + len(c.words)
		if end > len(s.Words) || !slices.EqualFunc(c.words, s.Words[start:end], func(a string, w parse.Word) bool { return strings.EqualFold(a, w.Text) }) {
			continue
		}
		outside := func(i int) int {
			for start <= i && i < end {
				i = s.Words[i].Head
			}
			return i
		}
		inner := outside(end - 1)
		// The phrase may hang from a word of the connective, as from the "owing" of "owing to".
		below := slices.IndexFunc(s.Words[end:], func(w parse.Word) bool {
			return start <= w.Head && w.Head < end && (w.Deprel == "obl" || w.Deprel == "nmod")
		})
		if inner < end && below >= 0 && !c.adverb {
			inner = end + below
		}
		if inner < 0 || inner < start && !c.adverb || c.sense != "" && !s.means(start, inner, c.sense) {
			continue
		}
		// "Is due to open" tells of a plan.
		if c.phrase == "due to" && s.tokens[end-1].UPOS == "PART" {
			continue
		}
		// "The day when" and "asked when" tell of no order.
		if c.phrase == "when" && s.Words[inner].Deprel != "advcl" {
			continue
		}
		outer := outside(s.Words[inner].Head)
		if outer < 0 {
			// In "the delay was due to fog", the subject is the other side.
			outer = s.copulaSubject(inner, start, end)
		}
		if relation := s.Words[inner].Relation(); c.adverb && outer >= 0 && relation != "conj" && relation != "parataxis" && relation != "advcl" || outer < 0 && !c.adverb {
			continue
		}
		t := tie{c.phrase, parse.Span{Start: start, End: end}, outer, inner, c.plain}
		if c.opensCause {
			t.cause, t.effect = inner, outer
		}
		return t, true
	}
	return tie{}, false
}

func (s *sentence) copulaSubject(inner, start, end int) int {
	for i := range s.Words {
		if cop := s.Child(i, "cop"); cop >= 0 && cop < start && (i == inner || start <= i && i < end) {
			return s.Child(i, "nsubj")
		}
	}
	return -1
}

var senseRoles = map[string]string{"reason": "ARGM-CAU", "purpose": "ARGM-PRP"}

// means reports whether the annotator took an ambiguous word in a sense, by
// its tag or by the role of the phrase that it opens.
func (s *sentence) means(word, inner int, sense string) bool {
	return s.tokens[word].Connective == sense || s.Words[word].Head == inner && slices.ContainsFunc(s.Predicates, func(p parse.Predicate) bool {
		return slices.ContainsFunc(p.Arguments, func(a parse.Argument) bool { return a.Head == inner && a.Start == word && a.Role == senseRoles[sense] })
	})
}
