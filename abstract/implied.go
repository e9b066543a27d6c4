package abstract

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

var (
	// mishaps befall their ARG1.
	mishaps = text.Set(`kill die injure wound hurt perish drown damage destroy displace trap strand burn gut hospitalize
		hospitalise maim bury dead miss`)
	// results tell what an event does to the world, as opposed to what it shows, says or is about.
	results = text.Set(`affect anger batter block break bring claim close collapse cost create cripple cut delay
		derail devastate disrupt down drive end engulf evacuate flatten flood ground halt hamper hit impact inundate
		knock leave level make oust overthrow paralyse paralyze prevent produce push raise ravage reduce send set
		shatter shut sink slow spill stop submerge sweep threaten topple worsen wreck`)
	// motives tell what somebody wants or objects to, which is why they act.
	motives = text.Set(`accuse allege blame cite condemn decry demand denounce fear object oppose protest resent seek
		mourn urge call press`)
	// stirs tell how an event moves somebody to act, as in "angered by the ban, they marched".
	stirs = text.Set(`alarm anger drive enrage frustrate incense infuriate inspire irk motivate outrage prompt provoke
		spur unnerve upset`)
	// protests are held against their cause.
	protests = text.Set(`protest demonstrate demonstration march rally strike riot revolt rebel agitate agitation
		boycott picket walkout sit-in uprising retaliate retaliation complain complaint`)
)

// impliedTies returns the ties that make a predicate an effect, though the text has no connective.
// Each tie is named for its preposition, or for its grammar.
func (s *sentence) impliedTies(p parse.Predicate) []tie {
	ties := append(s.prepositionTies(p.Word, s.isHarm(p)), s.motiveTies(p)...)
	verb := p.Word
	phrase, _ := s.causalPhrase(verb)
	if _, causal := causalVerbs[phrase]; s.isVerb(verb) && !causal && (s.isHarm(p) || results[s.lemma(verb)]) {
		// "The blast killed four."
		agent := s.agent(p)
		if agent >= 0 && s.tokens[agent].Kind == "event" && !lexicon.Light(s.lemma(verb)) {
			ties = append(ties, tie{phrase: "subject", cause: agent, effect: verb})
		}
		if s.isResultParticiple(p) {
			ties = append(ties, tie{phrase: "participle", cause: s.Words[verb].Head, effect: verb})
		}
	}
	if len(ties) > 0 && s.doubted(verb) {
		return nil
	}
	return ties
}

// agent returns the head of the ARG0 of a verb, or else of the subject of a verb that has an object, or -1.
func (s *sentence) agent(p parse.Predicate) int {
	if a := argument(p, "ARG0"); a != nil && argument(p, "ARG1") != nil {
		return a.Head
	}
	if s.has(p.Word, "obj") {
		return s.antecedent(s.Child(p.Word, "nsubj"))
	}
	return -1
}

// prepositionTies returns the ties of the phrases that give a word's grounds, as in "jailed for fraud".
func (s *sentence) prepositionTies(word int, harm bool) []tie {
	var ties []tie
	lemma := s.lemma(word)
	for i := range s.Words {
		if s.Words[i].Head != word || !s.relationIn(i, "obl", "nmod", "advcl") {
			continue
		}
		preposition := s.preposition(i)
		cause := s.antecedent(i)
		isEvent := s.tokens[cause].Kind == "event"
		givesGrounds := grounds[lemma+" "+preposition] && !s.isNoun(word)
		// "Died in the crash" gives a cause, and "spoke in the debate" only a place.
		harmedIn := harm && isEvent && (preposition == "in" || preposition == "during")
		harmedBy := mishaps[lemma] && isEvent && (preposition == "by" || preposition == "from")
		opposed := protests[lemma] && (preposition == "against" || preposition == "over")
		if givesGrounds || harmedIn || harmedBy || opposed {
			ties = append(ties, tie{phrase: preposition, cause: cause, effect: word})
		}
	}
	return ties
}

