package coder

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A verdict is what the grammar implies of an event, clause by clause from the top of the sentence down.
//
// Labelled text is too scarce to teach that "did not fail to" is "did". So the grammar works that out, and the scorer
// learns how far each sort of reason is to be trusted, and what the grammar misses.
type verdict struct {
	modality string
	reason   string
}

func stands(reason string) verdict { return verdict{schemas.Asserted, reason} }
func falls(reason string) verdict  { return verdict{schemas.Negated, reason} }
func open(reason string) verdict   { return verdict{schemas.Possible, reason} }

// flipped swaps Asserted and Negated, and leaves Possible as it is.
func (v verdict) flipped(reason string) verdict {
	switch v.modality {
	case schemas.Asserted:
		return falls(reason)
	case schemas.Negated:
		return stands(reason + " twice")
	}
	return v
}

// passed returns the verdict as it reaches another word.
func (v verdict) passed(how string) verdict { return verdict{v.modality, how} }

func (r *reading) verdict(word int) verdict {
	v := r.standing(word)
	switch {
	case r.polarity(word) == "":
		return v
	case r.class(word) == "NOUN":
		// The "no" of "found no evidence" has negated the verb already, and must not count twice.
		return falls("no")
	}
	return v.flipped("not")
}

// standing returns the verdict on an event before its own "not" is counted. The answers are kept, since every
// word asks those above it.
func (r *reading) standing(word int) verdict {
	if r.standings[word].modality == "" {
		r.standings[word] = r.findStanding(word)
	}
	return r.standings[word]
}

func (r *reading) findStanding(word int) verdict {
	if v, ok := r.qualified(word); ok {
		return v
	}
	switch {
	case r.head(word) < 0:
		return r.mainStanding(word)
	case r.relation(word) == "conj":
		return r.conjunctStanding(word)
	case r.Infinitive(word):
		return r.infinitiveStanding(word)
	}
	return r.governedStanding(word)
}

// modalReason starts the reason of a verb that has a modal of its own.
const modalReason = "modal "

var conditions = text.Set("if unless whether lest")

// qualified returns the verdict that the words of an event's own phrase give, if they give any.
func (r *reading) qualified(word int) (verdict, bool) {
	for _, c := range r.dependents(word) {
		relation := r.Words[c].Relation()
		s, _ := r.signatureOf(c, -1)
		modifies := relation == "amod" || relation == "advmod" || relation == "compound" ||
			r.relation(c) == "acl" && r.tag(c, parse.XPOS) == "VBN"
		switch {
		case r.tag(c, parse.XPOS) == "MD" && r.polarity(word) != "" && (r.lemma(c) == "can" || r.lemma(c) == "could"):
			return stands("cannot"), true
		case r.tag(c, parse.XPOS) == "MD":
			return open(modalReason + r.lemma(c)), true
		case relation == "mark" && conditions[r.lemma(c)]:
			return open("condition"), true
		case relation == "advcl" && conditions[r.opener(c)] && r.tag(word, parse.XPOS) != "VBD":
			return open("consequence"), true
		case modifies && s == opens:
			return open("hedge " + relation), true
		case modifies && s == refutes && r.child(word, "ccomp", "xcomp") >= 0:
			// What was "falsely reported" was reported all the same.
		case modifies && (s == averts || s == refutes || s == fails):
			return falls(string(s) + " " + relation), true
		case r.isFuture(c) && r.tag(word, parse.XPOS) != "VBD":
			return open("future"), true
		}
	}
	return verdict{}, false
}

// isFuture reports whether a phrase is a time to come, such as "next month".
func (r *reading) isFuture(word int) bool {
	next := r.tag(word, parse.Kind) == "time" && r.lemma(word-1) == "next" && r.lemma(word-2) != "the"
	return next || r.lemma(word) == "tomorrow"
}

func (r *reading) mainStanding(word int) verdict {
	subject := r.child(word, "nsubj", "expl", "csubj")
	auxiliary := r.child(word, "aux", "cop")
	asks := slices.ContainsFunc(r.Words[word:], func(w parse.Word) bool { return w.Text == "?" })
	switch {
	case r.Infinitive(word):
		return open("headline")
	case r.tag(word, parse.XPOS) == "VB" && subject < 0:
		return open("order")
	case asks && auxiliary >= 0 && auxiliary < subject && r.class(auxiliary-1) != "ADV":
		return open("question")
	}
	return stands("main")
}

// conjunctStanding returns the standing of a later part of a coordination.
// In "may arrest and charge him" one "may" serves both verbs, and so does the "if" or the "that" of a clause.
func (r *reading) conjunctStanding(word int) verdict {
	first := r.head(word)
	ownClause := r.Finite(word) || r.Finite(r.child(word, "aux")) || r.child(word, "nsubj") >= 0
	switch {
	case !ownClause && r.lemma(r.child(word, "cc")) == "or":
		return r.verdict(first).passed("or")
	case !ownClause, conditions[r.opener(first)]:
		return r.standing(first).passed("and")
	case r.relation(first) == "ccomp":
		return r.governedStanding(first).passed("and that")
	}
	return stands("own clause")
}

