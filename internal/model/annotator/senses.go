package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// A Sense is a PropBank roleset or a FrameNet frame.
type Sense struct {
	ID    string `msgpack:"id"`
	Units []Unit `msgpack:"units"`
	// Frames are the FrameNet frames that a roleset is linked to.
	Frames []string `msgpack:"frames,omitempty"`
	// Traits are a roleset's roles, such as 0PAG, and its VerbNet classes.
	Traits []string `msgpack:"traits,omitempty"`
	// Agentive is true of a roleset like resign.01, whose subject is ARG0 even with no object.
	// The subject of drown.01 is then ARG1.
	Agentive bool `msgpack:"agentive,omitempty"`
}

// A Unit is a word that can have a sense.
type Unit struct {
	Lemma string `msgpack:"lemma"`
	// POS is v, n or j.
	POS string `msgpack:"pos"`
	// Particle is the "off" of "take off".
	Particle string `msgpack:"particle,omitempty"`
	// Count is how often running text gave the word this sense in training.
	Count int `msgpack:"count,omitempty"`
}

// spellings returns the unit's lemma in American and in British spelling, which are mostly the same.
func (u Unit) spellings() [2]string { return [2]string{u.Lemma, british(u.Lemma)} }

func (u Unit) hasLemma(lemma string) bool { return u.Lemma == lemma || british(u.Lemma) == lemma }

// UnitOf returns the lemma and word class of a word, and the particle or
// preposition that goes with it. If the tree shows no particle, the next word stands in.
func UnitOf(s *parse.Sentence, i int) Unit {
	w := &s.Words[i]
	u := Unit{Lemma: strings.ToLower(w.Lemma), POS: "n"}
	switch w.Tags[parse.UPOS] {
	case "VERB", "AUX":
		u.POS = "v"
	case "ADJ":
		u.POS = "j"
	}
	for j := i + 1; j < len(s.Words); j++ {
		later := &s.Words[j]
		isParticle := later.Head == i && later.Deprel == "compound:prt"
		if j == i+1 || isParticle {
			u.Particle = strings.ToLower(later.Text)
		}
	}
	return u
}

func (m *Model) learnSenses(b *batch) {
	const rolesetWeight, frameWeight = 1, 2
	var rolesets, frames []question
	for n, s := range b.sentences {
		picked := b.layers[n]&parse.Exemplar != 0
		for _, p := range s.Predicates {
			q := question{row: b.first[n] + p.Word, picked: picked}
			// Only a predicate from FrameNet has a lexical unit.
			if lemma, pos, ok := strings.Cut(p.Unit, "."); ok {
				q.unit = Unit{Lemma: lemma, POS: pos}
				q.candidates = m.frames.fitting(q.unit)
				q.answer = &p.Frame
				frames = append(frames, q)
			} else {
				q.unit = UnitOf(s, p.Word)
				q.candidates = m.senses.byLemma[q.unit.Lemma]
				q.answer = &p.Roleset
				rolesets = append(rolesets, q)
			}
		}
	}
	m.senses.learn(b, rolesets, rolesetWeight)
	m.frames.learn(b, frames, frameWeight)
}

// findPredicates lists the predicates of each sentence, with rolesets and frames.
// A predicate that PropBank lacks gets the roleset lemma.00. A sentence that comes
// with predicates keeps them, and any rolesets that they have.
func (m *Model) findPredicates(b *batch) {
	var rolesets []question
	var predicates []*parse.Predicate
	for n, s := range b.sentences {
		if s.Predicates == nil {
			s.Predicates = taggedPredicates(s)
		}
		for i := range s.Predicates {
			p := &s.Predicates[i]
			q := question{row: b.first[n] + p.Word, unit: UnitOf(s, p.Word), answer: &p.Roleset}
			if p.Roleset == "" {
				p.Roleset = q.unit.Lemma + ".00"
				q.candidates = m.senses.byLemma[q.unit.Lemma]
			}
			rolesets = append(rolesets, q)
			predicates = append(predicates, p)
		}
	}
	// The candidates for a frame can depend on the roleset, so rolesets come first.
	frames := slices.Clone(rolesets)
	m.senses.predict(b, rolesets)
	for i, p := range predicates {
		q := &frames[i]
		q.answer = &p.Frame
		q.candidates = m.framesOf(q.unit, p.Roleset)
	}
	m.frames.predict(b, frames)
}

// taggedPredicates returns a predicate for each word that is tagged as a predicate, or is a noun for an event.
func taggedPredicates(s *parse.Sentence) []parse.Predicate {
	var predicates []parse.Predicate
	for i := range s.Words {
		tags := &s.Words[i].Tags
		eventNoun := tags[parse.UPOS] == "NOUN" && tags[parse.Kind] == "event"
		if tags[parse.IsPredicate] != parse.None || eventNoun {
			predicates = append(predicates, parse.Predicate{Word: i})
		}
	}
	return predicates
}

// framesOf returns the frames that a word can evoke, or failing that the frames that its roleset is linked to.
func (m *Model) framesOf(u Unit, roleset string) []int {
	frames := m.frames.fitting(u)
	if id, ok := m.senses.ids[roleset]; ok && len(frames) == 0 {
		for _, name := range m.Rolesets[id].Frames {
			frames = append(frames, m.frames.ids[name])
		}
	}
	return frames
}
