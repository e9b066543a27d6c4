package abstract

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
)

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
	// What follows something is not always an event, nor its effect.
	return tie{phrase: phrase, cause: subject, effect: object, plain: phrase != "follow"}, subject >= 0 && object >= 0
}

// impliedTies returns those that a predicate has with no connective. Each is
// named for its preposition, or for its grammar.
func (s *sentence) impliedTies(p parse.Predicate) (ties []tie) {
	verb, lemma := p.Word, s.lemma(p.Word)
	if s.tokens[verb].UPOS == "NOUN" || s.doubted(verb) {
		return nil
	}
	add := func(phrase string, cause int) { ties = append(ties, tie{phrase: phrase, cause: cause, effect: verb}) }
	for i, w := range s.Words {
		if w.Head != verb || w.Relation() != "obl" && w.Deprel != "advcl" {
			continue
		}
		switch preposition := s.preposition(i); {
		case grounds[lemma+" "+preposition] && !s.negated(verb):
			add(preposition, i)
		case preposition == "in" && s.tokens[i].Kind == "event" && s.harms(p):
			// "Died in the crash" gives a cause, and "spoke in the debate" only a place.
			add(preposition, i)
		}
	}
	if _, causal := s.verbTie(verb); causal || s.tokens[verb].UPOS != "VERB" || lexicon.Light(lemma) || s.negated(verb) {
		return ties
	}
	// "The blast killed four."
	if agent := argument(p, "ARG0"); agent != nil && argument(p, "ARG1") != nil && s.tokens[agent.Head].Kind == "event" {
		add("subject", agent.Head)
	}
	// "The bus crashed, killing four."
	if w := s.Words[verb]; w.Deprel == "advcl" && s.tokens[verb].XPOS == "VBG" && w.Head < verb && s.lemma(verb-1) == "," &&
		!slices.ContainsFunc(p.Arguments, func(a parse.Argument) bool { return s.Words[a.Head].Deprel == "ccomp" && a.Head > verb }) {
		add("participle", w.Head)
	}
	return ties
}

// harms reports whether a predicate is a bad thing that befalls its ARG1.
func (s *sentence) harms(p parse.Predicate) bool {
	t := s.tokens[p.Word]
	return t.Polarity == "NEG" && argument(p, "ARG1") != nil && (argument(p, "ARG0") == nil || t.XPOS == "VBN")
}
