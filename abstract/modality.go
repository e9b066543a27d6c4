package abstract

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A word from these lists leaves open the event that it depends on.
var (
	modals = text.Set("may might can could shall should will would must ought")
	hedges = text.Set(`possibly perhaps probably maybe allegedly supposedly purportedly potentially likely hopefully
		possible potential alleged planned proposed suspected expected feared attempted threatened scheduled future
		upcoming forthcoming imminent impending`)
	conditions = text.Set("if unless whether lest provided provide assume suppose")
)

// modality says whether the text gives an event as having happened.
func (s *sentence) modality(word int) string {
	standing := s.standing(word)
	if s.negated(word) {
		return flip(standing)
	}
	return standing
}

// flip swaps Asserted and Negated, and leaves Possible as it is.
func flip(modality string) string {
	switch modality {
	case schemas.Asserted:
		return schemas.Negated
	case schemas.Negated:
		return schemas.Asserted
	}
	return modality
}

// standing returns the modality of an event before its own "not" is counted.
func (s *sentence) standing(word int) string {
	w := &s.Words[word]
	switch {
	case s.hedged(word):
		return schemas.Possible
	case s.nearlyHappened(word):
		return schemas.Negated
	case w.Head < 0:
		return schemas.Asserted
	case w.Deprel == "conj":
		return s.conjunctStanding(word)
	case s.infinitive(word):
		return s.infinitiveStanding(word)
	}
	return s.governedStanding(word)
}

// conjunctStanding returns the standing of a later part of a coordination.
// In "may arrest and charge him" one "may" serves both verbs, and so does the "if" or the "that" of a clause.
func (s *sentence) conjunctStanding(word int) string {
	first := s.Words[word].Head
	isFiniteAuxiliary := func(i int, w *parse.Word) bool { return w.Relation() == "aux" && s.finite(i) }
	ownClause := s.finite(word) || s.hasChild(word, isFiniteAuxiliary) || s.has(word, "nsubj")
	switch {
	case !ownClause || s.conditional(first):
		return s.standing(first)
	case s.Words[first].Deprel == "ccomp":
		return s.governedStanding(first)
	}
	return schemas.Asserted
}

// nearlyHappened reports whether a verb has "almost" or "nearly" before it.
func (s *sentence) nearlyHappened(word int) bool {
	return s.isVerb(word) && s.hasChild(word, func(i int, w *parse.Word) bool {
		return i < word && w.Deprel == "advmod" && s.lemmaIn(i, "almost", "nearly")
	})
}

func (s *sentence) finite(word int) bool {
	switch s.tokens[word].XPOS {
	case "VBD", "VBZ", "VBP", "MD":
		return true
	}
	return false
}

func (s *sentence) infinitive(word int) bool {
	if s.tokens[word].XPOS == "VB" && s.lemma(word-1) == "to" {
		return true
	}
	return s.hasChild(word, func(i int, w *parse.Word) bool { return w.Deprel == "mark" && s.tokens[i].UPOS == "PART" })
}

// conditional reports whether a clause opens with "if", "in case" or the like.
func (s *sentence) conditional(word int) bool {
	return s.hasChild(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "mark" && (conditions[s.lemma(i)] || s.lemma(i) == "in" && s.lemma(i+1) == "case")
	})
}

// hedged reports whether the words of an event's own clause leave it open.
func (s *sentence) hedged(word int) bool {
	if s.conditional(word) {
		return true
	}
	isRoot := s.Words[word].Head < 0
	if isRoot && (s.infinitive(word) || s.orders(word) || s.asks(word)) {
		return true
	}
	return s.hasChild(word, func(i int, child *parse.Word) bool {
		switch child.Relation() {
		case "aux":
			// "Could not be reached" says that it was not.
			unable := s.lemmaIn(i, "can", "could") && s.negated(word)
			return modals[s.lemma(i)] && !unable
		case "advmod", "amod":
			return hedges[strings.ToLower(child.Text)]
		case "advcl":
			// An event in the past tense did happen, whatever its condition.
			return s.tokens[word].XPOS != "VBD" && s.setsCondition(i)
		}
		return false
	})
}

// setsCondition reports whether the main clause depends on a condition, as it does not after "whether" or "even if".
func (s *sentence) setsCondition(clause int) bool {
	return s.conditional(clause) && s.preposition(clause) != "whether" && s.lemma(s.Child(clause, "advmod")) != "even"
}

// orders reports whether a main verb is in the imperative.
func (s *sentence) orders(root int) bool {
	return s.tokens[root].XPOS == "VB" && !s.has(root, "nsubj") && !s.has(root, "expl")
}

// asks reports whether a question leaves its main verb open. "Did he go?" does, and "why did he go?" does not.
func (s *sentence) asks(root int) bool {
	auxiliary := s.Child(root, "aux")
	inverted := auxiliary >= 0 && auxiliary < s.Child(root, "nsubj")
	if !inverted || s.tokens[max(auxiliary-1, 0)].UPOS == "ADV" {
		return false
	}
	return slices.ContainsFunc(s.Words[root:], func(w parse.Word) bool { return w.Text == "?" })
}
