// Package query reads the few words that a user searches with.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ensue/internal/lang/text"
	"ensue/internal/model/similar"
	"ensue/mine"
	"ensue/schemas"
)

// A Reader returns the events of a document.
type Reader func(*schemas.Document) (*schemas.Events, error)

func (read Reader) text(s string) (*schemas.Events, error) {
	return read(&schemas.Document{Header: schemas.Header{ID: "query"}, Text: s})
}

// Rules returns the causes and the effects of a word.
func (read Reader) Rules(k *mine.Knowledge, word string) (sides [2][]*schemas.Rule, err error) {
	word = strings.ToLower(strings.Join(strings.Fields(word), " "))
	sides[0], sides[1] = k.Query(word, "")
	// The annotator knows that "exploded" and "explosion" are both explode, and knows their frame.
	for _, sentence := range []string{"They %s it.", "The %s happened yesterday."} {
		if len(sides[0])+len(sides[1]) > 0 {
			break
		}
		d, err := read.text(fmt.Sprintf(sentence, word))
		if err != nil {
			return sides, err
		}
		if i := slices.IndexFunc(d.Events, func(e schemas.Event) bool { return e.Text == word }); i >= 0 {
			sides[0], sides[1] = k.Query(d.Events[i].Lemma, d.Events[i].Frame)
		}
	}
	return sides, nil
}

// Event returns the event of a phrase that has most of its parts.
func (read Reader) Event(phrase string) (best similar.Event, err error) {
	const longest = 1000
	words := strings.Fields(phrase)
	if len(words) == 0 || len(phrase) > longest {
		return best, fmt.Errorf(`an event is a few words, such as "troops seize city", and at most %d bytes`, longest)
	} else if parts := strings.Split(phrase, "|"); len(parts) > 1 {
		if len(parts) != len(best) || strings.TrimSpace(parts[similar.Predicate]) == "" {
			return best, errors.New(`an event in parts is "subject | predicate | object", and needs its predicate`)
		}
		return similar.Event{strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])}, nil
	}
	// A headline's verb can pass for a noun, as in "court jails man", but not after "will".
	readings := [][]string{words}
	if len(words) >= len(best) {
		readings = append(readings, append([]string{"the", words[0], "will", words[1], "the"}, words[2:]...))
	}
	filled := func(e similar.Event) int { return len(slices.DeleteFunc(e[:], func(p string) bool { return p == "" })) }
	for _, reading := range readings {
		d, err := read.text(text.AsSentence(strings.Join(reading, " ")))
		if err != nil {
			return best, err
		}
		for i := range d.Events {
			if e := similar.Of(&d.Events[i]); filled(e) > filled(best) {
				best = e
			}
		}
	}
	// Failing that, bare words are taken in their order.
	switch n := filled(best); {
	case len(words) == len(best) && n < 2:
		return similar.Event(words), nil
	case len(words) == 2 && n == 0:
		return similar.Event{words[0], words[1]}, nil
	case len(words) == 1 && n == 0:
		return similar.Event{similar.Predicate: words[0]}, nil
	case n == 0:
		return best, fmt.Errorf(`%q tells of no event; give its parts, as in "troops | seize | city"`, phrase)
	}
	return best, nil
}
