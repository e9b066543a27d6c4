package schemas

import "fmt"

// Events is what one document tells, as a run of events.
type Events struct {
	Header
	// Title is the document's headline.
	Title string `json:"title"`
	// URL is the document's address.
	URL string `json:"url,omitempty"`
	// Published is a time in RFC 3339 and UTC, or a day, a month or a year. It is empty if the date is unknown.
	Published string `json:"published"`
	// Story is the id of the document's story. The stage thread sets it, if the document did not.
	Story string `json:"story,omitempty"`
	// Situation is the id of the situation that the story is part of. The stage thread sets it.
	Situation string `json:"situation,omitempty"`

	// Events has the document's events, in the order of its text.
	Events []Event `json:"events"`
	// Links has the pairs of events that the text gives as cause and effect.
	Links []Link `json:"links"`
	// Sentences has the gist of each sentence, in order.
	Sentences []Gist `json:"sentences"`
	// Places has the names of places in the text that could be put on the map, in order.
	Places []PlaceMention `json:"places,omitempty"`
	// Times has the phrases of the text that could be put on the calendar, in order.
	Times []TimeMention `json:"times,omitempty"`

	// Fingerprint is what the stage thread compares the document by, in a form that only ensue reads. The stage
	// abstract sets it. If it is absent, or the rest of the record has changed since, thread works it out again.
	Fingerprint []byte `json:"fingerprint,omitempty"`

	// Thread is the document's place in its story. The stage thread sets it.
	Thread *Thread `json:"thread,omitempty"`
}

// A Thread is a document's place in its story.
type Thread struct {
	// Joined orders the story's documents, and no two documents share it. It is Time in microseconds since 1970,
	// raised as far as is needed to make it unique and positive. A correction keeps it. It is zero in the
	// retraction of a document that is in no story.
	Joined int64 `json:"joined"`
	// Time is when the document was published, or else when it arrived, in RFC 3339. If its date cannot be right,
	// Time is where the stream's clock stood.
	Time string `json:"time"`
	// Clock is the time that the bulk of the stream's dates had reached with this document, in RFC 3339.
	// It is empty until the stream has had a dated document.
	Clock string `json:"clock,omitempty"`
	// Sequence numbers the records that changed the state of the stage thread, from 1 and with no gaps.
	// A repeat has the number of the record that it repeats.
	Sequence int64 `json:"sequence,omitempty"`
	// Batch is the first Sequence that was free when the record's batch began.
	Batch int64 `json:"batch,omitempty"`
	// Merged has the ids of the stories that this document has shown to be one with its own story. From here on,
	// each of those ids leads to the document's story.
	Merged []string `json:"merged,omitempty"`
	// Reports has the incidents that the document tells of.
	Reports []Report `json:"reports,omitempty"`
}

// A Gist is what the models read of a sentence, besides its events.
type Gist struct {
	Span
	// Text is the sentence on one line. It is only shown to readers.
	Text string `json:"text,omitempty"`
	// Hash is the same for sentences that differ only in case, spacing and punctuation.
	Hash string `json:"hash"`
	// Words has the lemmas of the sentence's nouns, verbs, adjectives and adverbs.
	Words []string `json:"words"`
	// Vector is the vector that the annotator gave the sentence, in signed bytes.
	Vector []byte `json:"vector,omitempty"`
	// Names has the proper names in the sentence.
	Names []ProperName `json:"names,omitempty"`
	// Markers has the sentence's discourse connectives, such as "because" and "but".
	Markers []Marker `json:"markers,omitempty"`
}

// A ProperName is a Name with its words.
type ProperName struct {
	Name
	// Text is the name as written.
	Text string `json:"text"`
}

// A Marker is a discourse connective.
type Marker struct {
	// Word is the connective, such as "because".
	Word string `json:"word"`
	// Start is the offset of the connective in the document's text.
	Start int `json:"start"`
}

// The values of an event's Modality.
const (
	// Asserted marks an event that the text gives as happening, in its own voice or in a source's.
	Asserted = "asserted"
	// Negated marks an event that the text says did not happen.
	Negated = "negated"
	// Possible marks an event that is only planned, feared, demanded, conditional, alleged or denied.
	Possible = "possible"
)

