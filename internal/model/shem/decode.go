package shem

import (
	"slices"

	"ensue/internal/nn"
)

// A script is some events for a decoder to write, given one window of a batch.
type script struct {
	// window is the index of the window in the batch.
	window int
	events []Event
	// The decoder is asked for the words from first up to end, counted over all the events.
	first, end int
}

// word returns the word at a place, counted over all the events.
func (s script) word(at int) int32 { return s.events[at/Slots].words[at%Slots] }

// putInput adds what the decoder reads before it writes the word at a place:
// the word before, with the marks of the place to be written.
func (s script) putInput(inputs *nn.Bags, at int) {
	previous := int32(null)
	if at > 0 {
		previous = s.word(at - 1)
	}
	slot := at % Slots
	if slot == lemmaSlot && s.events[at/Slots].opens {
		inputs.Add(opensMark, inputGain)
	}
	putWord(inputs, previous, slot)
}

// A decoder learns how much to boost a word that it has written. The amount depends on the slot
// that the word was in, and on its age: whether it was in this event, the last, or an earlier event.
const (
	repeatAges  = 3
	repeatKinds = repeatAges * Slots
)

// appendRepeats appends a boost in one row for each word that comes before a place.
func (s script) appendRepeats(boosts []nn.Boost, at, row int) []nn.Boost {
	from := len(boosts)
	for before := range at {
		age := min(at/Slots-before/Slots, repeatAges-1)
		boost := nn.Boost{Row: int32(row), Entry: s.word(before), Amount: int32(age*Slots + before%Slots)}
		if boost.Entry != null && !slices.Contains(boosts[from:], boost) {
			boosts = append(boosts, boost)
		}
	}
	return boosts
}

// A draft is what a decoder makes of some scripts. It has a row for each word that was asked for.
type draft struct {
	// vectors scores the words of the vocabulary, and amounts has the amount of each kind of boost.
	vectors, amounts nn.Value
	boosts           []nn.Boost
	// words has the word that the script gives for each row.
	words []int32
}

// decode runs the decoder of one level over some scripts. That level must have encoded the batch.
func (b *batch) decode(level int, scripts []script) (d draft) {
	e := b.encodings[level]
	memories := rangesOf(e.lengths)
	// The decoder reads a row of inputs for each word up to a script's end, and asked picks the rows to score.
	var inputs, asked, windows nn.Bags
	var lengths []int
	var ranges []nn.Range
	for _, s := range scripts {
		for at := range s.end {
			if at >= s.first {
				if !b.Config.Plain {
					d.boosts = s.appendRepeats(d.boosts, at, asked.Len())
				}
				asked.Put(inputs.Len())
				ranges = append(ranges, memories[s.window])
				d.words = append(d.words, s.word(at))
			}
			s.putInput(&inputs, at)
		}
		windows.Put(s.window)
		lengths = append(lengths, s.end)
	}

	g := b.g
	l := b.layers[level]
	x := nn.Embed(g, b.words.Table, &inputs)
	windowStarts := nn.Tanh(g, l.start.Apply(g, e.vectors[0]))
	starts := nn.Pool(g, windowStarts, &windows)
	for _, gru := range l.decoder {
		x = gru.Apply(g, x, lengths, starts)
	}
	query := l.query.Apply(g, nn.Pool(g, x, &asked))
	mixed := attend(g, query, e.memory, ranges)
	d.vectors = l.out.Apply(g, mixed)
	d.amounts = l.repeats.Apply(g, mixed)
	return d
}

// wordScores returns the score of every word, in each row of a draft.
func (b *batch) wordScores(d draft) nn.Value {
	return b.words.Scores(b.g, d.vectors, d.amounts, d.boosts)
}
