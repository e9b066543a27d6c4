package shem

import (
	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// titleWords returns the ids of the words in a document's title that the model knows.
func (m *Model) titleWords(d *schemas.Events) (ids []int32) {
	for _, stems := range lexicon.TitleStems(d) {
		if id := m.commonestStem(stems); id != null {
			ids = append(ids, id)
		}
	}
	return ids
}

// commonestStem returns the id of the commonest stem of a word, or null if the model knows
// none that is long enough. "Strikes" may be a word itself, but "strike" is the commoner.
func (m *Model) commonestStem(stems []string) int32 {
	const shortestStem = 3
	best := int32(null)
	for _, stem := range stems {
		id := m.wordIDs[stem]
		if id == null || len(stem) < shortestStem {
			continue
		}
		if best == null || m.count(id) > m.count(best) {
			best = id
		}
	}
	return best
}

// titleWindow makes a window of a title, which the annotator does not read. A word that is
// often a predicate starts an event, and nouns fill the slots around it. The window may be empty.
func (m *Model) titleWindow(d *schemas.Events) []Event {
	events := []Event{{opens: true}}
	// nextSlot is the slot of the last event that the next noun will fill.
	nextSlot := subjectSlot
	for _, id := range m.titleWords(d) {
		w := m.word(id)
		if lexicon.Stop(w.Text) {
			continue
		}
		last := &events[len(events)-1]
		oftenPredicate := 4*w.Events > w.Count
		switch {
		case oftenPredicate && last.words[lemmaSlot] == null:
			last.words[lemmaSlot] = id
			nextSlot = max(nextSlot, objectSlot)
		case oftenPredicate:
			events = append(events, Event{words: [Slots]int32{lemmaSlot: id}})
			nextSlot = objectSlot
		case w.Noun && nextSlot < Slots:
			last.words[nextSlot] = id
			nextSlot++
		}
	}
	if events[0].words == [Slots]int32{} {
		return nil
	}
	return events[:min(len(events), WindowEvents)]
}