// An Event is one thing that happens.
type Event struct {
	// FES is the event's frame, entities and sentiment, as in PER[new]-commit.01-ARG[new](NEG).
	FES string `json:"fes"`
	// Unit is the middle of FES: one or more rolesets with their particles and negation,
	// as in want.01(not)-buy.01.
	Unit string `json:"unit"`
	// Predicate is the last part of Unit. It is negated if any part of Unit is.
	Predicate string `json:"predicate"`
	// Lemma is the lemma of the last part of Unit.
	Lemma string `json:"lemma"`
	// Roleset is the PropBank sense of the last part of Unit.
	Roleset string `json:"roleset"`
	// Frame is the FrameNet frame of the last part of Unit. It is empty if no frame fits.
	Frame string `json:"frame"`
	// Negated says that the text negates the event.
	Negated bool `json:"negated"`
	// Modality is asserted if the text gives the event as happening, and negated if the text says that it
	// did not happen. It is possible if the event is only planned, feared, demanded, conditional, alleged or
	// denied. "May not close" is possible, and has Negated set too.
	Modality string `json:"modality"`
	// Sentiment is POS, NEU or NEG.
	Sentiment string `json:"sentiment"`

	// Span covers the predicate's words.
	Span
	// Text is the predicate's words as written. Start and End give their place.
	Text string `json:"text"`
	// Sentence is the index of the sentence that the event is in.
	Sentence int `json:"sentence"`
	// Word is the last predicate's dictionary form, with its particle.
	Word string `json:"word"`
	// Form is how the text puts the event: active, passive, middle ("the ferry sank"), noun or adjective.
	Form string `json:"form"`

	// Subject is the actor of an event that has a kind. In any other it is ARG0, which is usually the doer.
	Subject Slot `json:"subject"`
	// Object is the target of an event that has a kind. In any other it is ARG1, which usually undergoes the event.
	Object Slot `json:"object"`
	// Modifier is one more argument of the predicate.
	Modifier Slot `json:"modifier"`

	// Kind is the kind of news that the event is, such as airstrike. It is absent if no kind fits.
	Kind string `json:"kind,omitempty"`
	// Place is where the event happened. It is absent if the text does not tell.
	Place *Place `json:"place,omitempty"`
	// Time has the first and the last day on which the event may have happened, or is to happen.
	// It is absent if the text does not tell.
	Time *Period `json:"time,omitempty"`
	// Killed is how many people the event killed. It is absent if the text gives no figure, and 0 if it says none.
	Killed *int `json:"killed,omitempty"`
	// Injured is how many people the event injured. It is absent if the text gives no figure, and 0 if it says none.
	Injured *int `json:"injured,omitempty"`
	// Source is who tells of the event, if that is not the writer.
	Source string `json:"source,omitempty"`
}

// A Slot is an argument of an event.
type Slot struct {
	// Text is the mention as written. It is empty if nothing fills the slot.
	Text string `json:"text"`
	// Name is the best name of the entity that fills the slot.
	Name string `json:"name"`
	// Type is PER, LOC, ORG or MISC for an entity with a proper name, and otherwise ARG.
	Type string `json:"type"`
	// Old says that the text has spoken of the entity before.
	Old bool `json:"old,omitempty"`
	// Entity is the same number in all the slots that one thing fills. An entity of the
	// annotation keeps its id here.
	Entity int `json:"entity,omitempty"`
	// Word is the lemma that heads the name. A pronoun has no Word.
	Word string `json:"word,omitempty"`
	// Kind is the kind of the head word's token, such as person or place, or else "clause".
	Kind string `json:"kind,omitempty"`
	// Plural says that the slot is filled by a plural.
	Plural bool `json:"plural,omitempty"`
	// Preposition is the preposition that introduces the mention.
	Preposition string `json:"preposition,omitempty"`
	// ID is the same for one actor in every document. It is absent if the text does not tell who the actor is.
	ID string `json:"id,omitempty"`
	// Country is the two-letter code, in ISO 3166, of the country that the actor is or belongs to.
	Country string `json:"country,omitempty"`
}

// Abstract returns the slot as FES has it, such as PER[old].
func (s Slot) Abstract() string {
	if s.Old {
		return s.Type + "[old]"
	}
	return s.Type + "[new]"
}

// A Link says that the text gives one event as leading to another.
type Link struct {
	// Cause is the index of the cause among the record's events.
	Cause int `json:"cause"`
	// Effect is the index of the effect among the record's events.
	Effect int `json:"effect"`
	// Connective is what joins the two events in the text, such as "because".
	Connective string `json:"connective"`
}

// Pattern returns the abstract form of the event.
func (e *Event) Pattern() Pattern {
	return Pattern{
		Subject:   e.Subject.Abstract(),
		Predicate: e.Predicate,
		Object:    e.Object.Abstract(),
		Sentiment: e.Sentiment,
	}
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
	lastSentence := 0
	for i, e := range d.Events {
		if e.Sentence < lastSentence || e.Sentence >= len(d.Sentences) {
			return fmt.Errorf("event %d is in sentence %d, which is out of order or not among the %d given",
				i, e.Sentence, len(d.Sentences))
		}
		lastSentence = e.Sentence
	}
	for i, l := range d.Links {
		if min(l.Cause, l.Effect) < 0 || max(l.Cause, l.Effect) >= len(d.Events) {
			return fmt.Errorf("link %d names an event that is not among the %d given", i, len(d.Events))
		}
	}
	return nil
}
