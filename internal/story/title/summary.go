package title

import (
	"slices"
	"strings"
	"time"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// The bounds of a summary.
const (
	leadSentences = 3
	mostWords     = 48
	mostPhrases   = 10
	mostNames     = 16
	mostDeeds     = 6
	// longestName is the most bytes of a name, a word or a phrase.
	longestName = 48
	// longestSentence is how many bytes of a sentence or a headline are read.
	longestSentence = 1000
)

// A Summary is what a title needs to know of one document.
type Summary struct {
	// Headline is the document's headline, or else the main clause of its first sentence.
	Headline string `json:"headline"`
	// Clause says that the document has no headline of its own.
	Clause bool `json:"clause,omitempty"`
	// Day is the day of the document, counted from 1970. It is zero if the document has no date.
	Day int `json:"day,omitempty"`
	// Words has the lemmas of the document's lead, with spaces between them.
	Words string `json:"words,omitempty"`
	// Phrases has the common nouns of the lead as written, alone and with the word that describes them.
	Phrases []string `json:"phrases,omitempty"`
	// Names has the proper names of the lead, and the regions and countries that its places are in.
	Names []Name `json:"names,omitempty"`
	// Deeds has the events of the lead that have a kind.
	Deeds []Deed `json:"deeds,omitempty"`
}

// A Deed is an event that has a kind. Its parties and its places are keys of names.
type Deed struct {
	Kind string `json:"kind"`
	// By has the actor, and To has the target.
	By string `json:"by,omitempty"`
	To string `json:"to,omitempty"`
	// At has the place of the event, and the places that contain it.
	At []string `json:"at,omitempty"`
	// Incident is the id of the incident that the event tells of, if the stage thread has given it one.
	Incident string `json:"incident,omitempty"`
}

// Sum returns the summary of a valid document.
func Sum(d *schemas.Events) Summary {
	l := leadOf(d)
	s := Summary{Words: strings.Join(l.words(), " "), Phrases: l.phrases()}
	s.Headline, s.Clause = l.headline()
	day, err := time.Parse(time.DateOnly, d.Published[:min(len(d.Published), len(time.DateOnly))])
	if err == nil {
		s.Day = int(day.Unix() / (24 * 60 * 60))
	}
	names := l.names()
	for i, e := range l.events {
		if e.Kind == "" || e.Modality == schemas.Negated || len(s.Deeds) == mostDeeds {
			continue
		}
		s.Deeds = append(s.Deeds, Deed{
			Kind:     e.Kind,
			By:       names.party(e.Subject),
			To:       names.party(e.Object),
			At:       names.addPlace(e.Place),
			Incident: incidentOf(d, i),
		})
	}
	s.Names = names.list
	return s
}

// incidentOf returns the id of the incident that one of a document's events tells of, or "".
func incidentOf(d *schemas.Events, event int) string {
	if d.Thread == nil {
		return ""
	}
	for _, r := range d.Thread.Reports {
		if slices.Contains(r.Events, event) {
			return r.Incident
		}
	}
	return ""
}

// A lead is the first sentences of a document, which say what it is about.
type lead struct {
	document  *schemas.Events
	sentences []schemas.Gist
	events    []schemas.Event
}

func leadOf(d *schemas.Events) lead {
	l := lead{document: d, sentences: slices.Clone(d.Sentences[:min(leadSentences, len(d.Sentences))])}
	end := 0
	for i := range l.sentences {
		l.sentences[i].Text = clip(l.sentences[i].Text)
	}
	const mostEvents = 60
	for end < min(len(d.Events), mostEvents) && d.Events[end].Sentence < leadSentences {
		end++
	}
	l.events = d.Events[:end]
	return l
}

// clip returns as much of a text as is read.
func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), longestSentence)], "") }

// words returns the distinct lemmas of the lead, and the words of the headline that are not among them.
func (l lead) words() []string {
	var words []string
	add := func(word string) {
		if len(words) < mostWords && len(word) <= longestName && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	for i, s := range l.sentences {
		if len(s.Words) == 0 {
			s.Words = contentTerms(s.Text)
		}
		for _, word := range s.Words {
			add(word)
		}
		if i > 0 {
			continue
		}
		for _, term := range contentTerms(clip(l.document.Title)) {
			known := func(stem string) bool { return slices.Contains(words, stem) }
			if !slices.ContainsFunc(lexicon.Stems(term), known) {
				add(term)
			}
		}
	}
	return words
}

var functionWords = text.Set(`a about after against also amid an and are as at be been before being between but by can
	could did do does during for from had has have he her his if in into is it its may might more most no not of off
	on or out over s said say says she should than that the their there these they this those to under up was were
	what when where which while who will with would`)

// contentTerms returns the words of a text in lower case, less those that only hold it together.
func contentTerms(s string) []string {
	return slices.DeleteFunc(text.Terms(s), func(term string) bool { return functionWords[term] })
}

// locate returns the index in a sentence's text of some words that start at an offset of the document, or -1.
// The text may have lost some white space, so the words may come earlier than the offset says.
func locate(s schemas.Gist, words string, start int) int {
	end := min(max(start-s.Start, 0)+len(words), len(s.Text))
	return strings.LastIndex(s.Text[:end], words)
}
