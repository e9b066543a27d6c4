package abstract

import (
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// The coder tells what did not happen, but calls a denied cause and a suspected cause alike possible.
// A suspected cause is worth a link and a denied cause is not, so these lists tell them apart.
var (
	// doubts govern a clause that they cast doubt on, unless they are negated.
	doubts = text.Set(`deny denial dispute doubt reject refute dismiss discount disprove debunk rebut contest exclude
		retract withdraw quash unlikely untrue false wrong baseless unfounded impossible myth misconception lie`)
	// trusts govern a clause that they cast doubt on only when they are negated.
	trusts = text.Set(`believe think true evidence proof sign indication suggestion prove show find indicate suggest
		mean confirm establish conclude accept agree appear seem likely clear certain case reason`)
	// sayings are nouns that only hold a clause, which stands or falls with them.
	sayings = text.Set(`claim allegation accusation assertion suggestion report rumour rumor speculation theory idea
		notion possibility belief charge fear story argument finding`)
	// wrongly are the adverbs that make any report a false report.
	wrongly = text.Set("wrongly falsely mistakenly erroneously incorrectly inaccurately wrongfully")
)

// denied reports whether the text rules out the cause that a connective gives, as "not because" does.
func (s *sentence) denied(t tie) bool {
	before := t.words.Start - 1
	if s.lemmaIn(before, "not", "than", "neither", "nor", "never") || s.lemma(before) == "even" && !t.plain {
		return true
	}
	// In "the delay was not due to fog", the "not" belongs to the connective or to the fog.
	for i := t.words.Start; i < t.words.End; i++ {
		if s.has(i, "cop") && (s.negated(i) || s.doubted(i)) {
			return true
		}
	}
	if t.cause >= 0 && s.isNoun(t.cause) && s.has(t.cause, "cop") && s.Child(t.cause, "cop") < t.words.Start {
		return s.negated(t.cause) || s.doubted(t.cause)
	}
	return s.doubted(t.cause) || s.doubted(t.effect) || s.givesRival(t)
}

// givesRival reports whether a tie is like the first in "did not close because of A, but because of B".
func (s *sentence) givesRival(t tie) bool {
	if t.cause < 0 || !s.negated(t.effect) {
		return false
	}
	for i := t.cause + 1; i < len(s.Words)-1; i++ {
		if s.lemma(i) == "but" && (s.lemma(i+1) == s.lemma(t.words.Start) || s.lemmaIn(i+1, "rather", "because")) {
			return true
		}
	}
	return false
}

// refuted reports whether the text says that what a verb or a copula tells of is not so.
func (s *sentence) refuted(word int) bool {
	return s.negated(word) || s.doubted(word) || s.modality(word) == schemas.Negated
}

// doubted reports whether a word lies in a clause that is denied or left open by what governs it.
func (s *sentence) doubted(word int) bool {
	for ; word >= 0 && s.Words[word].Head >= 0; word = s.Words[word].Head {
		w := &s.Words[word]
		switch {
		case s.hasChild(word, s.isStrayDoubt):
			return true
		case w.Deprel == "acl:relcl" && !sayings[s.lemma(w.Head)]:
			// "It was not the strike that closed it" denies its clause. Any other relative clause stands alone.
			return s.has(w.Head, "cop") && s.negated(w.Head) && s.lemma(s.Child(w.Head, "nsubj")) == "it"
		case w.Deprel == "advcl:relcl":
			return s.negated(w.Head)
		case w.Deprel == "parataxis", w.Deprel == "conj" && s.lemma(s.Child(word, "cc")) == "but":
			return false
		case s.relationIn(word, "ccomp", "acl", "csubj", "xcomp", "obj") || sayings[s.lemma(word)]:
			if s.castsDoubt(w.Head, word) {
				return true
			}
		}
	}
	return false
}

// isStrayDoubt reports whether word i is a passive such as "were rejected" that has lost its subject. The parser hangs
// it on the clause when it takes the noun of "claims that … were rejected" for a verb.
func (s *sentence) isStrayDoubt(i int, w *parse.Word) bool {
	return w.Deprel == "ccomp" && doubts[s.lemma(i)] && s.has(i, "aux") && !s.has(i, "nsubj") && !s.negated(i)
}

// castsDoubt reports whether a word casts doubt on a clause or a noun that depends on it.
func (s *sentence) castsDoubt(governor, dependent int) bool {
	// To reject a deal or to dismiss a worker is not to doubt it.
	if s.relationIn(dependent, "obj", "xcomp") && !sayings[s.lemma(dependent)] && !trusts[s.lemma(governor)] {
		return false
	}
	asked := s.hasChild(dependent, func(i int, w *parse.Word) bool {
		return w.Deprel == "mark" && s.lemmaIn(i, "whether", "if")
	})
	mistaken := s.hasChild(governor, func(i int, w *parse.Word) bool {
		return wrongly[s.lemma(i)] || w.Deprel == "amod" && doubts[s.lemma(i)]
	})
	lemma := s.lemma(governor)
	switch {
	case asked, mistaken:
		return true
	case s.negated(governor):
		return trusts[lemma]
	case lemma == "rule":
		return s.hasChild(governor, func(i int, _ *parse.Word) bool { return s.lemma(i) == "out" })
	}
	return doubts[lemma] && !s.isMerelyDescribed(governor, dependent)
}

// isMerelyDescribed reports whether a noun of doubt only has a participle, as in "a dispute caused by pay".
func (s *sentence) isMerelyDescribed(governor, dependent int) bool {
	return s.isNoun(governor) && s.relationIn(dependent, "acl") && !s.has(dependent, "nsubj")
}

// excluded reports whether a noun is ruled out as a cause or an effect, as in "not the storm" and "no injuries".
func (s *sentence) excluded(word int) bool {
	if word < 0 || s.isVerb(word) || s.has(word, "cop") {
		return false
	}
	return s.hasChild(word, func(i int, w *parse.Word) bool {
		return s.isNo(i, w) || i < word && s.lemmaIn(i, "neither", "nor", "not", "rather", "instead")
	})
}
