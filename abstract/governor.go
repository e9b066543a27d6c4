package abstract

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A governor is the word that an event depends on. Each list says what such a word makes of the event.
var (
	// The text does not vouch for what is feared, planned, denied and so on.
	unsure = text.Set(`accuse accusation advise aim allege allegation anticipate appeal ask assume assumption await bid
		believe belief chance claim concern concerned consider contemplate danger demand denial deny discuss dispute
		doubt envisage expect expectation face fear afraid forecast hope imagine intend intention likelihood likely plan
		pledge possibility possible postpone predict prediction promise proposal propose prospect recommend refute
		request risk rumor rumour schedule seek speculate speculation suggest suspect suspicion think threat threaten
		unlikely urge vow want warn warning wish wonder worry worried`)
	// unsureWith has the words that leave an event open only with a certain preposition, as in "called for a strike".
	unsureWith = map[string]string{
		"brace":   "for",
		"call":    "for",
		"charge":  "with",
		"prepare": "for",
		"press":   "for",
		"push":    "for",
		"try":     "for",
		"wait":    "for",
	}
	// An infinitive is only possible, unless it follows a word that achieves it, or a rank.
	achieves = text.Set(`able begin cause cease come compel continue dare discover find force get go happen help lead
		live manage oblige proceed prompt prove remember start turn use`)
	ranks = text.Set("first second third last only")
	// An infinitive after a word of failing did not happen.
	fails = text.Set("fail failure refuse refusal decline forget neglect unable inability")
	// An object or a clause after a word of averting did not happen.
	averts = text.Set("prevent avoid avert foil thwart cancel scrap preclude")
	// A verb after a word of barring and "from" did not happen.
	bars = text.Set("prevent stop bar ban block keep prohibit refrain deter")
	// "Would not say that he fled" and "can confirm that he fled" put no doubt on the flight.
	reporting = text.Set("say tell add report confirm reveal know note announce show understand remember see")
)

// infinitiveStanding returns the standing that an infinitive has from its governor.
func (s *sentence) infinitiveStanding(word int) string {
	head := s.Words[word].Head
	governor := &s.tokens[head]
	lemma := s.lemma(head)
	relation := s.Words[word].Relation()
	beforeTo := s.lemma(word - 2)

	purpose := relation == "advcl" && governor.UPOS != "ADJ"
	future := strings.EqualFold(governor.Text, "going") && s.lemma(head+1) == "to"
	hadTo := lemma == "have" && (governor.XPOS == "VBD" || governor.XPOS == "VBN")
	ranked := relation == "acl" && s.hasChild(head, func(i int, w *parse.Word) bool {
		return w.Deprel == "amod" && ranks[s.lemma(i)]
	})
	switch {
	case purpose && beforeTo == "only", ranked:
		// Whoever "came only to lose" did lose, and "the first man to win" did win.
		return schemas.Asserted
	case purpose, future:
		return schemas.Possible
	case fails[lemma], beforeTo == "yet":
		return flip(s.modality(head))
	case achieves[lemma] && !s.isNoun(head), ranks[lemma]:
		return s.modality(head)
	case hadTo && s.modality(head) == schemas.Asserted:
		return schemas.Asserted
	}
	return schemas.Possible
}

// A complement describes how a clause or a noun depends on its governor.
type complement struct {
	// governor is the lemma of the governing word.
	governor              string
	relation, preposition string
	noun, gerund          bool
	// object is true of the subject of a passive too.
	object, clause bool
}

func (s *sentence) complementAt(word int) complement {
	w := &s.Words[word]
	auxiliary := s.Child(word, "aux")
	hasSubject := s.has(word, "nsubj")
	bare := auxiliary < 0 && !s.finite(word)
	afterBeing := s.lemma(auxiliary) == "be" && !hasSubject
	return complement{
		governor:    s.lemma(w.Head),
		relation:    w.Relation(),
		preposition: s.preposition(word),
		noun:        s.isNoun(word),
		gerund:      bare || afterBeing,
		object:      w.Relation() == "obj" || w.Deprel == "nsubj:pass",
		clause:      s.relationIn(word, "ccomp", "xcomp", "csubj") || w.Deprel == "acl" && hasSubject,
	}
}

// averted reports whether the governor keeps the event from happening.
func (c complement) averted() bool {
	barred := bars[c.governor] && c.preposition == "from" && !c.noun
	return barred || averts[c.governor] && (c.object || c.clause)
}

// leftOpen reports whether the governor does not vouch for the event.
func (c complement) leftOpen() bool {
	if unsure[c.governor] && (c.object || c.clause || c.isTopic()) {
		return true
	}
	return (c.noun || c.gerund) && c.preposition != "" && unsureWith[c.governor] == c.preposition
}

// isTopic reports whether the event is what the governor is about, as in "fears of a strike".
func (c complement) isTopic() bool {
	if !c.noun && !c.gerund {
		return false
	}
	switch c.preposition {
	case "of", "about", "against":
		return true
	case "for":
		// In "faces jail for the theft", the theft is a reason.
		return c.governor != "face" && c.governor != "accuse"
	}
	return false
}

// governedStanding returns the standing that a clause or a noun has from its governor.
func (s *sentence) governedStanding(word int) string {
	head := s.Words[word].Head
	c := s.complementAt(word)
	switch {
	case c.averted():
		// "Did not prevent" and "failed to prevent" both say that the event happened.
		return flip(s.modality(head))
	case c.noun && s.lemma(s.Child(word, "det")) == "the" && c.preposition != "for":
		// "Denied the attack" does not doubt that there was an attack.
		return schemas.Asserted
	case s.lemmaIn(head, "deny", "doubt") && s.negated(head):
		return schemas.Asserted
	case c.governor == "claim" && c.object:
		return s.modality(head)
	case c.leftOpen():
		return schemas.Possible
	case c.relation == "xcomp":
		return s.modality(head)
	case s.inheritsDoubt(word, c) && s.standing(head) == schemas.Possible:
		return schemas.Possible
	}
	return schemas.Asserted
}

// inheritsDoubt reports whether an event is only possible if its governor is, as in "may launch an attack".
func (s *sentence) inheritsDoubt(word int, c complement) bool {
	if c.object {
		return c.noun
	}
	head := s.Words[word].Head
	trailingParticiple := c.gerund && !c.noun && c.relation == "advcl" && word > head
	return trailingParticiple || c.clause && !s.reports(head)
}

// reports is true of a word that only passes its clause on, and sets no condition on it.
func (s *sentence) reports(word int) bool { return reporting[s.lemma(word)] && !s.conditional(word) }
