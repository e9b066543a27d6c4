// Package dictionary opens the bundle of the kind dictionary: the words of WordNet with their classes and their
// irregular forms, and the first names of men and of women. tools/dictionary makes the bundle.
//
// Every word that the package takes or returns is in lower case.
package dictionary

import (
	"errors"
	"slices"
	"sync"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
)

// Kind is the kind of the bundle that holds a Dictionary.
const Kind = "dictionary"

// A Class is a set of facts about a word.
type Class uint16

// The classes. Verb, Noun and Modifier are only given to words that WordNet spells without a capital.
const (
	Verb Class = 1 << iota
	Noun
	// Modifier is an adjective or an adverb.
	Modifier
	// Person is a noun that mostly means a person, as "chairman" does.
	Person
	// SometimesEvent is a noun that has a sense for an act, an event, a process or an illness.
	SometimesEvent
	// MostlyEvent is a noun that has such a sense in most of its uses.
	MostlyEvent
	// Male is a first name that at least 19 times in 20 is given to a boy.
	Male
	// Female is the same for a girl.
	Female
)

// A Dictionary is the content of the bundle. It is safe for concurrent use.
type Dictionary struct {
	// Words is sorted. Searching it is quick enough, and saves building a map at start-up.
	Words []string `msgpack:"words"`
	// Classes has the class of each of the Words.
	Classes []Class `msgpack:"classes"`
	// IrregularVerbs and IrregularNouns each hold a form and its lemma, sorted by the form.
	IrregularVerbs [][2]string `msgpack:"irregular_verbs"`
	IrregularNouns [][2]string `msgpack:"irregular_nouns"`

	// verbs has the Words that are verbs.
	verbs []string
}

// Open returns the dictionary in a bundle.
func Open(b *bundle.Bundle) (*Dictionary, error) {
	d := new(Dictionary)
	if err := b.Open(Kind, d); err != nil {
		return nil, err
	}
	if len(d.Words) != len(d.Classes) {
		return nil, errors.New("its words and their classes differ in number; write it again with tools/dictionary")
	}
	for i, word := range d.Words {
		if d.Classes[i]&Verb != 0 {
			d.verbs = append(d.verbs, word)
		}
	}
	return d, nil
}

// Bundled returns the dictionary that the binary ships. All callers share it, and must not change it.
func Bundled() (*Dictionary, error) { return openBundled() }

var openBundled = sync.OnceValues(func() (*Dictionary, error) { return bundled.Open(Kind, "", Open) })

// Is reports whether a lemma has any of some classes.
func (d *Dictionary) Is(lemma string, classes Class) bool {
	i, ok := slices.BinarySearch(d.Words, lemma)
	return ok && d.Classes[i]&classes != 0
}

// Knows reports whether a word is a form of any verb, noun, adjective or adverb.
func (d *Dictionary) Knows(word string) bool {
	return d.Is(word, Verb|Noun|Modifier) || len(d.VerbLemmas(word)) > 0 || len(d.NounLemmas(word)) > 0
}
