package shem

import (
	"slices"

	"ensue/internal/nn"
)

// mostArguments is how many words are listed for a slot.
const mostArguments = 3

// askedSlots is how many slots a question asks about: the subject and the object.
const askedSlots = 2

// Arguments asks for the likely words of a predicted event.
type Arguments struct {
	place
	lemma int32
	// Predict sets Words to the likeliest common nouns of the subject and of the object.
	Words [askedSlots][]Argument
}

// A place is one of the gaps of a forecast.
type place struct {
	forecast *Forecast
	gap      int
}

// An Argument is a word that may fill a slot.
type Argument struct {
	Word string
	// Chance is the probability of the word, given that the slot is not empty.
	Chance float32
}

// Arguments returns the question about a lemma that comes before an event of the document,
// or after the last event. It returns nil if the model does not know the lemma, or has no nouns.
func (f *Forecast) Arguments(lemma string, event int) *Arguments {
	m := f.model
	if _, known := m.lemmaIndex(lemma); !known || len(m.nouns) == 0 {
		return nil
	}
	// The gaps run backward through the document. The lemma goes in the earliest gap that is not before the event.
	gap := endGap
	for gap+1 < len(f.gaps) && f.eventAfter(gap+1) >= event {
		gap++
	}
	return &Arguments{place: place{forecast: f, gap: gap}, lemma: m.wordIDs[lemma]}
}

// fillArguments sets Words in each question, by having the base layer write on from the lemma. The
// object is written after an empty subject, which half of all events have, so that one pass gives both.
func (b *batch) fillArguments(questions []*Arguments) {
	windows, scripts := argumentScripts(questions)
	rows := askedSlots * len(questions)
	poll := nn.Poll{Groups: &b.nounGroups, Places: min(mostArguments, len(b.nouns))}
	nullCells := make([]nn.Cell, rows)
	for row := range rows {
		nullCells[row] = nn.Cell{Row: int32(row), Col: null}
		poll.Rows.Put(row)
		poll.Extra.Put()
	}

	b.encode(windows, 1)
	words := nn.Normalize(b.g, b.wordScores(b.decode(baseLevel, scripts)))
	rankings := words.Top(b.g, poll)
	emptyChances := words.Chances(b.g, nullCells)
	b.g.Wait()

	for row, empty := range emptyChances {
		var list []Argument
		for _, noun := range rankings[row*poll.Places:][:poll.Places] {
			// Rounding must not make a word likelier than a filled slot.
			filled := max(1-empty, noun.Total)
			list = append(list, Argument{Word: b.word(b.nouns[noun.Group]).Text, Chance: noun.Total / filled})
		}
		questions[row/askedSlots].Words[row%askedSlots] = list
	}
}

// argumentScripts returns a script for each question, and the windows that the scripts are given.
// The questions about one place share a window.
func argumentScripts(questions []*Arguments) (windows [][]Event, scripts []script) {
	var places []place
	for _, a := range questions {
		window, before := a.forecast.around(a.gap)
		i := slices.Index(places, a.place)
		if i < 0 {
			i = len(places)
			places = append(places, a.place)
			windows = append(windows, window)
		}
		predicted := Event{words: [Slots]int32{lemmaSlot: a.lemma}, opens: true}
		subject := Slots*len(before) + subjectSlot
		scripts = append(scripts, script{
			window: i,
			events: append(before, predicted),
			first:  subject,
			end:    subject + askedSlots,
		})
	}
	return windows, scripts
}
