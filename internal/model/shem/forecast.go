package shem

import (
	"cmp"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/schemas"
)

// These bound the work on a long document. Its scenario is told at its start,
// and its gaps are the last ones, like KnowSemLM's.
const mostTiles, mostGaps = 16, 119

// A Forecast is what the model expects of one document. It is for one goroutine.
type Forecast struct {
	// Scenarios has the probability of each of the model's. Predict sets it.
	Scenarios []float32

	model  *Model
	tuples []Tuple
	events []Event
	// title is a window, which may be empty, and themes has a score for each scenario.
	title  []Event
	themes []float32
	// fresh is one for each of the model's lemmas that is not stale, and all lists the others too.
	fresh []float32
	all   bool
	// gaps has the tuple that each comes before. The first is the end of the document.
	gaps []int
	// chances has, for each gap, the probability of each of the model's lemmas.
	chances [][]float32
	// means has those of each list, among the fresh ones, which sum to one. Usual counts their events in training.
	means [2][]float32
	usual float64
}

// Forecast returns one to be predicted, or nil if a document has no event that the
// model reads. Its lists leave out the stale lemmas, unless all is set.
func (m *Model) Forecast(d *schemas.Events, stale map[string]bool, all bool) *Forecast {
	f := &Forecast{model: m, tuples: Tuples(d), all: all}
	if len(f.tuples) == 0 {
		return nil
	}
	f.title, f.themes, f.fresh = m.headline(d), m.themeScores(d), slices.Repeat([]float32{1}, len(m.lemmas))
	events := m.events
	for lemma := range stale {
		if i, ok := m.lemma(lemma); ok {
			f.fresh[i], events = 0, events-m.word(m.lemmas[i]).Events
		}
	}
	f.usual = float64(max(events, 1))
	f.events, f.gaps = m.Read(f.tuples), []int{len(f.tuples)}
	for i := len(f.tuples) - 1; i > 0 && len(f.gaps) <= mostGaps; i-- {
		if f.tuples[i].Opens {
			f.gaps = append(f.gaps, i)
		}
	}
	return f
}

// around returns a window that lacks an event at a gap, and the events before it.
func (f *Forecast) around(gap int) (window, before []Event) {
	const given = WindowEvents - 1
	lo := max(0, min(f.gaps[gap]-given+1, len(f.events)-given))
	return f.events[lo:min(lo+given, len(f.events))], slices.Clip(f.events[lo:f.gaps[gap]])
}

// forecast has the base layer write the lemma that would open a sentence in each gap.
func (b *batch) forecast(forecasts []*Forecast) {
	var windows [][]Event
	var scripts []script
	for _, f := range forecasts {
		for gap := range f.gaps {
			window, before := f.around(gap)
			scripts = append(scripts, script{len(windows), append(before, Event{opens: true}), Slots * len(before), Slots*len(before) + 1})
			windows = append(windows, window)
		}
	}
	b.encode(windows, 1)
	rows, row := b.g.Read(nn.Soften(b.g, b.scores(b.decode(0, scripts)))), 0
	for _, f := range forecasts {
		f.tally(rows.View(row, 0, len(f.gaps), rows.Cols))
		row += len(f.gaps)
	}
}

func (f *Forecast) tally(rows nn.Matrix) {
	m := f.model
	f.chances, f.means = nil, [2][]float32{make([]float32, len(m.lemmas)), make([]float32, len(m.lemmas))}
	for gap := range rows.Rows {
		chances, row := make([]float32, len(m.lemmas)), rows.Row(gap)
		for i, word := range m.lemmas {
			chances[i] = row[word]
		}
		scale := 1 / max(f32.DotProduct(chances, f.fresh), 1e-20)
		if f.chances = append(f.chances, chances); gap > 0 {
			f32.AddScaled(f.means[Missing], scale/float32(rows.Rows-1), chances)
		} else {
			f32.Scale(f.means[Next], chances, scale)
		}
	}
	// The whole story bears on what comes next, and not only its last window.
	if rows.Rows > 1 {
		f32.Add(f.means[Next], f.means[Next], f.means[Missing])
		f32.Scale(f.means[Next], f.means[Next], 0.5)
	}
}

// lemma returns the index of one in the model's list.
func (v *vocabulary) lemma(text string) (int, bool) {
	return slices.BinarySearch(v.lemmas, v.wordIDs[text])
}

// classify sets the scenarios, from the title and from windows that tile each document.
func (b *batch) classify(forecasts []*Forecast) {
	var windows [][]Event
	ends := []int{0}
	for _, f := range forecasts {
		windows = slices.AppendSeq(append(windows, f.title), slices.Chunk(f.events[:min(len(f.events), mostTiles*WindowEvents)], WindowEvents))
		ends = append(ends, len(windows))
	}
	b.encode(windows, len(b.layers))
	var topics nn.Matrix
	if !b.Config.Plain {
		topics = b.g.Fetch(b.topics())
	}
	nodes := b.fetchChoices(b.codes[len(b.codes)-1])
	for i, f := range forecasts {
		f.Scenarios = f.scenarios(topics, nodes, ends[i], ends[i+1]-ends[i])
	}
}

// Best returns up to n of the likeliest lemmas of a list, among those whose scenario has at least some probability.
func (f *Forecast) Best(list, n int, least float32) (lemmas []string) {
	m, means := f.model, f.means[list]
	var best []int
	for i, p := range means {
		if p > 0 && (f.all || f.fresh[i] > 0) && (len(best) < n || p > means[best[n-1]]) && f.share(m.word(m.lemmas[i]).Frame) >= least {
			at, _ := slices.BinarySearchFunc(best, p, func(j int, p float32) int { return cmp.Or(cmp.Compare(p, means[j]), -1) })
			best = slices.Insert(best, at, i)[:min(len(best)+1, n)]
		}
	}
	for _, i := range best {
		lemmas = append(lemmas, m.word(m.lemmas[i]).Text)
	}
	return lemmas
}

// share returns the probability of the scenario that a frame belongs to.
func (f *Forecast) share(frame string) float32 {
	if s := f.model.Scenario(frame); s >= 0 {
		return f.Scenarios[s]
	}
	return 0
}

// Chance returns the probability that an event of a list has a lemma, or zero if the model cannot say.
func (f *Forecast) Chance(list int, lemma string) float64 {
	if i, ok := f.model.lemma(lemma); ok {
		return float64(f.means[list][i])
	}
	return 0
}

// Clues returns those of a lemma, to which the leading model gives a rate above zero.
func (f *Forecast) Clues(list int, lemma string, leading float64) Clues {
	c := Clues{1, math.Log(leading)}
	if p := f.Chance(list, lemma); p > 0 {
		w := f.model.Word(lemma)
		c[2], c[3] = math.Log(p*f.usual/float64(w.Events)), float64(f.share(w.Frame))
	}
	return c
}

// Rate returns a lemma's expected number of events in a sentence, by the weights of a blend.
func (f *Forecast) Rate(weights [2]Weights, list int, lemma string, leading float64) float64 {
	if leading == 0 {
		return 0
	}
	return weights[list].Rate(f.Clues(list, lemma, leading))
}

// Place returns the index of the event that a missing lemma, which has a Chance, would most likely come before.
func (f *Forecast) Place(lemma string) int {
	i, _ := f.model.lemma(lemma)
	best := 1
	for gap := 1; gap < len(f.gaps); gap++ {
		if f.chances[gap][i] >= f.chances[best][i] {
			best = gap
		}
	}
	return f.tuples[f.gaps[best]].Event
}
