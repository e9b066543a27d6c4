package shem

import (
	"hash/fnv"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/nn"
	"ensue/schemas"
)

// WindowEvents is the number of events in a whole window.
const WindowEvents = 5

// Slots is the number of words in a tuple.
const Slots = 4

// windowWords is the number of words in a whole window.
const windowWords = WindowEvents * Slots

// These are the slots of a tuple.
const (
	lemmaSlot = iota
	subjectSlot
	objectSlot
	modifierSlot
)

// A Tuple is an event as the model reads it.
type Tuple struct {
	// Words has the lemma, and the head words of the subject, object and modifier. A head word may be empty.
	Words [Slots]string
	Frame string
	// Opens says that the tuple is the first of its sentence.
	Opens bool
	// Event is the index of the event in its document.
	Event int
}

// Tuples returns the events of a document. It leaves out the events whose
// lemmas are as common as "say", because they would fill the windows.
func Tuples(d *schemas.Events) (tuples []Tuple) {
	lastSentence := -1
	for i := range d.Events {
		e := &d.Events[i]
		if e.Lemma == "" || lexicon.Stop(e.Lemma) {
			continue
		}
		tuples = append(tuples, Tuple{
			Words: [Slots]string{
				lemmaSlot:    e.Lemma,
				subjectSlot:  e.Subject.Word,
				objectSlot:   e.Object.Word,
				modifierSlot: e.Modifier.Word,
			},
			Frame: e.Frame,
			Opens: e.Sentence != lastSentence,
			Event: i,
		})
		lastSentence = e.Sentence
	}
	return tuples
}

// A Word is an entry in the vocabulary, which the model can read and write.
type Word struct {
	Text string `msgpack:"text"`
	// Count is how often training saw the word, and Events is how often it saw the word as a lemma in news.
	Count  int `msgpack:"count"`
	Events int `msgpack:"events"`
	// Predicate and Frame are the commonest predicate and frame of the word as a lemma.
	Predicate string `msgpack:"predicate,omitempty"`
	Frame     string `msgpack:"frame,omitempty"`
	// Noun says that the word is mostly a common noun, and so names nobody.
	Noun bool `msgpack:"noun,omitempty"`
}

// These are the rows of the table of words. A mark is added to a word's
// vector, and the marks stand in for the paper's separator.
const (
	// null is the word of an empty slot.
	null = 0
	// opensMark marks the lemma of an event that opens a sentence.
	opensMark = 1
	// slotMarks is the first of the marks that say which slot a word is in.
	slotMarks = 2
	// eventMarks is the first of the marks that count the events which the encoder reads.
	eventMarks = slotMarks + Slots
	// firstRare is the first of the rows for words that are not in the vocabulary.
	// Such a word is hashed to one of those rows, so that its repeats still show.
	firstRare = eventMarks + WindowEvents
	// firstWord is the row of the first word of Meta.Words.
	firstWord = firstRare + rareRows

	rareRows = 256
)

// A vocabulary indexes Meta.Words. A word's id is its row in the table of words.
type vocabulary struct {
	// wordIDs gives null for a word that is not in the vocabulary.
	wordIDs map[string]int32
	// lemmas has the ids of the words that can be predicted as lemmas, in rising order.
	lemmas []int32
	// nouns has the ids of the words that can be predicted as arguments, and nounGroups has a bag for each.
	nouns      []int32
	nounGroups nn.Bags
	// totalEvents is the sum of Word.Events.
	totalEvents int
	// totalCount is the sum of Model.count over the rows of the table.
	totalCount int
}

// leastEvents keeps misread lemmas out of the predictions.
const leastEvents = 5

func newVocabulary(meta Meta) vocabulary {
	v := vocabulary{
		wordIDs:    make(map[string]int32, len(meta.Words)),
		totalCount: firstWord + meta.Rare + meta.Empty,
	}
	for i, w := range meta.Words {
		id := int32(firstWord + i)
		v.wordIDs[w.Text] = id
		v.totalCount += w.Count + 1
		v.totalEvents += w.Events
		if w.Events >= leastEvents {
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
func (v *vocabulary) Knows(word string) bool { return v.wordIDs[word] != null }

// wordID returns the row of the table for any word, even an empty or a rare word.
func (v *vocabulary) wordID(word string) int32 {
	if id, ok := v.wordIDs[word]; ok {
		return id
	}
	if word == "" {
		return null
	}
	h := fnv.New32a()
	h.Write([]byte(word))
	return firstRare + int32(h.Sum32()%rareRows)
}

// lemmaIndex returns the place of a word in lemmas, and reports whether the word is there.
func (v *vocabulary) lemmaIndex(text string) (int, bool) {
	return slices.BinarySearch(v.lemmas, v.wordIDs[text])
}

// word returns the entry for an id, which must be at least firstWord.
func (m *Model) word(id int32) *Word { return &m.Words[id-firstWord] }

// lemmaWord returns the entry for a place in lemmas.
func (m *Model) lemmaWord(index int) *Word { return m.word(m.lemmas[index]) }

// Word returns the entry for a word, which the model must know.
func (m *Model) Word(text string) *Word { return m.word(m.wordIDs[text]) }

// count returns one more than how often training saw a row of the table.
func (m *Model) count(id int32) float32 {
	switch {
	case id >= firstWord:
		return float32(m.word(id).Count + 1)
	case id >= firstRare:
		return float32(m.Rare)/rareRows + 1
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

// Read turns tuples into events. A frame that the model does not know becomes NoFrame.
func (m *Model) Read(tuples []Tuple) []Event {
	events := make([]Event, len(tuples))
	for i, t := range tuples {
		events[i] = Event{frame: m.frameIDs[t.Frame], opens: t.Opens}
		for slot, word := range t.Words {
			events[i].words[slot] = m.wordID(word)
		}
	}
	return events
}