var ranks = text.Set("first second third last only")

func (r *reading) infinitiveStanding(word int) verdict {
	head := r.head(word)
	s, _ := r.signatureOf(head, word)
	purpose := r.Words[word].Relation() == "advcl" && r.class(head) != "ADJ"
	switch {
	case ranks[r.lemma(r.child(head, "amod"))], ranks[r.lemma(head)], r.lemma(word-2) == "only":
		// Whoever "came only to lose" did lose, and "the first man to win" did win.
		return stands("rank")
	case s == fails, r.lemma(word-2) == "yet":
		return r.verdict(head).flipped("fails to")
	case purpose:
		return open("purpose")
	case r.Words[head].Text == "going":
		return open("going to")
	case s == achieves && r.class(head) != "NOUN", r.Words[head].Text == "had":
		return r.verdict(head).passed("achieves")
	case r.verdict(head).modality == schemas.Negated:
		return r.verdict(head).passed("fallen to")
	}
	return open("to " + string(s))
}

// governedStanding returns the standing that a clause, a gerund or a noun has from the word that it depends on.
func (r *reading) governedStanding(word int) verdict {
	head := r.head(word)
	relation := r.Words[word].Relation()
	s, byPreposition := r.signatureOf(head, word)
	// The parser often hangs the phrase of "cleared him of murder" on the object.
	if higher, ok := r.signatureOf(r.head(head), word); ok && !byPreposition && r.relation(head) == "obj" {
		head = r.head(head)
		s, byPreposition = higher, true
	}
	noun := r.class(word) != "VERB" && r.child(word, "cop") < 0
	object := relation == "obj" || r.relation(word) == "nsubj:pass"
	clause := relation == "ccomp" || relation == "xcomp" || relation == "csubj" ||
		relation == "acl" && r.opener(word) == "that" || r.relation(word) == "acl" && r.child(word, "nsubj") >= 0
	topic := byPreposition || slices.Contains([]string{"of", "about", "against", "for"}, r.opener(word))
	if relation == "nsubj" && r.isSaidToBeFalse(head) {
		return falls("is false")
	}
	if relation == "compound" && (s == opens || s == refutes) {
		return r.complementStanding(head, s, true).passedOn(" compound")
	}
	if r.relation(word) == "acl" && !clause && r.opener(word) == "" && r.tag(word, parse.XPOS) == "VBG" {
		// In "reports of a lion escaping", the participle goes with its noun.
		return r.standing(head).passed("participle")
	}
	if !object && !clause && !topic {
		if relation == "advcl" && !r.Finite(word) && r.opener(word) == "" && word > head {
			return r.standing(head).passed("trailing")
		}
		return stands("free " + relation + " " + r.verdict(head).modality)
	}
	how := " clause"
	if noun && r.isDefinite(word) && s != averts && s != refutes {
		// "Denied the attack" does not doubt that there was an attack.
		return stands("definite " + string(s) + " " + r.verdict(head).modality)
	}
	if noun {
		how = " noun " + r.lemma(r.child(word, "det"))
	}
	return r.complementStanding(head, s, object || clause).passedOn(how)
}

func (r *reading) isDefinite(noun int) bool { return r.lemma(r.child(noun, "det")) == "the" }

// passedOn adds to the reason of a verdict.
func (v verdict) passedOn(how string) verdict { return verdict{v.modality, v.reason + how} }

// isSaidToBeFalse reports whether a clause says of its subject that it "was a hoax" or "proved false".
func (r *reading) isSaidToBeFalse(head int) bool {
	for _, word := range []int{head, r.child(head, "xcomp")} {
		if signatures[r.lemma(word)] == refutes || signatures[r.lemma(r.child(word, "amod"))] == refutes {
			return r.polarity(head) == ""
		}
	}
	return false
}

// complementStanding returns the standing of what a word with some signature is about.
// Direct is true of an object or a clause, and false of a phrase with a preposition.
func (r *reading) complementStanding(head int, s signature, direct bool) verdict {
	above := r.verdict(head)
	reason := string(s)
	switch {
	case signatures[r.lemma(r.child(head, "advmod"))] == refutes:
		return falls("falsely")
	case s == averts, s == refutes:
		return above.flipped(reason)
	case s == disputes && r.polarity(head) != "":
		return stands("undisputed")
	case s == opens && above.modality == schemas.Negated:
		return falls("fallen " + reason)
	case s == opens, s == disputes:
		return open(reason)
	case s == reports && (r.standing(head).modality != schemas.Negated):
		return stands(reason)
	case s == "" && !direct:
		return stands("topic")
	}
	return above.passed("inherits " + reason)
}
