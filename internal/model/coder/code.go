package coder

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// An Event is a word that tells of some kind of news.
type Event struct {
	Word int
	Kind string
	// Chance is the chance that the kind is right.
	Chance float32
}

// A Coding reads one sentence. Its methods may be called in any order, by one goroutine.
type Coding struct {
	model *Model
	*reading
	// states has a row for each word.
	states nn.Matrix
}

// Code starts to read a sentence, which has its tags, its tree, and its predicates with the heads of their arguments.
func (m *Model) Code(s *parse.Sentence) Coding {
	c := Coding{model: m, reading: m.read(s)}
	m.graphs.With(func(g *nn.Graph) {
		c.states = g.Read(m.states(g, c.wordViews(), []int{len(s.Words)}))
		// The graph's memory is about to be used again.
		c.states.Data = slices.Clone(c.states.Data)
	})
	return c
}

// chances returns a row for each view, with the chance of each of a scorer's outputs.
func (c Coding) chances(scorer int, views []view) [][]float32 {
	rows := c.scores(scorer, views)
	for _, row := range rows {
		nn.Softmax(row, row)
	}
	return rows
}

func (c Coding) scores(scorer int, views []view) [][]float32 {
	if len(views) == 0 {
		return nil
	}
	rows := make([][]float32, len(views))
	c.model.graphs.With(func(g *nn.Graph) {
		for _, output := range c.model.score(g, scorer, views, g.Input(c.states), make([]int, len(views))) {
			scores := g.Read(output)
			for i := range rows {
				rows[i] = append(rows[i], scores.Row(i)...)
			}
		}
	})
	return rows
}

// leastAsserted is the chance that an event must have of having happened, to be called asserted. It is over a half,
// since to report what did not happen is the worse mistake.
var leastAsserted = knob("ASSERT", 0.6)

// Modality returns the modality of the event or the state that a word tells of, as a record spells it.
func (c Coding) Modality(word int) string {
	const asserted, firstOther = 0, 1
	chances := c.chances(modalityScorer, []view{c.modalityView(word)})[0]
	if chances[asserted] >= leastAsserted {
		return modalities[asserted]
	}
	return modalities[firstOther+argmax(chances[firstOther:])]
}

// leastKind is the chance that a kind must have to be given.
var leastKind = knob("LEAST", 0.5)

// Kinds returns the words that tell of a kind of news, in order.
// Earlier has the kind that each lemma told of in the sentences before, since a text seldom changes a word's sense.
func (c Coding) Kinds(earlier map[string]string) []Event {
	const noKind, firstKind = 0, 1
	var words []int
	var views []view
	for i := range c.Words {
		if c.mayTell(i) {
			words = append(words, i)
			views = append(views, c.kindView(i))
		}
	}
	var events []Event
	for i, chances := range c.chances(kindScorer, views) {
		if known := slices.Index(c.model.Kinds, earlier[c.lemma(words[i])]); known > noKind {
			favour(chances[firstKind:], known-firstKind)
		}
		best := firstKind + argmax(chances[firstKind:])
		if chances[best] >= leastKind {
			events = append(events, Event{Word: words[i], Kind: c.model.Kinds[best], Chance: chances[best]})
		}
	}
	return events
}

// favour raises one of some chances against the others, and keeps their sum.
func favour(chances []float32, which int) {
	const factor = 12
	var sum float32
	for _, chance := range chances {
		sum += chance
	}
	raised := sum + (factor-1)*chances[which]
	if raised == 0 {
		return
	}
	chances[which] *= factor
	for i := range chances {
		chances[i] *= sum / raised
	}
}

// leastPart is the chance that a word must have of playing a part, to be given that part.
var leastPart = knob("PART", 0.4)

// Cast returns the word that plays each part in the event that a word tells of, or -1 where the sentence has none.
func (c Coding) Cast(word int, kind string) [Parts]int {
	players := c.players(word)
	scores := c.scores(partScorer, c.partViews(word, kind, players))
	chances := make([]float32, len(players))
	var cast [Parts]int
	for part := range cast {
		for i, row := range scores {
			chances[i] = row[part]
		}
		nn.Softmax(chances, chances)
		// Nobody does an event to themselves, though a place may be both the target and the scene.
		if part == Target && cast[Actor] >= 0 {
			chances[slices.Index(players, cast[Actor])] = 0
		}
		best := argmax(chances)
		cast[part] = -1
		if chances[best] >= leastPart {
			cast[part] = players[best]
		}
	}
	return cast
}

func argmax(values []float32) int { return slices.Index(values, slices.Max(values)) }
