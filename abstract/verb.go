package abstract

import "ensue/internal/lang/parse"

// verbTie reads "the storm caused the outage", its passive, and "it rained, causing floods".
func (s *sentence) verbTie(verb int) (tie, bool) {
	if !s.isVerb(verb) {
		return tie{}, false
	}
	phrase, object := s.causalPhrase(verb)
	subjectIsCause, ok := causalVerbs[phrase]
	if !ok || s.doubted(verb) || s.refuted(verb) && !s.deniesOneCause(verb) {
		return tie{}, false
	}
	subject := s.Child(verb, "nsubj")
	// In "a storm that caused it" and "it rained, causing floods", the subject is what the verb hangs from.
	if subject < 0 || s.tokens[subject].XPOS == "WDT" {
		subject = s.Words[verb].Head
	}
	switch {
	case object < 0:
		subject, object = s.activeSides(verb, subject)
	case takesBothSides[phrase] && s.has(verb, "obj"):
		subject = s.Child(verb, "obj")
	}
	if s.deniesOneCause(verb) {
		object = s.Child(verb, "nsubj")
		subject = s.rival(verb)
	}
	if subject < 0 || object < 0 {
		return tie{}, false
	}
	// What follows something is not always an event, nor its effect.
	t := tie{phrase: phrase, cause: subject, effect: object, plain: phrase != "follow"}
	if !subjectIsCause {
		t.cause, t.effect = object, subject
	}
	// "This led to a strike" gives the sentence before as the cause.
	if s.tokens[t.cause].UPOS == "PRON" && s.lemmaIn(t.cause, "this", "that") && s.Words[verb].Head < 0 {
		t.cause = -1
	}
	return t, true
}

// deniesOneCause reports whether a verb is like "caused" in "was caused not by frost but by a leak".
func (s *sentence) deniesOneCause(verb int) bool {
	return s.tokens[verb].XPOS == "VBN" && s.byPhrase(verb) >= 0 && s.rival(verb) >= 0
}

// rival returns the head of the phrase that "but by" opens after a verb, or -1.
func (s *sentence) rival(verb int) int {
	for i := verb + 1; i < len(s.Words); i++ {
		if s.lemma(i-1) == "but" && s.lemma(i) == "by" {
			return s.Words[i].Head
		}
	}
	return -1
}

// nounTie reads "the leak was the cause of the fire" and "the fire was the result of a leak".
func (s *sentence) nounTie(noun int) (tie, bool) {
	lemma := s.lemma(noun)
	subjectIsCause, ok := causalNouns[lemma]
	if !ok || !s.isNoun(noun) {
		return tie{}, false
	}
	complement := s.child(noun, func(i int, w *parse.Word) bool {
		return i > noun && (w.Deprel == "nmod" && s.preposition(i) != "in" || w.Relation() == "acl")
	})
	// The noun is the predicate, or else the subject, as in "the cause of the fire was a leak".
	predicate := noun
	other := s.Child(noun, "nsubj")
	if s.Words[noun].Deprel == "nsubj" {
		predicate = s.Words[noun].Head
		other = predicate
	}
	if complement < 0 || other < 0 || !s.has(predicate, "cop") || !s.isNoun(other) || s.refuted(predicate) {
		return tie{}, false
	}
	t := tie{phrase: lemma, cause: other, effect: complement, plain: true}
	if !subjectIsCause {
		t.cause, t.effect = complement, other
	}
	return t, true
}

// byPhrase returns the head of the phrase that names a passive verb's agent, or -1.
func (s *sentence) byPhrase(verb int) int {
	return s.child(verb, func(i int, w *parse.Word) bool { return w.Relation() == "obl" && s.preposition(i) == "by" })
}

// causalPhrase returns a verb's key in causalVerbs, such as "lead to", and the object of the preposition.
// If no preposition makes the verb causal, it returns the lemma, with any particle that does, and -1.
func (s *sentence) causalPhrase(verb int) (phrase string, object int) {
	lemma := s.lemma(verb)
	object = s.child(verb, func(i int, _ *parse.Word) bool {
		_, ok := causalVerbs[lemma+" "+s.preposition(i)]
		return ok && i > verb
	})
	// The parser often hangs the phrase on the direct object, as in "blamed the delay on fog".
	if direct := s.Child(verb, "obj"); object < 0 && direct >= 0 {
		object = s.child(direct, func(i int, _ *parse.Word) bool { return takesBothSides[lemma+" "+s.preposition(i)] })
	}
	if object < 0 {
		particle := s.child(verb, func(_ int, w *parse.Word) bool { return w.Deprel == "compound:prt" })
		if _, ok := causalVerbs[lemma+" "+s.lemma(particle)]; ok {
			return lemma + " " + s.lemma(particle), -1
		}
		return lemma, -1
	}
	return lemma + " " + s.preposition(object), object
}

// activeSides returns the subject and the object that a verb would have in the active voice, given its written subject.
func (s *sentence) activeSides(verb, written int) (subject, object int) {
	agent := s.byPhrase(verb)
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
