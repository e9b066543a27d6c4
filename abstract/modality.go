package abstract

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// Each list says what a word makes of an event that depends on it.
var (
	modals = text.Set("may might can could shall should will would must ought")
	hedges = text.Set(`possibly perhaps probably maybe allegedly supposedly purportedly potentially likely hopefully
		possible potential alleged planned proposed suspected expected feared attempted threatened scheduled future upcoming forthcoming imminent impending`)
	conditions = text.Set("if unless whether lest provided provide assume suppose")

	// The text does not vouch for what is feared, planned, denied and so on.
	unsure = text.Set(`accuse accusation advise aim allege allegation anticipate appeal ask assume assumption await bid believe belief chance claim
		concern concerned consider contemplate danger demand denial deny discuss dispute doubt envisage expect expectation face fear afraid
		forecast hope imagine intend intention likelihood likely plan pledge possibility possible postpone predict prediction promise proposal
		propose prospect recommend refute request risk rumor rumour schedule seek speculate speculation suggest suspect suspicion think threat
		threaten unlikely urge vow want warn warning wish wonder worry worried`)
	// These do so only with their preposition.
	unsureWith = map[string]string{"call": "for", "charge": "with", "prepare": "for", "push": "for", "press": "for", "brace": "for", "wait": "for", "try": "for"}
	// An infinitive is only possible, unless it follows one of these.
	achieves = text.Set(`able begin cause cease come compel continue dare discover find force get go happen help lead live manage oblige
		proceed prompt prove remember start turn use`)
	ranks = text.Set("first second third last only")
	// What follows these did not happen: as an infinitive, or in any form.
	fails  = text.Set("fail failure refuse refusal decline forget neglect unable inability")
	averts = text.Set("prevent avoid avert foil thwart cancel scrap preclude")
	// So too with these and "from".
	bars = text.Set("prevent stop bar ban block keep prohibit refrain deter")
)

// modality says whether the text gives an event as having happened.
func (s *sentence) modality(word int) string {
	own := s.negated(word)
	switch above := s.standing(word); {
	case above == schemas.Possible:
		return above
	case own != (above == schemas.Negated):
		return schemas.Negated
	}
	return schemas.Asserted
}

// standing is the modality of an event before its own "not" is counted.
func (s *sentence) standing(word int) string {
	w := &s.Words[word]
	switch {
	case s.hedged(word):
		return schemas.Possible
	case s.child(word, func(i int, w *parse.Word) bool {
		return i < word && w.Deprel == "advmod" && (s.lemma(i) == "almost" || s.lemma(i) == "nearly")
	}) >= 0 && s.tokens[word].UPOS == "VERB":
		return schemas.Negated
	case w.Head < 0:
		return schemas.Asserted
	case w.Deprel == "conj":
		// In "may arrest and charge him" one "may" serves both, and so does the "if" or the "that" of a clause.
		tensed := s.finite(word) || s.child(word, func(i int, w *parse.Word) bool { return w.Relation() == "aux" && s.finite(i) }) >= 0
		if !tensed && s.Child(word, "nsubj") < 0 || s.conditional(w.Head) {
			return s.standing(w.Head)
		} else if s.Words[w.Head].Deprel == "ccomp" {
			return s.governed(w.Head)
		}
		return schemas.Asserted
	case s.infinitive(word):
		return s.afterTo(word)
	}
	return s.governed(word)
}

func (s *sentence) finite(word int) bool {
	return slices.Contains([]string{"VBD", "VBZ", "VBP", "MD"}, s.tokens[word].XPOS)
}

func (s *sentence) infinitive(word int) bool {
	return s.tokens[word].XPOS == "VB" && s.lemma(word-1) == "to" ||
		s.child(word, func(i int, w *parse.Word) bool { return w.Deprel == "mark" && s.tokens[i].UPOS == "PART" }) >= 0
}

func (s *sentence) conditional(word int) bool {
	return s.child(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "mark" && (conditions[s.lemma(i)] || s.lemma(i) == "in" && s.lemma(i+1) == "case")
	}) >= 0
}

// hedged reports whether the words of an event's own clause leave it open.
func (s *sentence) hedged(word int) bool {
	w := &s.Words[word]
	if s.conditional(word) || w.Head < 0 && (s.infinitive(word) || s.asks(word)) {
		return true
	}
	return s.child(word, func(i int, child *parse.Word) bool {
		switch child.Relation() {
		case "aux":
			// "Could not be reached" says that it was not.
			unable := (s.lemma(i) == "can" || s.lemma(i) == "could") && s.negated(word)
			return modals[s.lemma(i)] && !unable
		case "advmod", "amod":
			return hedges[strings.ToLower(child.Text)]
		case "advcl":
			return s.conditional(i) && s.preposition(i) != "whether" && s.tokens[word].XPOS != "VBD" && s.lemma(s.Child(i, "advmod")) != "even"
		}
		return false
	}) >= 0
}

