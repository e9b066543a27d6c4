package coder

import (
	"strconv"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// farthestGovernor is how many words above an event may have a say in whether it happened.
const farthestGovernor = 4

// steps names the distances from an event to itself, and to each of the words above it.
var steps = [farthestGovernor + 1]string{"0", "1", "2", "3", "4"}

// modalityView shows a word's own clause, and then each clause above it with the way in which the two are joined.
func (r *reading) modalityView(word int, kind string) view {
	v := newView()
	own := r.mood(word)
	class := r.class(word)
	determiner := r.lemma(r.child(word, "det"))
	grammar := r.verdict(word)
	// Pieces of news and all other events were labelled apart, and not quite by the same standard.
	news := strconv.FormatBool(kind != "")
	v.add("news", news)
	v.add("news verdict", news, grammar.modality)
	v.add("news reason", news, grammar.modality, grammar.reason)
	v.add("kind", kind)
	v.add("verdict", grammar.modality)
	v.add("verdict class", grammar.modality, class, determiner)
	v.add("verdict reason", grammar.modality, grammar.reason)
	v.add("verdict joined", grammar.modality, r.relation(word))
	v.add("lemma", r.lemma(word))
	v.add("mood", own, r.tag(word, parse.XPOS))
	v.add("mood joined", own, r.tag(word, parse.XPOS), r.joint(word))
	v.add("determiner", class, determiner)
	v.add("last", r.lemma(len(r.Words)-1), r.relation(word), r.tag(word, parse.XPOS))
	r.addOperators(&v, "own", word)
	r.addNeighbours(&v, word)
	for _, a := range r.arguments(word) {
		if strings.HasPrefix(a.Role, "ARGM") {
			v.add("adjunct", a.Role, r.gloss(a.Head))
		}
	}

	var higher []int
	// The parts of a list stand or fall together, so the steps from one part to another are not counted.
	step, listed := 1, ""
	for below := word; r.head(below) >= 0 && step <= farthestGovernor; below = r.head(below) {
		above := r.head(below)
		if r.relation(below) == "conj" && step == 1 {
			listed = "listed"
			v.add("conjunct", own, r.tag(word, parse.XPOS), r.mood(above), r.lemma(r.child(below, "cc")))
			v.add("conjunct tense", r.tag(word, parse.XPOS), r.tag(above, parse.XPOS), r.joint(above))
			continue
		}
		r.addGovernor(&v, steps[step], below, above)
		if step == 1 {
			v.add("governs", r.lemma(above), r.joint(below), class, determiner)
			v.add("governs mood", r.mood(above), r.joint(below), own, r.tag(word, parse.XPOS), listed)
			v.add("governs twice", r.joint(below), r.lemma(above), r.lemma(r.head(above)))
			v.vectors[1] = r.bag(above)
		} else {
			higher = append(higher, above)
		}
		step++
	}
	r.addLaterWords(&v, word)
	v.vectors[0] = r.bag(word)
	v.vectors[2] = r.bag(higher...)
	v.vectors[3] = r.bag(r.modifiers(word)...)
	v.states = [stateSlots]int{word, r.head(word)}
	return v
}

// addGovernor adds what a word above an event says of the phrase below it, which holds the event.
func (r *reading) addGovernor(v *view, step string, below, above int) {
	joint := r.joint(below)
	mood := r.mood(above)
	lemma := r.lemma(above)
	_, frame := r.sense(above)
	s, _ := r.signatureOf(above, below)
	v.add("above signature", step, string(s), joint)
	v.add("above verdict", step, r.verdict(above).modality, r.relation(below))
	v.add("above", lemma)
	v.add("above joined", lemma, joint)
	v.add("above at", step, lemma)
	v.add("above joined at", step, lemma, joint)
	v.add("above in mood", step, lemma, r.polarity(above))
	v.add("above particle", lemma, r.particle(above), joint)
	v.add("above mood", step, mood, joint)
	v.add("above polarity", step, r.polarity(above), r.relation(below))
	v.add("above frame", step, frame, r.relation(below))
	v.add("above tense", step, r.tag(above, parse.XPOS), joint)
	r.addOperators(v, "above "+step, above)
	// In "the attack was a hoax" and "police foiled a plot", the word that tells is beside the phrase.
	for _, sibling := range r.dependents(above) {
		if relation := r.Words[sibling].Relation(); sibling != below && (relation == "obj" || relation == "xcomp") {
			v.add("beside", step, r.gloss(sibling), r.relation(below))
		}
	}
}

// addOperators adds the small words around a word, which carry its tense, its negation and its hedges.
func (r *reading) addOperators(v *view, whose string, word int) {
	for _, c := range r.dependents(word) {
		switch relation := r.Words[c].Relation(); relation {
		case "aux", "cop", "advmod", "mark", "cc", "det", "case", "amod", "compound", "acl":
			v.add(whose, relation, r.gloss(c))
		case "advcl", "obl", "nmod":
			v.add(whose, relation, r.opener(c), side(c, word))
			v.add(whose, relation, r.lemma(r.child(c, "amod")))
		case "nsubj", "obj":
			v.add(whose, relation, r.lemma(r.child(c, "det", "cc")))
			if r.class(c) == "PRON" {
				v.add(whose, relation, "pronoun", r.lemma(c))
			}
		}
	}
}

// addNeighbours adds the words before a word, in case the tree is wrong.
func (r *reading) addNeighbours(v *view, word int) {
	const near, far = 3, 9
	v.add("previous", r.gloss(word-1))
	for i := max(0, word-far); i < min(word+far, len(r.Words)); i++ {
		if s, _ := r.signatureOf(i, -1); s != "" && i != word {
			v.add("signature", string(s), side(i, word), bucket(max(i-word, word-i)))
		}
	}
	v.add("previous two", r.gloss(word-2), r.gloss(word-1))
	v.add("next", r.gloss(word+1))
	for i := max(0, word-far); i < word-1; i++ {
		if word-i <= near {
			v.add("near", r.gloss(i))
		} else {
			v.add("earlier", r.gloss(i))
		}
	}
}

// addLaterWords adds the words after a word, where a sentence may take back what it has told.
func (r *reading) addLaterWords(v *view, word int) {
	const far = 14
	for _, i := range r.content {
		if i > word && i-word <= far {
			v.add("later", r.gloss(i))
		}
	}
}

// joint says how a phrase is joined to its head.
func (r *reading) joint(word int) string {
	if !r.has(word) {
		return " "
	}
	return r.joints[word]
}

func (r *reading) particle(word int) string {
	for _, c := range r.dependents(word) {
		if r.relation(c) == "compound:prt" {
			return r.lemma(c)
		}
	}
	return ""
}

// modifiers returns the words that qualify a word, as "planned" and "reportedly" do.
func (r *reading) modifiers(word int) []int {
	var modifiers []int
	for _, c := range r.dependents(word) {
		switch r.Words[c].Relation() {
		case "amod", "advmod", "compound", "acl":
			modifiers = append(modifiers, c)
		}
	}
	return modifiers
}

// mood sums up the grammar of a clause: its negation, and whether it has a modal, a "to" or a condition.
func (r *reading) mood(word int) string {
	mood := r.polarity(word)
	for _, c := range r.dependents(word) {
		switch {
		case r.tag(c, parse.XPOS) == "MD":
			mood += " modal"
		case r.relation(c) == "mark" && (r.lemma(c) == "to" || r.lemma(c) == "if"):
			mood += " " + r.lemma(c)
		}
	}
	return mood
}

// negatives are the function words that negate.
var negatives = text.Set("not never no neither nor nobody nothing none without")

// polarity returns "not" if a negative depends on a word, or on its subject or its object.
func (r *reading) polarity(word int) string {
	for _, c := range r.dependents(word) {
		plainNot := negatives[r.lemma(c)] && r.lemma(c+1) != "only" && r.lemma(c+1) != "because"
		noLonger := r.lemma(c-1) == "no" && r.lemma(c) == "long"
		if plainNot || noLonger {
			return "not"
		}
		if relation := r.Words[c].Relation(); relation != "nsubj" && relation != "obj" {
			continue
		}
		for _, below := range r.dependents(c) {
			if negatives[r.lemma(below)] && r.lemma(below+2) != "than" {
				return "not"
			}
		}
	}
	return ""
}
