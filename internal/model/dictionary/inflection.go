package dictionary

import (
	"slices"
	"strings"
)

// VerbLemmas returns the known verbs of which a word is an inflected form.
func (d *Dictionary) VerbLemmas(word string) []string {
	return d.lemmas(word, Verb, d.IrregularVerbs, VerbStems(word))
}

// NounLemmas returns the known nouns of which a word is the plural.
func (d *Dictionary) NounLemmas(word string) []string {
	return d.lemmas(word, Noun, d.IrregularNouns, stemsBeforeS(word))
}

func (d *Dictionary) lemmas(word string, class Class, irregular [][2]string, stems []string) []string {
	var lemmas []string
	byForm := func(entry [2]string, form string) int { return strings.Compare(entry[0], form) }
	i, _ := slices.BinarySearchFunc(irregular, word, byForm)
	for ; i < len(irregular) && irregular[i][0] == word; i++ {
		lemmas = append(lemmas, irregular[i][1])
	}
	for _, stem := range stems {
		if d.Is(stem, class) && !slices.Contains(lemmas, stem) {
			lemmas = append(lemmas, stem)
		}
	}
	return lemmas
}

// VerbStems returns every spelling, known or not, that would give a word as a regular form of a verb.
// "Taped" can come from "tape" but not from "tap", which would give "tapped".
func VerbStems(word string) []string {
	const shortestStem = 2
	stem, past := strings.CutSuffix(word, "ed")
	if !past {
		stem = strings.TrimSuffix(word, "ing")
	}
	n := len(stem)
	switch {
	case stem == word:
		return stemsBeforeS(word)
	case n < shortestStem || !strings.ContainsAny(stem, "aeiouy"):
		return nil
	case past && stem[n-1] == 'i':
		return []string{stem[:n-1] + "y", stem + "e", stem}
	case stem[n-1] == stem[n-2] && !isVowel(stem[n-1]):
		return []string{stem, stem[:n-1], stem + "e"}
	case doubles(stem):
		return []string{stem + "e"}
	case !past && stem[n-1] == 'e':
		return []string{stem}
	}
	return []string{stem + "e", stem}
}

// stemsBeforeS returns every spelling that would give a word as a regular plural, or as a verb after "she".
func stemsBeforeS(word string) []string {
	stem, ok := strings.CutSuffix(word, "s")
	if !ok || stem == "" || strings.HasSuffix(stem, "s") {
		return nil
	}
	if root, ok := strings.CutSuffix(stem, "ie"); ok && len(root) > 1 {
		return []string{root + "y", stem}
	}
	for _, ending := range []string{"se", "xe", "ze", "che", "she", "oe"} {
		if strings.HasSuffix(stem, ending) {
			return []string{stem, stem[:len(stem)-1]}
		}
	}
	return []string{stem}
}

func isVowel(letter byte) bool { return strings.IndexByte("aeiou", letter) >= 0 }

// doubles reports whether a verb must double its last letter before an ending.
// That is so if its only vowel comes just before that letter.
func doubles(verb string) bool {
	n := len(verb)
	return strings.IndexAny(verb, "aeiouy") == n-2 && strings.IndexByte("aeiouwxy", verb[n-1]) < 0
}

// GuessVerb returns the lemma of a regular form of a verb that the dictionary lacks. It takes the stem that ends
// most like the known verbs, so "misbranded" follows "brand". A word with no regular ending is returned as it is.
func (d *Dictionary) GuessVerb(word string) string {
	best := word
	var top likeness
	for _, stem := range VerbStems(word) {
		l := d.likeness(stem)
		// The stems differ in length, so they are compared by where their match starts in the word.
		l.letters += len(word) - len(stem)
		if l.letters > top.letters || l.letters == top.letters && l.verbs > top.verbs {
			best, top = stem, l
		}
	}
	return best
}

// A likeness is the most letters that any known verb shares with the end of a stem, and how many verbs share as many.
type likeness struct{ letters, verbs int }

func (d *Dictionary) likeness(stem string) likeness {
	var l likeness
	for _, verb := range d.verbs {
		shared := 0
		for shared < min(len(stem), len(verb)) && stem[len(stem)-1-shared] == verb[len(verb)-1-shared] {
			shared++
		}
		if shared > l.letters {
			l = likeness{letters: shared}
		}
		if shared == l.letters {
			l.verbs++
		}
	}
	return l
}
