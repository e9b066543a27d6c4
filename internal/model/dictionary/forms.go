package dictionary

import (
	"slices"
	"strings"
)

// Forms returns a word and every other form of the verbs and nouns that it may be, sorted. So "fought" gives
// "fight", "fighting" and "fights" too.
func (d *Dictionary) Forms(word string) []string {
	forms := []string{word}
	if !d.Knows(word) {
		forms = append(forms, guessLemmas(word)...)
	}
	for _, lemma := range slices.Concat(forms, d.VerbLemmas(word), d.NounLemmas(word)) {
		forms = append(forms, lemma)
		for _, form := range regularSpellings(lemma) {
			if slices.Contains(d.VerbLemmas(form), lemma) || slices.Contains(d.NounLemmas(form), lemma) {
				forms = append(forms, form)
			}
		}
		for _, list := range [][][2]string{d.IrregularVerbs, d.IrregularNouns} {
			for _, irregular := range list {
				if irregular[1] == lemma {
					forms = append(forms, irregular[0])
				}
			}
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// guessLemmas returns the lemmas that an unknown word may be a regular form of.
func guessLemmas(word string) []string {
	// Such a word is most often a name, and "Hamas" is no plural of "Hama".
	for _, ending := range []string{"as", "es", "os", "us"} {
		if strings.HasSuffix(word, ending) {
			return nil
		}
	}
	return VerbStems(word)
}

// regularSpellings returns each way in which an ending might be put on a lemma. Most are not words.
func regularSpellings(lemma string) (spellings []string) {
	if lemma == "" {
		return nil
	}
	cut, last := lemma[:len(lemma)-1], lemma[len(lemma)-1:]
	for _, stem := range []string{lemma, cut, cut + "i", lemma + last} {
		for _, ending := range []string{"s", "es", "ed", "ing"} {
			spellings = append(spellings, stem+ending)
		}
	}
	return spellings
}
