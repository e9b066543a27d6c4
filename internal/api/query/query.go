// Package query reads the few words that a user searches with, and finds the indexes to search, for the API and the
// commands alike. It loads no model: the caller supplies a Reader, which is called only when the words need one.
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

// Causes and Effects are the places of the two lists that Rules returns.
const (
	Causes = iota
	Effects
)

// Rules returns the causes and the effects of a word.
func (read Reader) Rules(k *mine.Knowledge, word string) (sides [2][]*schemas.Rule, err error) {
	word = strings.ToLower(strings.Join(strings.Fields(word), " "))
	sides[Causes], sides[Effects] = k.Query(word, "")
	// The annotator knows that "exploded" and "explosion" are both explode, and knows their frame.
	for _, sentence := range []string{"They %s it.", "The %s happened yesterday."} {
		if len(sides[Causes])+len(sides[Effects]) > 0 {
			break
		}
		d, err := read.text(fmt.Sprintf(sentence, word))
		if err != nil {
			return sides, err
		}
		if i := slices.IndexFunc(d.Events, func(e schemas.Event) bool { return e.Text == word }); i >= 0 {
			sides[Causes], sides[Effects] = k.Query(d.Events[i].Lemma, d.Events[i].Frame)
		}
	}
	return sides, nil
}

// Event returns the event that a phrase tells of. The phrase is a few words, or "subject | predicate | object".
func (read Reader) Event(phrase string) (similar.Event, error) {
	const longest = 1000
	words := strings.Fields(phrase)
	if len(words) == 0 || len(phrase) > longest {
		const format = `an event is a few words, such as "troops seize city", and at most %d bytes`
		return similar.Event{}, fmt.Errorf(format, longest)
	}
	if !NeedsReading(phrase) {
		return eventOfParts(strings.Split(phrase, "|"))
	}
	best, err := read.fullestEvent(words)
	if err != nil {
		return best, err
	}
	// If the annotator finds too little, the bare words are taken in their order.
	switch filled := filledParts(best); {
	case len(words) == eventParts && filled < 2:
		return similar.Event(words), nil
	case len(words) == 2 && filled == 0:
		return similar.Event{words[0], words[1]}, nil
	case len(words) == 1 && filled == 0:
		return similar.Event{similar.Predicate: words[0]}, nil
	case filled == 0:
		return best, fmt.Errorf(`%q tells of no event; give its parts, as in "troops | seize | city"`, phrase)
	}
	return best, nil
}

// NeedsReading reports whether Event must call the reader for a phrase, because the phrase does not give its parts.
func NeedsReading(phrase string) bool { return !strings.Contains(phrase, "|") }

// eventParts counts the subject, the predicate and the object.
const eventParts = len(similar.Event{})

func eventOfParts(parts []string) (similar.Event, error) {
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	if len(parts) != eventParts || parts[similar.Predicate] == "" {
		const advice = `an event in parts is "subject | predicate | object", and needs its predicate`
		return similar.Event{}, errors.New(advice)
	}
	return similar.Event(parts), nil
}

// fullestEvent returns the event with the most parts that the annotator finds in some words. The first wins a tie.
func (read Reader) fullestEvent(words []string) (best similar.Event, err error) {
	// A headline's verb can pass for a noun, as in "court jails man", but not after "will".
	wordings := [][]string{words}
	if len(words) >= eventParts {
		wordings = append(wordings, append([]string{"the", words[0], "will", words[1], "the"}, words[2:]...))
	}
	for _, wording := range wordings {
		d, err := read.text(text.AsSentence(strings.Join(wording, " ")))
		if err != nil {
			return best, err
		}
		for i := range d.Events {
			if e := similar.Of(&d.Events[i]); filledParts(e) > filledParts(best) {
				best = e
			}
		}
	}
	return best, nil
}

func filledParts(e similar.Event) (n int) {
	for _, part := range e {
		if part != "" {
			n++
		}
	}
	return n
}
