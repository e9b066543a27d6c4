package knowsemlm

import "slices"

// A Story is some sentences of a document, in a model's own numbers.
type Story struct {
	// Background marks a story that is not news, so that what is peculiar to
	// such text is not expected of news.
	Background bool

	title sentence
	// tokens starts with a sentence end, and has another after each sentence.
	tokens    []token
	sentences []sentence
	events    []event
	// sightings is in the order of the text.
	sightings []sighting
	// firstSentence and firstEvent are where the story starts in its document.
	firstSentence, firstEvent int
}

// absent stands for a unit, a pair or a sentiment that a token lacks.
const absent = -1

// A token is an event, a discourse marker or the end of a sentence.
type token struct {
	unit int32
	// pair numbers the kinds of the subject and the object. Pair and sentiment
	// are absent unless the token is an event.
	pair, sentiment int8
	// events and sentences count the events and sentences that end with this token or before it.
	events, sentences int32
}

func (t token) isEvent() bool { return t.pair != absent }

type sentence struct {
	// start is the end token before the sentence, and end is the sentence's own end token.
	start, end int
	words      []int32
	// vector is the annotator's vector of the sentence, or nil.
	vector []byte
}

type event struct {
	unit, token int32
	// edges holds the rules that lead to the event's effects, and the rules that lead to its causes.
	edges [ways][]edge
}

// A sighting is a unit that the story has, as an event or only by its lemma.
type sighting struct {
	unit int32
	// reason is asEvent, asLemma or inTitle.
	reason int32
	// token is the first token at which the model knows of the sighting.
	token int32
	// lastSentence is the last sentence that has the unit for this reason.
	lastSentence int32
}

// MostSentences is the most sentences that a story should have, to bound time and memory.
const MostSentences = 120

// Len returns the number of tokens.
func (s *Story) Len() int { return len(s.tokens) }

// Unit returns the unit of a token.
func (s *Story) Unit(token int) int { return int(s.tokens[token].unit) }

// Token returns the token of an event of the document. The event must be in the story.
func (s *Story) Token(event int) int { return int(s.events[event-s.firstEvent].token) }

// Start returns the token just before a sentence of the document. The sentence must be in the story.
func (s *Story) Start(sentence int) int { return s.sentences[sentence-s.firstSentence].start }

// Shed frees the story's rules. Afterwards the story can be learnt from, but not predicted from.
func (s *Story) Shed() {
	for i := range s.events {
		for _, edges := range s.events[i].edges {
			for n := range edges {
				edges[n].rule = nil
			}
		}
	}
}

// eventUnits returns the distinct units of a sentence's events.
func (s *Story) eventUnits(sentence int) []int {
	var units []int
	for _, t := range s.tokens[s.sentences[sentence].start:s.sentences[sentence].end] {
		if t.isEvent() && !slices.Contains(units, int(t.unit)) {
			units = append(units, int(t.unit))
		}
	}
	return units
}
