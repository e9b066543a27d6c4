package coder

import (
	"strings"

	"ensue/internal/lang/parse"
)

// mayTell reports whether a word could name an event: it is a predicate or a verb, or is known as a cue of some kind.
func (r *reading) mayTell(word int) bool {
	switch r.class(word) {
	case "VERB":
		return true
	case "NOUN", "PROPN", "ADJ", "ADV":
		return r.predicates[word] != nil || len(r.cues[r.lemma(word)]) > 0
	}
	return false
}

// kindView shows a word with its sense, its arguments, its governor, and the topic of its sentence.
func (r *reading) kindView(word int) view {
	v := newView()
	lemma := r.lemma(word)
	class := r.class(word)
	head := r.head(word)
	roleset, frame := r.sense(word)
	v.add("lemma", lemma)
	v.add("form", strings.ToLower(r.Words[word].Text), class)
	v.add("particle", lemma, r.particle(word))
	v.add("roleset", roleset)
	v.add("frame", frame)
	v.add("joined", class, r.joint(word))
	v.add("lemma joined", lemma, r.relation(word))
	v.add("tags", r.tag(word, parse.XPOS), r.tag(word, parse.Kind), r.nameType(word))
	v.add("head", r.gloss(head), r.relation(word))
	v.add("lemma head", lemma, r.gloss(head))
	v.add("previous", r.gloss(word-1))
	v.add("next", r.gloss(word+1))
	v.add("lemma previous", lemma, r.gloss(word-1))
	v.add("lemma next", lemma, r.gloss(word+1))
	for _, kind := range r.cues[lemma] {
		v.add("cue", kind)
		v.add("cue joined", kind, r.relation(word))
	}
	for _, kind := range r.cues[r.lemma(head)] {
		v.add("head cue", kind, r.joint(word))
	}

	near := r.addDependents(&v, word)
	for _, a := range r.arguments(word) {
		v.add("argument", a.Role, r.gloss(a.Head))
		v.add("lemma argument", lemma, a.Role, r.tag(a.Head, parse.Kind))
		v.add("argument cue", a.Role, r.firstCue(a.Head), r.tag(a.Head, parse.Kind))
		near = append(near, a.Head)
	}
	var topic []int
	for _, i := range r.content {
		if i == word {
			continue
		}
		topic = append(topic, i)
		if cue := r.firstCue(i); cue != "" {
			v.add("topic", cue)
			v.add("cue topic", r.firstCue(word), cue)
		}
	}
	v.vectors = [vectorSlots][]int{r.bag(word), r.bag(head), r.bag(near...), r.bag(topic...)}
	v.states = [stateSlots]int{word, head}
	return v
}

// addDependents adds the words that depend on a word, and returns those that have a meaning of their own.
func (r *reading) addDependents(v *view, word int) (telling []int) {
	lemma := r.lemma(word)
	for _, c := range r.dependents(word) {
		if r.relation(c) == "punct" {
			continue
		}
		v.add("dependent", r.relation(c), r.gloss(c))
		v.add("lemma dependent", lemma, r.gloss(c))
		v.add("lemma relation", lemma, r.joint(c))
		if cue := r.firstCue(c); cue != "" {
			v.add("dependent cue", r.joint(c), cue)
			v.add("cue dependent cue", r.firstCue(word), r.relation(c), cue)
		}
		switch r.Words[c].Relation() {
		case "nsubj", "obj", "compound", "amod", "nmod":
			telling = append(telling, c)
			telling = append(telling, r.modifiers(c)...)
		}
	}
	return telling
}

// firstCue returns the kind that a word's lemma most often tells of.
func (r *reading) firstCue(word int) string {
	if kinds := r.cues[r.lemma(word)]; len(kinds) > 0 {
		return kinds[0]
	}
	return ""
}