// motiveTies returns the ties of a predicate that gives somebody's motive for the deed that it depends on.
func (s *sentence) motiveTies(p parse.Predicate) []tie {
	w := &s.Words[p.Word]
	lemma := s.lemma(p.Word)
	if !s.isVerb(p.Word) {
		return nil
	}
	var ties []tie
	// "They protested the arrest."
	grievance := s.Child(p.Word, "obj")
	if lemma == "protest" && grievance >= 0 {
		ties = append(ties, tie{phrase: "object", cause: grievance, effect: p.Word})
	}
	if !s.relationIn(p.Word, "advcl", "acl", "xcomp") || s.has(p.Word, "nsubj") {
		return ties
	}
	switch agent := s.byPhrase(p.Word); {
	case stirs[lemma] && agent >= 0 && w.Deprel == "advcl":
		ties = append(ties, tie{phrase: lemma, cause: agent, effect: w.Head})
	case s.isMotive(p.Word):
		// What is protested against has happened, and so says more than the protest does.
		against := s.child(p.Word, func(i int, _ *parse.Word) bool { return s.preposition(i) == "against" })
		grievance = max(grievance, against)
		if lemma == "protest" && grievance >= 0 {
			ties = append(ties, tie{phrase: "motive", cause: grievance, effect: w.Head})
		}
		ties = append(ties, tie{phrase: "motive", cause: p.Word, effect: w.Head})
	}
	return ties
}

// isMotive reports whether a verb is like "demanding" or "to demand" in "they marched, demanding a vote".
func (s *sentence) isMotive(verb int) bool {
	w := &s.Words[verb]
	if !motives[s.lemma(verb)] || w.Head < 0 || reports[s.lemma(w.Head)] || s.negated(verb) {
		return false
	}
	if s.lemma(verb-1) == "to" {
		return w.Deprel == "advcl" && !s.lemmaIn(verb, "seek", "call") || protests[s.lemma(w.Head)]
	}
	bare := s.tokens[verb].XPOS == "VBG" && !s.has(verb, "mark") && !s.has(verb, "aux")
	return bare && (w.Deprel == "advcl" || protests[s.lemma(w.Head)])
}

// isResultParticiple reports whether a predicate is like "killing" in "the bus crashed, killing four".
// A participle with a clause after it, as in "he left, claiming that he was ill", tells of no result.
func (s *sentence) isResultParticiple(p parse.Predicate) bool {
	w := &s.Words[p.Word]
	participle := w.Deprel == "advcl" && s.tokens[p.Word].XPOS == "VBG" && !s.has(p.Word, "mark")
	isLaterClause := func(a parse.Argument) bool { return s.Words[a.Head].Deprel == "ccomp" && a.Head > p.Word }
	return participle && w.Head < p.Word && !slices.ContainsFunc(p.Arguments, isLaterClause)
}

// isHarm reports whether a predicate is a bad thing that befalls its ARG1.
func (s *sentence) isHarm(p parse.Predicate) bool {
	t := &s.tokens[p.Word]
	befalls := argument(p, "ARG1") != nil && (argument(p, "ARG0") == nil || t.XPOS == "VBN")
	listed := mishaps[s.lemma(p.Word)] || s.lemmaIn(p.Word, "death", "injury")
	return listed || s.isVerb(p.Word) && t.Polarity == "NEG" && befalls
}

// antecedent returns the word that a "which" or a "that" stands for. Any other word, or -1, is returned as it is.
func (s *sentence) antecedent(word int) int {
	if word < 0 || s.tokens[word].XPOS != "WDT" {
		return word
	}
	for i := word; s.Words[i].Head >= 0; i = s.Words[i].Head {
		if s.relationIn(i, "acl", "advcl", "parataxis") && i != word {
			return s.Words[i].Head
		}
	}
	return word
}
