package shem

import (
	"hash/fnv"

	"ensue/internal/lang/lexicon"
	"ensue/internal/nn"
	"ensue/schemas"
)

// WindowEvents is the length of a window.
const WindowEvents = 5

// Slots is the number of words in a tuple.
const Slots = 4

// A Tuple is an event as the model reads it.
type Tuple struct {
	// Words has the lemma, and the head words of the subject, object and modifier. Those three may be empty.
	Words [Slots]string
	Frame string
	// Opens says that it is the first of its sentence.
	Opens bool
	// Event is its index in the document.
	Event int
}

// Tuples returns the events of a document, but for those as common as "say", which would fill the windows.
func Tuples(d *schemas.Events) (tuples []Tuple) {
	sentence := -1
	for i := range d.Events {
		if e := &d.Events[i]; !lexicon.Stop(e.Lemma) && e.Lemma != "" {
			words := [Slots]string{e.Lemma, e.Subject.Word, e.Object.Word, e.Modifier.Word}
			tuples, sentence = append(tuples, Tuple{words, e.Frame, e.Sentence != sentence, i}), e.Sentence
		}
	}
	return tuples
}

// A Word is one that the model can write.
type Word struct {
	Text string `msgpack:"text"`
	// Count is how often training saw it, and Events how often as a lemma in news.
	Count  int `msgpack:"count"`
	Events int `msgpack:"events"`
	// Predicate and Frame are the commonest that it has as a lemma.
	Predicate string `msgpack:"predicate,omitempty"`
	Frame     string `msgpack:"frame,omitempty"`
	// Noun says that it is mostly a common noun, and so names nobody.
	Noun bool `msgpack:"noun,omitempty"`
}

// The first rows of the table of words are not in Meta.Words. An empty slot is
// null. Marks are added to a word's vector, and stand in for the paper's separator.
const (
	null      = 0
	opensMark = 1
	slotMarks = 2
	// eventMarks count the events that the encoder reads.
	eventMarks = slotMarks + Slots
	// A word that is not in the vocabulary is hashed to one of these, so that its repeats still show.
	firstRare = eventMarks + WindowEvents
	firstWord = firstRare + 256
)

type vocabulary struct {
	wordIDs map[string]int32
	// lemmas and nouns list the words that can be predicted as such.
	lemmas, nouns []int32
	nounGroups    nn.Bags
	// events is the sum of Word.Events, and slots that of all counts.
	events, slots int
}

// leastEvents keeps misread lemmas out of the predictions.
const leastEvents = 5

func newVocabulary(meta Meta) vocabulary {
	v := vocabulary{wordIDs: make(map[string]int32, len(meta.Words)), slots: firstWord + meta.Rare + meta.Empty}
	for i, w := range meta.Words {
		id := int32(firstWord + i)
		v.slots += w.Count + 1
		if v.wordIDs[w.Text], v.events = id, v.events+w.Events; w.Events >= leastEvents {
			v.lemmas = append(v.lemmas, id)
		}
		if w.Noun {
			v.nouns = append(v.nouns, id)
			v.nounGroups.Put(int(id))
		}
	}
	return v
}

// Knows reports whether a word is in the vocabulary.
func (v *vocabulary) Knows(word string) bool { return v.wordIDs[word] != 0 }

func (v *vocabulary) wordID(word string) int32 {
	if id, ok := v.wordIDs[word]; ok || word == "" {
		return id
	}
	h := fnv.New32a()
	h.Write([]byte(word))
	return firstRare + int32(h.Sum32()%(firstWord-firstRare))
}

func (m *Model) word(id int32) *Word { return &m.Words[id-firstWord] }

// Word returns one that the model Knows.
func (m *Model) Word(text string) *Word { return m.word(m.wordIDs[text]) }

// count returns one more than how often training saw a row of the table.
func (m *Model) count(id int32) float32 {
	switch {
	case id >= firstWord:
		return float32(m.word(id).Count + 1)
	case id >= firstRare:
		return float32(m.Rare)/(firstWord-firstRare) + 1
	case id == null:
		return float32(m.Empty + 1)
	}
	return 1
}

// An Event is a tuple in a model's own numbers.
type Event struct {
	words [Slots]int32
	frame int32
	opens bool
}

// Read numbers some tuples.
func (m *Model) Read(tuples []Tuple) []Event {
	events := make([]Event, len(tuples))
	for i, t := range tuples {
		events[i] = Event{frame: m.frameIDs[t.Frame], opens: t.Opens}
		for slot, w := range t.Words {
			events[i].words[slot] = m.wordID(w)
		}
	}
	return events
}