// asks reports whether a main verb is an order, or a question that does not take it for granted.
func (s *sentence) asks(root int) bool {
	if s.tokens[root].XPOS == "VB" && s.Child(root, "nsubj") < 0 && s.Child(root, "expl") < 0 {
		return true
	}
	aux, subject := s.Child(root, "aux"), s.Child(root, "nsubj")
	return aux >= 0 && aux < subject && s.Words[max(aux-1, 0)].Tags[parse.UPOS] != "ADV" &&
		slices.ContainsFunc(s.Words[root:], func(w parse.Word) bool { return w.Text == "?" })
}

// afterTo returns the standing of an infinitive.
func (s *sentence) afterTo(word int) string {
	head, relation := s.Words[word].Head, s.Words[word].Relation()
	lemma, above := s.lemma(head), s.tokens[head]
	purpose := relation == "advcl" && above.UPOS != "ADJ"
	future := strings.EqualFold(above.Text, "going") && s.lemma(head+1) == "to"
	// "The first man to win" did win.
	ranked := relation == "acl" && s.child(head, func(i int, w *parse.Word) bool { return w.Deprel == "amod" && ranks[s.lemma(i)] }) >= 0
	switch {
	case purpose && s.lemma(word-2) == "only", ranked:
		return schemas.Asserted
	case purpose, future:
		return schemas.Possible
	case fails[lemma] || s.lemma(word-2) == "yet":
		return flip(s.modality(head))
	case achieves[lemma] && above.UPOS != "NOUN" || ranks[lemma]:
		return s.modality(head)
	case lemma == "have" && (above.XPOS == "VBD" || above.XPOS == "VBN") && s.modality(head) == schemas.Asserted:
		return schemas.Asserted
	}
	return schemas.Possible
}

// governed returns the standing of a clause or a noun from the word that it completes.
func (s *sentence) governed(word int) string {
	w, head := &s.Words[word], s.Words[word].Head
	lemma, relation, preposition := s.lemma(head), w.Relation(), s.preposition(word)
	noun, gerund := s.tokens[word].UPOS == "NOUN", !s.finite(word) && s.Child(word, "aux") < 0 || s.lemma(s.Child(word, "aux")) == "be" && s.Child(word, "nsubj") < 0
	object := relation == "obj" || w.Deprel == "nsubj:pass"
	clause := relation == "ccomp" || relation == "xcomp" || relation == "csubj" || w.Deprel == "acl" && s.Child(word, "nsubj") >= 0
	about := (noun || gerund) && (preposition == "of" || preposition == "about" || preposition == "against" || preposition == "for" && lemma != "face" && lemma != "accuse")
	switch {
	case averts[lemma] && (object || clause), bars[lemma] && preposition == "from" && !noun:
		if above := s.modality(head); above != schemas.Negated {
			return flip(above)
		}
		return schemas.Asserted
	case noun && s.lemma(s.Child(word, "det")) == "the" && preposition != "for":
		// "Denied the attack" does not doubt that there was one.
		return schemas.Asserted
	case (lemma == "deny" || lemma == "doubt") && s.negated(head):
		return schemas.Asserted
	case lemma == "claim" && object:
		return s.modality(head)
	case unsure[lemma] && (object || clause || about), preposition != "" && unsureWith[lemma] == preposition && (noun || gerund):
		return schemas.Possible
	case relation == "xcomp":
		return s.modality(head)
	case object && !noun:
	case object, gerund && !noun && relation == "advcl" && word > head, clause && !s.reports(head):
		if s.standing(head) == schemas.Possible {
			return schemas.Possible
		}
	}
	return schemas.Asserted
}

// "Would not say that he fled" and "can confirm that he fled" put no doubt on the flight.
var reporting = text.Set("say tell add report confirm reveal know note announce show understand remember see")

func (s *sentence) reports(word int) bool { return reporting[s.lemma(word)] && !s.conditional(word) }

func flip(modality string) string {
	switch modality {
	case schemas.Asserted:
		return schemas.Negated
	case schemas.Negated:
		return schemas.Asserted
	}
	return modality
}
