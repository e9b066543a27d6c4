package schemas

import "fmt"

// Events is the story that a document tells, in the order of its text.
type Events struct {
	Header
	Title     string `json:"title"`
	URL       string `json:"url,omitempty"`
	Published string `json:"published"`
	Story     string `json:"story,omitempty"`

	Events    []Event `json:"events"`
	Links     []Link  `json:"links"`
	Sentences []Gist  `json:"sentences"`

	// Thread is set by the stage thread, which also sets Story.
	Thread *Thread `json:"thread,omitempty"`
}

// A Thread is a document's place in its story.
type Thread struct {
	// Joined is when it came, in microseconds since 1970. It orders the story's documents, and a correction keeps it.
	Joined int64 `json:"joined"`
	// Time is when it was published, or else when it came. Expires is when a forecast made from it does. Both are in RFC 3339.
	Time    string `json:"time"`
	Expires string `json:"expires"`
	// Told has the lemmas of the story's earlier documents.
	Told []string `json:"told,omitempty"`
	// Events and Sentences are the end of the story's stream, up to this document, with entities linked
	// and repeats merged. They are empty for its first document.
	Events    []Event `json:"events,omitempty"`
	Sentences []Gist  `json:"sentences,omitempty"`
}

// A Gist is what the models read of a sentence, besides its events.
type Gist struct {
	Span
	// Text is the sentence on one line. It is only shown to readers.
	Text string `json:"text,omitempty"`
	// Hash is the same for sentences that differ only in case, spacing and punctuation.
	Hash string `json:"hash"`
	// Words holds the lemmas of its nouns, verbs, adjectives and adverbs.
	Words []string `json:"words"`
	// Vector is that of the annotation's Sentence.
	Vector []byte `json:"vector,omitempty"`
	// Names has the proper names in it.
	Names []ProperName `json:"names,omitempty"`
	// Markers are its discourse connectives, such as "because" and "but".
	Markers []Marker `json:"markers,omitempty"`
}

// A ProperName is a Name with its words.
type ProperName struct {
	Name
	Text string `json:"text"`
}

// A Marker is a discourse connective.
type Marker struct {
	Word  string `json:"word"`
	Start int    `json:"start"`
}

// The values of an event's Modality.
const (
	// Asserted is of what the text gives as happening, in its own voice or a source's.
	Asserted = "asserted"
	// Negated is of what it says did not happen.
	Negated = "negated"
	// Possible is of what is only planned, feared, demanded, conditional, alleged or denied.
	Possible = "possible"
)

// An Event is one thing that happens.
type Event struct {
	// FES is the frame, entities and sentiment, as in PER[new]-commit.01-ARG[new](NEG).
	FES string `json:"fes"`
	// Unit is the middle of FES: rolesets with their particles and negation,
	// as in want.01(not)-buy.01. Predicate is its last part, negated if any is.
	Unit      string `json:"unit"`
	Predicate string `json:"predicate"`
	// Lemma, Roleset and Frame are those of the last part.
	Lemma   string `json:"lemma"`
	Roleset string `json:"roleset"`
	Frame   string `json:"frame"`
	Negated bool   `json:"negated"`
	// Modality is Asserted, Negated or Possible. "May not close" is possible, and negated too.
	Modality string `json:"modality"`
	// Sentiment is POS, NEU or NEG.
	Sentiment string `json:"sentiment"`

	// Span and Text are those of the predicate's words.
	Span
	Text     string `json:"text"`
	Sentence int    `json:"sentence"`
	// Word is the last predicate's dictionary form, with its particle.
	Word string `json:"word"`
	// Form is how the event is put: active, passive, middle ("the ferry sank"), noun or adjective.
	Form string `json:"form"`

	// Subject and Object are ARG0 and ARG1. Modifier is one more argument.
	Subject  Slot `json:"subject"`
	Object   Slot `json:"object"`
	Modifier Slot `json:"modifier"`
}

// A Slot is an argument of an event. Its Text is empty if it is not filled.
type Slot struct {
	// Text is the mention as written, and Name the best name of its entity.
	Text string `json:"text"`
	Name string `json:"name"`
	// Type is PER, LOC, ORG, MISC or ARG.
	Type string `json:"type"`
	// Old says that the text has spoken of the entity before.
	Old bool `json:"old,omitempty"`
	// Entity is the same in slots that one thing fills. Those of the
	// annotation's entities keep their ids.
	Entity int `json:"entity,omitempty"`
	// Word is the lemma that heads the name, and Kind is its Token.Kind, or
	// "clause". A pronoun has no Word.
	Word        string `json:"word,omitempty"`
	Kind        string `json:"kind,omitempty"`
	Plural      bool   `json:"plural,omitempty"`
	Preposition string `json:"preposition,omitempty"`
}

// Abstract returns the slot as FES has it, such as PER[old].
func (s Slot) Abstract() string {
	if s.Old {
		return s.Type + "[old]"
	}
	return s.Type + "[new]"
}

// A Link says that the text gives one event as leading to another. Cause and
// Effect are indexes into the events.
type Link struct {
	Cause      int    `json:"cause"`
	Effect     int    `json:"effect"`
	Connective string `json:"connective"`
}

// Pattern returns the abstract form of the event.
func (e *Event) Pattern() Pattern {
	return Pattern{e.Subject.Abstract(), e.Predicate, e.Object.Abstract(), e.Sentiment}
}

// Slot returns the object if name is "object", and else the subject.
func (e *Event) Slot(name string) Slot {
	if name == "object" {
		return e.Object
	}
	return e.Subject
}

// Validate reports an index that points outside the record, or events out of order.
func (d *Events) Validate() error {
	last := 0
	for i, e := range d.Events {
		if e.Sentence < last || e.Sentence >= len(d.Sentences) {
			return fmt.Errorf("event %d is in sentence %d, which is out of order or not among the %d given", i, e.Sentence, len(d.Sentences))
		}
		last = e.Sentence
	}
	for i, l := range d.Links {
		if min(l.Cause, l.Effect) < 0 || max(l.Cause, l.Effect) >= len(d.Events) {
			return fmt.Errorf("link %d names an event that is not among the %d given", i, len(d.Events))
		}
	}
	return nil
}
