package shem

import (
	"slices"

	"ensue/internal/nn"
)

// A script is some events for a decoder to write, given one window of a batch.
// It is asked for the words from first up to end, counted over all the events.
type script struct {
	window     int
	events     []Event
	first, end int
}

func (s script) word(at int) int32 { return s.events[at/Slots].words[at%Slots] }

// A decoder learns how much to boost a word that it has written. That depends on the
// slot that it was in, and on whether that was in this event, the last, or an earlier one.
const repeatKinds = 3 * Slots

// A draft has a row for each word that was asked for.
type draft struct {
	vectors, amounts nn.Value
	boosts           []nn.Boost
	// words has those that the scripts give.
	words []int32
}

func (b *batch) decode(level int, scripts []script) (d draft) {
	g, l, c := b.g, b.layers[level], b.codes[level]
	var inputs, starts, asked nn.Bags
	var lengths []int
	var ranges []nn.Range
	memories := rangesOf(c.lengths)
	for _, s := range scripts {
		for at := range s.end {
			if at >= s.first {
				if !b.Config.Plain {
					d.boosts = s.repeats(d.boosts, at, asked.Len())
				}
				asked.Put(inputs.Len())
				ranges, d.words = append(ranges, memories[s.window]), append(d.words, s.word(at))
			}
			last := int32(null)
			if at > 0 {
				last = s.word(at - 1)
			}
			if at%Slots == 0 && s.events[at/Slots].opens {
				inputs.Add(opensMark, inputGain)
			}
			putWord(&inputs, last, at%Slots)
		}
		starts.Put(s.window)
		lengths = append(lengths, s.end)
	}
	x, start := nn.Embed(g, b.words.Table, &inputs), nn.Pool(g, nn.Tanh(g, l.start.Apply(g, c.vectors[0])), &starts)
	for _, gru := range l.decoder {
		x = gru.Apply(g, x, lengths, start)
	}
	query := l.query.Apply(g, nn.Pool(g, x, &asked))
	mixed := nn.Add(g, nn.Tanh(g, nn.Recall(g, query, c.memory, ranges)), nn.Tanh(g, query))
	d.vectors, d.amounts = l.out.Apply(g, mixed), l.repeats.Apply(g, mixed)
	return d
}

// repeats adds a boost for each word that comes before a place.
func (s script) repeats(boosts []nn.Boost, at, row int) []nn.Boost {
	from := len(boosts)
	for before := range at {
		boost := nn.Boost{Row: int32(row), Entry: s.word(before), Amount: int32(min(at/Slots-before/Slots, 2)*Slots + before%Slots)}
		if boost.Entry != null && !slices.Contains(boosts[from:], boost) {
			boosts = append(boosts, boost)
		}
	}
	return boosts
}

// scores returns those of every word, in each row of a draft.
func (b *batch) scores(d draft) nn.Value { return b.words.Scores(b.g, d.vectors, d.amounts, d.boosts) }
