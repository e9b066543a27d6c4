package abstract

import (
	"slices"
	"strings"

	"ensue/internal/parse"
	"ensue/internal/text"
	"ensue/schemas"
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

var doubts = text.Set("deny dispute doubt reject refute dismiss")

// denied reports whether the text rules a cause out, as "not because" and "denied that" do.
func (s *sentence) denied(t tie) bool {
	if s.lemma(t.words.Start-1) == "not" {
		return true
	}
	return s.doubted(t.cause) || s.doubted(t.effect)
}

func (s *sentence) doubted(word int) bool {
	if word < 0 || s.Words[word].Relation() != "ccomp" && s.Words[word].Relation() != "acl" {
		return false
	}
	above := s.Words[word].Head
	return doubts[s.lemma(above)] != s.negated(above)
}

// verbTie reads "the storm caused the outage", its passive, and "it rained, causing floods".
func (s *sentence) verbTie(verb int) (tie, bool) {
	if s.tokens[verb].UPOS != "VERB" {
		return tie{}, false
	}
	phrase := s.lemma(verb)
	object := s.child(verb, func(i int, w *parse.Word) bool {
		_, ok := causalVerbs[phrase+" "+s.preposition(i)]
		return ok && i > verb
	})
	if object >= 0 {
		phrase += " " + s.preposition(object)
	}
	forward, ok := causalVerbs[phrase]
	if !ok || s.negated(verb) || s.doubted(verb) {
		return tie{}, false
	}
	subject := s.Child(verb, "nsubj")
	if subject < 0 || s.tokens[subject].XPOS == "WDT" {
		subject = s.Words[verb].Head
	}
	agent := s.child(verb, func(i int, w *parse.Word) bool { return w.Relation() == "obl" && s.preposition(i) == "by" })
	clause := s.Child(verb, "xcomp")
	switch {
	case object >= 0:
	case agent >= 0 && s.tokens[verb].XPOS == "VBN" && clause >= 0:
		subject, object = agent, clause
	case agent >= 0 && s.tokens[verb].XPOS == "VBN":
		subject, object = agent, subject
	case clause >= 0:
		object = clause
	default:
		object = s.Child(verb, "obj")
	}
	if !forward {
		subject, object = object, subject
	}
	return tie{phrase: phrase, cause: subject, effect: object, plain: true}, subject >= 0 && object >= 0
}

// links returns the ties whose two sides are events. The map gives the event
// of each word that has one, and previous is that of the sentence before.
func (s *sentence) links(ties []tie, at map[int]int, previous int) []schemas.Link {
	var links []schemas.Link
	for _, t := range ties {
		l := schemas.Link{Cause: previous, Effect: s.eventBelow(at, t.effect), Connective: t.phrase}
		if t.cause >= 0 {
			l.Cause = s.eventBelow(at, t.cause)
		}
		// A phrase is often hung on the object of the verb that it belongs to.
		if w := &s.Words[t.effect]; l.Effect < 0 && t.cause >= 0 && s.Words[t.cause].Head == t.effect && (w.Deprel == "obj" || w.Deprel == "obl") {
			l.Effect = s.eventBelow(at, w.Head)
		}
		if l.Cause >= 0 && l.Effect >= 0 && l.Cause != l.Effect && !slices.Contains(links, l) {
			links = append(links, l)
		}
	}
	return links
}

// eventBelow returns the event that a phrase is about, as "days of protests"
// is about the protests, or -1.
func (s *sentence) eventBelow(at map[int]int, head int) int {
	if e, ok := at[head]; ok {
		return e
	}
	if head < 0 {
		return -1
	}
	below := s.child(head, func(i int, w *parse.Word) bool {
		_, ok := at[i]
		return ok && (w.Deprel == "nmod" && s.preposition(i) == "of" || s.tokens[head].UPOS == "VERB" && (w.Deprel == "xcomp" || w.Deprel == "obj"))
	})
	if below < 0 {
		return -1
	}
	return at[below]
}
