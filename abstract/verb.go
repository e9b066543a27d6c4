package abstract

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
)

// verbTie reads "the storm caused the outage", its passive, and "it rained, causing floods".
func (s *sentence) verbTie(verb int) (tie, bool) {
	if !s.isVerb(verb) {
		return tie{}, false
	}
	phrase, object := s.causalPhrase(verb)
	subjectIsCause, ok := causalVerbs[phrase]
	if !ok || s.negated(verb) || s.doubted(verb) {
		return tie{}, false
	}
	subject := s.Child(verb, "nsubj")
	// In "a storm that caused it" and "it rained, causing floods", the subject is what the verb hangs from.
	if subject < 0 || s.tokens[subject].XPOS == "WDT" {
		subject = s.Words[verb].Head
	}
	if object < 0 {
		subject, object = s.activeSides(verb, subject)
	}
	if subject < 0 || object < 0 {
		return tie{}, false
	}
	// What follows something is not always an event, nor its effect.
	t := tie{phrase: phrase, cause: subject, effect: object, plain: phrase != "follow"}
	if !subjectIsCause {
		t.cause, t.effect = object, subject
	}
	return t, true
}

// causalPhrase returns a verb's key in causalVerbs, such as "lead to", and the object of the preposition.
// If no preposition makes the verb causal, it returns the bare lemma and -1.
func (s *sentence) causalPhrase(verb int) (phrase string, object int) {
	lemma := s.lemma(verb)
	object = s.child(verb, func(i int, _ *parse.Word) bool {
		_, ok := causalVerbs[lemma+" "+s.preposition(i)]
		return ok && i > verb
	})
	if object < 0 {
		return lemma, -1
	}
	return lemma + " " + s.preposition(object), object
}

// activeSides returns the subject and the object that a verb would have in the active voice, given its written subject.
func (s *sentence) activeSides(verb, written int) (subject, object int) {
	agent := s.child(verb, func(i int, w *parse.Word) bool { return w.Relation() == "obl" && s.preposition(i) == "by" })
	passive := agent >= 0 && s.tokens[verb].XPOS == "VBN"
	clause := s.Child(verb, "xcomp")
	switch {
	case passive && clause >= 0:
		return agent, clause
	case passive:
		return agent, written
	case clause >= 0:
		return written, clause
	}
	return written, s.Child(verb, "obj")
}

// impliedTies returns the ties that make a predicate an effect, though the text has no connective.
// Each tie is named for its preposition, or for its grammar.
func (s *sentence) impliedTies(p parse.Predicate) []tie {
	verb := p.Word
	if s.isNoun(verb) || s.doubted(verb) {
		return nil
	}
	ties := s.prepositionTies(p)
	if !s.isVerb(verb) || lexicon.Light(s.lemma(verb)) || s.negated(verb) {
		return ties
	}
	if _, causal := s.verbTie(verb); causal {
		return ties
	}
	// "The blast killed four."
	agent := argument(p, "ARG0")
	if agent != nil && argument(p, "ARG1") != nil && s.tokens[agent.Head].Kind == "event" {
		ties = append(ties, tie{phrase: "subject", cause: agent.Head, effect: verb})
	}
	if s.isResultParticiple(p) {
		ties = append(ties, tie{phrase: "participle", cause: s.Words[verb].Head, effect: verb})
	}
	return ties
}

// prepositionTies returns the ties of the phrases that give a predicate's grounds, as in "jailed for fraud".
func (s *sentence) prepositionTies(p parse.Predicate) []tie {
	var ties []tie
	for i := range s.Words {
		w := &s.Words[i]
		if w.Head != p.Word || w.Relation() != "obl" && w.Deprel != "advcl" {
			continue
		}
		preposition := s.preposition(i)
		givesGrounds := grounds[s.lemma(p.Word)+" "+preposition] && !s.negated(p.Word)
		// "Died in the crash" gives a cause, and "spoke in the debate" only a place.
		harmedIn := preposition == "in" && s.tokens[i].Kind == "event" && s.harms(p)
		if givesGrounds || harmedIn {
			ties = append(ties, tie{phrase: preposition, cause: i, effect: p.Word})
		}
	}
	return ties
}

// isResultParticiple reports whether a predicate is like "killing" in "the bus crashed, killing four".
// A participle with a clause after it, as in "he left, saying that he was ill", tells of no result.
func (s *sentence) isResultParticiple(p parse.Predicate) bool {
	w := &s.Words[p.Word]
	participle := w.Deprel == "advcl" && s.tokens[p.Word].XPOS == "VBG"
	trailing := w.Head < p.Word && s.lemma(p.Word-1) == ","
	isLaterClause := func(a parse.Argument) bool { return s.Words[a.Head].Deprel == "ccomp" && a.Head > p.Word }
	return participle && trailing && !slices.ContainsFunc(p.Arguments, isLaterClause)
}

// harms reports whether a predicate is a bad thing that befalls its ARG1.
func (s *sentence) harms(p parse.Predicate) bool {
	t := &s.tokens[p.Word]
	befalls := argument(p, "ARG1") != nil && (argument(p, "ARG0") == nil || t.XPOS == "VBN")
	return t.Polarity == "NEG" && befalls
}
