package knowsemlm

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Read returns the sentences of a valid document from lo up to hi as a story. Effects and
// causes hold the rules of each event of the document, strongest first, and may both be nil.
func (m *Model) Read(d *schemas.Events, lo, hi int, effects, causes [][]*schemas.Rule) *Story {
	firstEvent, _ := slices.BinarySearchFunc(d.Events, lo, func(e schemas.Event, sentence int) int {
		return e.Sentence - sentence
	})
	s := &Story{firstSentence: lo, firstEvent: firstEvent}
	builder := storyBuilder{model: m, story: s, document: d, effects: effects, causes: causes}
	sightings := sightingIndex{}
	s.putToken(End, absent, absent)
	builder.addTitle(sightings)
	for n := lo; n < hi; n++ {
		builder.addSentence(n, sightings)
	}
	return s
}

// A storyBuilder adds the parts of a document to a story, in the order of the text.
type storyBuilder struct {
	model           *Model
	story           *Story
	document        *schemas.Events
	effects, causes [][]*schemas.Rule
}

func (b *storyBuilder) addTitle(sightings sightingIndex) {
	m, s := b.model, b.story
	for _, stems := range lexicon.TitleStems(b.document) {
		if id, ok := m.commonest(stems); ok {
			s.title.words = append(s.title.words, int32(id))
			sightings.record(s, 0, inTitle, m.byLemma[m.Words[id]]...)
		}
	}
}

// addSentence adds a sentence of the document: its markers and events, and then its end token.
func (b *storyBuilder) addSentence(index int, sightings sightingIndex) {
	m, s, d := b.model, b.story, b.document
	gist := &d.Sentences[index]
	added := sentence{start: len(s.tokens) - 1}
	if d.Space() == m.Config.Annotator && len(gist.Vector) == m.Config.Vector {
		added.vector = gist.Vector
	}
	for _, word := range gist.Words {
		if id, ok := m.wordIDs[word]; ok {
			added.words = append(added.words, int32(id))
		}
	}

	markers := gist.Markers
	for i := s.firstEvent + len(s.events); i < len(d.Events) && d.Events[i].Sentence == index; i++ {
		markers = b.addMarkers(markers, d.Events[i].Start)
		b.addEvent(i, sightings)
	}
	b.addMarkers(markers, gist.End)

	added.end = len(s.tokens)
	s.sentences = append(s.sentences, added)
	s.putToken(End, absent, absent)
	// The words are sighted only now, so that no query inside the sentence can read them.
	for _, word := range gist.Words {
		sightings.record(s, index-s.firstSentence, asLemma, m.byLemma[word]...)
	}
}

// addMarkers adds the known markers that start before an offset in the text, and returns the markers that are left.
func (b *storyBuilder) addMarkers(markers []schemas.Marker, before int) []schemas.Marker {
	for len(markers) > 0 && markers[0].Start < before {
		if unit, ok := b.model.unitIDs[markers[0].Word]; ok {
			b.story.putToken(unit, absent, absent)
		}
		markers = markers[1:]
	}
	return markers
}

// addEvent adds an event of the document, with its rules.
func (b *storyBuilder) addEvent(index int, sightings sightingIndex) {
	m, s := b.model, b.story
	e := &b.document.Events[index]
	unit := m.unitOf(e)
	added := event{unit: int32(unit), token: int32(len(s.tokens))}
	if b.effects != nil && !m.Config.NoKnowledge {
		added.edges[toEffect] = m.edges(b.effects[index], toEffect)
		added.edges[toCause] = m.edges(b.causes[index], toCause)
	}
	s.events = append(s.events, added)
	s.putToken(unit, pairID(e.Subject, e.Object), sentimentID(e.Sentiment))

	sentence := e.Sentence - s.firstSentence
	sightings.record(s, sentence, asEvent, unit)
	sightings.record(s, sentence, asLemma, m.byLemma[e.Lemma]...)
}

// putToken appends a token. The event or the sentence that it ends must already be in the story.
func (s *Story) putToken(unit, pair, sentiment int) {
	s.tokens = append(s.tokens, token{
		unit:      int32(unit),
		pair:      int8(pair),
		sentiment: int8(sentiment),
		events:    int32(len(s.events)),
		sentences: int32(len(s.sentences)),
	})
}

// A sightingIndex gives the place of each sighting in a story that is being built.
// It is no field of storyBuilder, because there it would escape to the heap.
type sightingIndex map[sightingKey]int

type sightingKey struct{ unit, reason int }

// record notes that a sentence of a story has some units, which are known from the story's latest token.
func (index sightingIndex) record(s *Story, sentence, reason int, units ...int) {
	for _, unit := range units {
		key := sightingKey{unit: unit, reason: reason}
		if i, ok := index[key]; ok {
			s.sightings[i].lastSentence = int32(sentence)
			continue
		}
		index[key] = len(s.sightings)
		s.sightings = append(s.sightings, sighting{
			unit:         int32(unit),
			reason:       int32(reason),
			token:        int32(len(s.tokens) - 1),
			lastSentence: int32(sentence),
		})
	}
}

// commonest returns the id of the commonest of some words. The vocabulary is
// sorted by frequency, so the commonest word has the lowest id.
func (m *Model) commonest(words []string) (best int, found bool) {
	for _, word := range words {
		if id, ok := m.wordIDs[word]; ok && (!found || id < best) {
			best = id
			found = true
		}
	}
	return best, found
}

// unitOf returns an event's unit. A rare compound counts as its predicate, and a rare predicate as Unknown.
func (m *Model) unitOf(e *schemas.Event) int {
	if unit, ok := m.unitIDs[e.Unit]; ok {
		return unit
	}
	return m.unitIDs[e.Predicate]
}

// The order of these names fixes the rows of Model.attributes. Any other name counts as the first.
var (
	entityTypes    = [...]string{"ARG", "PER", "LOC", "ORG", "MISC"}
	sentimentNames = [sentiments]string{"NEU", "POS", "NEG"}
)

// slotKinds is the number of kinds of subject or object: each type of entity may be new to the story, or old.
const slotKinds = 2 * len(entityTypes)

func pairID(subject, object schemas.Slot) int { return slotKinds*slotID(subject) + slotID(object) }

func slotID(s schemas.Slot) int {
	id := max(0, slices.Index(entityTypes[:], s.Type))
	if s.Old {
		return len(entityTypes) + id
	}
	return id
}

func sentimentID(sentiment string) int { return max(0, slices.Index(sentimentNames[:], sentiment)) }
