// Package lexicon holds what several packages must agree on about predicates: how they are spelt, which of them say
// little, and which would be news to the reader of a document.
//
// A predicate is a PropBank roleset, then any particle in brackets, then Not if it is negated: "run.02(aground)(not)".
package lexicon

import (
	"maps"
	"strings"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// Not ends a predicate that is negated.
const Not = "(not)"

var stop = text.Set("say have make take go be use report do come tell add")

// Stop reports whether a lemma is so common that it tells a reader nothing.
func Stop(lemma string) bool { return stop[lemma] }

var light = text.Set(`announce arise become begin bring carry come commit conduct continue do ensue erupt experience
	face get give go happen have hold issue keep launch make mount occur perform put receive see stage start suffer
	sustain take undergo undertake`)

// Light reports whether a verb often leaves the event to its object or
// subject, as in "launch an attack" and "the crash occurred".
func Light(lemma string) bool { return light[lemma] }

// Lemma returns the lemma of a roleset or predicate: "sink" for "sink.01(not)".
func Lemma(predicate string) string {
	if dot := strings.LastIndexByte(predicate, '.'); dot >= 0 {
		return predicate[:dot]
	}
	return predicate
}

// Gloss returns a predicate in plain words: "not run aground" for "run.02(aground)(not)".
func Gloss(predicate string) string {
	predicate, negated := strings.CutSuffix(predicate, Not)
	gloss := strings.ReplaceAll(Lemma(predicate), "_", " ")
	if _, particle, ok := strings.Cut(predicate, "("); ok {
		gloss += " " + strings.TrimSuffix(particle, ")")
	}
	if negated {
		return "not " + gloss
	}
	return gloss
}

// Fresh returns a test of whether a lemma would be news to a reader of a document.
func Fresh(d *schemas.Events) func(lemma string) bool {
	stale := Stale(d)
	return func(lemma string) bool { return !stale[lemma] }
}

// Stale returns the lemmas that would not be news: the lemmas of the text and its title, and the stop list.
func Stale(d *schemas.Events) map[string]bool {
	seen := maps.Clone(stop)
	for _, s := range d.Sentences {
		for _, w := range s.Words {
			seen[w] = true
		}
	}
	for _, stems := range TitleStems(d) {
		for _, w := range stems {
			seen[w] = true
		}
	}
	for _, e := range d.Events {
		seen[e.Lemma] = true
	}
	return seen
}
