package shem

import (
	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// titleWords returns those that the model knows.
func (m *Model) titleWords(d *schemas.Events) (ids []int32) {
	for _, stems := range lexicon.TitleStems(d) {
		// "Strikes" may be a word itself, but "strike" is the commoner.
		best := int32(null)
		for _, stem := range stems {
			if id := m.wordIDs[stem]; id != null && len(stem) > 2 && (best == null || m.count(id) > m.count(best)) {
				best = id
			}
		}
		if best != null {
			ids = append(ids, best)
		}
	}
	return ids
}

// headline makes a window of a title, which the annotator does not read. A word
// that is mostly a predicate starts an event, and nouns fill the slots around it.
func (m *Model) headline(d *schemas.Events) []Event {
	events, slot := []Event{{opens: true}}, 1
	for _, id := range m.titleWords(d) {
		w, last := m.word(id), &events[len(events)-1]
		switch predicate := 4*w.Events > w.Count; {
		case lexicon.Stop(w.Text):
		case predicate && last.words[0] == null:
			last.words[0], slot = id, max(slot, 2)
		case predicate:
			events, slot = append(events, Event{words: [Slots]int32{id}}), 2
		case w.Noun && slot < Slots:
			last.words[slot], slot = id, slot+1
		}
	}
	if events[0].words == [Slots]int32{} {
		return nil
	}
	return events[:min(len(events), WindowEvents)]
}
