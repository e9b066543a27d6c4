package shem

import (
	"slices"

	"ensue/internal/nn"
)

// mostArguments is the length of a list of words.
const mostArguments = 3

// Arguments asks for the likely words of a predicted event.
type Arguments struct {
	forecast *Forecast
	gap      int
	lemma    int32
	// Predict sets Words to the likeliest common nouns of the subject and of the object.
	Words [2][]Argument
}

// An Argument is a word, and its probability in a slot that is filled.
type Argument struct {
	Word   string
	Chance float32
}

// Arguments returns the question about a lemma that comes before an event of
// the document, or after the last. It returns nil if the model does not know the lemma.
func (f *Forecast) Arguments(lemma string, event int) *Arguments {
	if _, known := f.model.lemma(lemma); !known || len(f.model.nouns) == 0 {
		return nil
	}
	a := &Arguments{forecast: f, lemma: f.model.wordIDs[lemma]}
	for gap := 1; gap < len(f.gaps) && f.tuples[f.gaps[gap]].Event >= event; gap++ {
		a.gap = gap
	}
	return a
}

// fill has the base layer go on from each lemma. The object is written after an
// empty subject, which half of all events have, so that one pass gives both.
func (b *batch) fill(questions []*Arguments) {
	type place struct {
		*Forecast
		gap int
	}
	var places []place
	var windows [][]Event
	var scripts []script
	var empties []nn.Cell
	poll := nn.Poll{Groups: &b.nounGroups, Places: min(mostArguments, len(b.nouns))}
	for _, a := range questions {
		window, before := a.forecast.around(a.gap)
		i := slices.Index(places, place{a.forecast, a.gap})
		if i < 0 {
			i, places, windows = len(places), append(places, place{a.forecast, a.gap}), append(windows, window)
		}
		at := Slots * len(before)
		scripts = append(scripts, script{i, append(before, Event{words: [Slots]int32{a.lemma}, opens: true}), at + 1, at + 3})
		for range a.Words {
			empties = append(empties, nn.Cell{Row: int32(poll.Rows.Len()), Col: null})
			poll.Rows.Put(poll.Rows.Len())
			poll.Extra.Put()
		}
	}
	b.encode(windows, 1)
	words := nn.Normalize(b.g, b.scores(b.decode(0, scripts)))
	best, empty := words.Top(b.g, poll), words.Chances(b.g, empties)
	b.g.Wait()
	for row := range empty {
		list := &questions[row/2].Words[row%2]
		*list = nil
		for _, p := range best[row*poll.Places:][:poll.Places] {
			*list = append(*list, Argument{b.word(b.nouns[p.Group]).Text, p.Total / max(1-empty[row], p.Total)})
		}
	}
}
