package coder

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/lang/parse"
)

// A reading is a sentence, with what the views ask of it again and again.
type reading struct {
	*parse.Sentence
	cues map[string][]string
	// These have an entry for each word.
	lemmas     []string
	children   [][]int
	predicates []*parse.Predicate
	standings  []verdict
	joints     []string
	// vectors has the row of each word's vector, or -1.
	vectors []int
	// content has the nouns, verbs and adjectives that are not in names.
	content []int
}

func (m *Model) read(s *parse.Sentence) *reading {
	n := len(s.Words)
	r := &reading{
		Sentence:   s,
		cues:       m.Cues,
		lemmas:     make([]string, n),
		children:   make([][]int, n),
		predicates: make([]*parse.Predicate, n),
		joints:     make([]string, n),
		standings:  make([]verdict, n),
		vectors:    make([]int, n),
	}
	for i := range s.Words {
		w := &s.Words[i]
		r.lemmas[i] = strings.ToLower(w.Lemma)
		r.vectors[i] = m.vectorOf(r.lemmas[i], strings.ToLower(w.Text))
		if w.Head >= 0 {
			r.children[w.Head] = append(r.children[w.Head], i)
		}
		if class := r.class(i); class == "NOUN" || class == "VERB" || class == "ADJ" {
			r.content = append(r.content, i)
		}
	}
	for i := range s.Words {
		r.joints[i] = r.relation(i) + " " + r.opener(i)
	}
	for i := range s.Predicates {
		r.predicates[s.Predicates[i].Word] = &s.Predicates[i]
	}
	return r
}

// vectorOf returns the row of the first of some spellings that has a vector, or -1.
func (m *Model) vectorOf(spellings ...string) int {
	for _, spelling := range spellings {
		if id, ok := m.wordIDs[spelling]; ok {
			return id
		}
	}
	return -1
}

// The methods below take any index, and return "" or -1 for one that is outside the sentence.

func (r *reading) has(i int) bool { return i >= 0 && i < len(r.Words) }

func (r *reading) lemma(i int) string {
	if !r.has(i) {
		return ""
	}
	return r.lemmas[i]
}

func (r *reading) tag(i int, tag parse.Tag) string {
	if !r.has(i) || r.Words[i].Tags[tag] == parse.None {
		return ""
	}
	return r.Words[i].Tags[tag]
}

func (r *reading) class(i int) string { return r.tag(i, parse.UPOS) }

func (r *reading) relation(i int) string {
	if !r.has(i) {
		return ""
	}
	return r.Words[i].Deprel
}

func (r *reading) head(i int) int {
	if !r.has(i) {
		return -1
	}
	return r.Words[i].Head
}

// nameType returns PER, LOC, ORG or MISC for a word of a name.
func (r *reading) nameType(i int) string {
	_, nameType, _ := strings.Cut(r.tag(i, parse.Name), "-")
	return nameType
}

// gloss returns the type of a name, or the lemma of any other word. Who is named says little about a construction.
func (r *reading) gloss(i int) string {
	switch {
	case r.nameType(i) != "":
		return r.nameType(i)
	case r.class(i) == "NUM":
		return "NUM"
	}
	return r.lemma(i)
}

func (r *reading) capitalised(i int) bool {
	first, _ := utf8.DecodeRuneInString(r.Words[i].Text)
	return unicode.IsUpper(first)
}

// dependents returns the children of a word.
func (r *reading) dependents(i int) []int {
	if !r.has(i) {
		return nil
	}
	return r.children[i]
}

// child returns the first dependent of a word that has one of some relations, whatever its subtype.
func (r *reading) child(i int, relations ...string) int {
	for _, c := range r.dependents(i) {
		if slices.Contains(relations, r.Words[c].Relation()) {
			return c
		}
	}
	return -1
}

// opener returns the preposition or the conjunction that introduces a phrase.
func (r *reading) opener(i int) string { return r.lemma(r.child(i, "case", "mark")) }

// role returns the role that a word has in a predicate.
func (r *reading) role(predicate, word int) string {
	if !r.has(predicate) || r.predicates[predicate] == nil {
		return ""
	}
	for _, a := range r.predicates[predicate].Arguments {
		if a.Head == word {
			return a.Role
		}
	}
	return ""
}

// arguments returns the arguments of a word, if it is a predicate.
func (r *reading) arguments(i int) []parse.Argument {
	if !r.has(i) || r.predicates[i] == nil {
		return nil
	}
	return r.predicates[i].Arguments
}

// sense returns the roleset and the frame of a word, if it is a predicate.
func (r *reading) sense(i int) (roleset, frame string) {
	if !r.has(i) || r.predicates[i] == nil {
		return "", ""
	}
	return r.predicates[i].Roleset, r.predicates[i].Frame
}

// bag returns the vectors of those of some words that have one.
func (r *reading) bag(words ...int) []int {
	var rows []int
	for _, i := range words {
		if r.has(i) && r.vectors[i] >= 0 {
			rows = append(rows, r.vectors[i])
		}
	}
	return rows
}

// side says whether a word comes before or after another.
func side(word, other int) string {
	if word < other {
		return "before"
	}
	return "after"
}
