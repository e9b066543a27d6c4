package shem

import (
	"cmp"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/schemas"
)

// mostGaps bounds the work on a long document. Like KnowSemLM, a forecast takes the last gaps between sentences.
const mostGaps = 119

// endGap is the first of a forecast's gaps, which is the end of the document.
const endGap = 0

// A Forecast is what the model expects of one document. It is for one goroutine.
type Forecast struct {
	// Scenarios has the probability of each of the model's scenarios. Predict sets it.
	Scenarios []float32

	model  *Model
	tuples []Tuple
	events []Event
	// title is the window of the document's title. It may be empty.
	title []Event
	// themeScores has what the document's words add to the score of each scenario.
	themeScores []float32
	// fresh has, for each of the model's lemmas, 0 if the lemma is stale and 1 if it is not.
	fresh []float32
	// freshEvents counts the events in training that had a fresh lemma.
	freshEvents float64
	// listStale lets Best list the stale lemmas too.
	listStale bool
	// gaps has the index of the tuple that each gap comes before. The gaps run backward from endGap.
	gaps []int

	// Predict sets the remaining fields. Chances has, for each gap, the probability of each of the model's lemmas.
	chances [][]float32
	// means has, for Next and for Missing, the mean probability of each of the
	// model's lemmas. Each list is scaled so that its fresh lemmas sum to one.
	means [2][]float32
}

// Forecast returns a forecast for Predict to fill in, or nil if the document has no event that
// the model reads. The forecast's lists leave out the stale lemmas, unless all is set.
func (m *Model) Forecast(d *schemas.Events, stale map[string]bool, all bool) *Forecast {
	tuples := Tuples(d)
	if len(tuples) == 0 {
		return nil
	}
	f := &Forecast{
		model:       m,
		tuples:      tuples,
		events:      m.Read(tuples),
		title:       m.titleWindow(d),
		themeScores: m.themeScores(d),
		fresh:       slices.Repeat([]float32{1}, len(m.lemmas)),
		listStale:   all,
		gaps:        lastGaps(tuples),
	}
	freshEvents := m.totalEvents
	for lemma := range stale {
		if i, ok := m.lemmaIndex(lemma); ok {
			f.fresh[i] = 0
			freshEvents -= m.lemmaWord(i).Events
		}
	}
	f.freshEvents = float64(max(freshEvents, 1))
	return f
}

// lastGaps returns the end of some tuples, and then up to mostGaps tuples that open a sentence, from the last back.
func lastGaps(tuples []Tuple) []int {
	gaps := []int{endGap: len(tuples)}
	for i := len(tuples) - 1; i > 0 && len(gaps) <= mostGaps; i-- {
		if tuples[i].Opens {
			gaps = append(gaps, i)
		}
	}
	return gaps
}

// eventAfter returns the index in the document of the event that follows a gap, which must not be endGap.
func (f *Forecast) eventAfter(gap int) int { return f.tuples[f.gaps[gap]].Event }

// around returns a window that lacks one event at a gap, and the window's events before the gap.
// Where it can, the window has one event after the gap. It is safe to append to before.
func (f *Forecast) around(gap int) (window, before []Event) {
	const given = WindowEvents - 1
	at := f.gaps[gap]
	lo := max(0, min(at+1, len(f.events))-given)
	hi := min(lo+given, len(f.events))
	return f.events[lo:hi], slices.Clip(f.events[lo:at])
}

// forecastLemmas has the base layer write the lemma that would open a sentence in each gap of each forecast.
func (b *batch) forecastLemmas(forecasts []*Forecast) {
	var windows [][]Event
	var scripts []script
	for _, f := range forecasts {
		for gap := range f.gaps {
			window, before := f.around(gap)
			lemma := Slots*len(before) + lemmaSlot
			scripts = append(scripts, script{
				window: len(windows),
				events: append(before, Event{opens: true}),
				first:  lemma,
				end:    lemma + 1,
			})
			windows = append(windows, window)
		}
	}

	b.encode(windows, 1)
	scores := b.wordScores(b.decode(baseLevel, scripts))
	words := b.g.Read(nn.Soften(b.g, scores))
	row := 0
	for _, f := range forecasts {
		f.setChances(words.View(row, 0, len(f.gaps), words.Cols))
		row += len(f.gaps)
	}
}

// setChances sets the chances and the means of the lemmas. Words has, for each gap, the probability of every word.
func (f *Forecast) setChances(words nn.Matrix) {
	lemmas := f.model.lemmas
	next := make([]float32, len(lemmas))
	missing := make([]float32, len(lemmas))
	innerGaps := words.Rows - 1
	f.chances = nil
	for gap := range words.Rows {
		row := words.Row(gap)
		chances := make([]float32, len(lemmas))
		for i, id := range lemmas {
			chances[i] = row[id]
		}
		f.chances = append(f.chances, chances)

		scale := 1 / max(f32.DotProduct(chances, f.fresh), leastDivisor)
		if gap == endGap {
			f32.Scale(next, chances, scale)
		} else {
			f32.AddScaled(missing, scale/float32(innerGaps), chances)
		}
	}
	// The whole story bears on what comes next, and not only its last window.
	if innerGaps > 0 {
		f32.Add(next, next, missing)
		f32.Scale(next, next, 0.5)
	}
	f.means = [2][]float32{Next: next, Missing: missing}
}

// Best returns up to n of the likeliest lemmas of a list, with the likeliest first.
// It takes only the lemmas whose scenario has a probability of least or more.
func (f *Forecast) Best(list, n int, least float32) (lemmas []string) {
	m := f.model
	means := f.means[list]
	// A lemma goes after the lemmas that are as likely, so a tie keeps the order of the vocabulary.
	afterEquals := func(i int, mean float32) int { return cmp.Or(cmp.Compare(mean, means[i]), -1) }
	var best []int
	for i, mean := range means {
		listable := mean > 0 && (f.listStale || f.fresh[i] > 0)
		if !listable {
			continue
		}
		amongBest := len(best) < n || mean > means[best[n-1]]
		if amongBest && f.scenarioChance(m.lemmaWord(i).Frame) >= least {
			at, _ := slices.BinarySearchFunc(best, mean, afterEquals)
			best = slices.Insert(best, at, i)
			best = best[:min(len(best), n)]
		}
	}
	for _, i := range best {
		lemmas = append(lemmas, m.lemmaWord(i).Text)
	}
	return lemmas
}

// scenarioChance returns the probability of the scenario that a frame belongs to, or zero if it belongs to none.
func (f *Forecast) scenarioChance(frame string) float32 {
	if s := f.model.Scenario(frame); s != noScenario {
		return f.Scenarios[s]
	}
	return 0
}

// Chance returns the probability that an event of a list has a lemma, or zero if the model cannot say.
func (f *Forecast) Chance(list int, lemma string) float64 {
	if i, ok := f.model.lemmaIndex(lemma); ok {
		return float64(f.means[list][i])
	}
	return 0
}

// Clues returns the clues of a lemma in a list. Leading is the rate that the
// leading model gives the lemma, and must be above zero.
func (f *Forecast) Clues(list int, lemma string, leading float64) Clues {
	c := Clues{constantClue: 1, leadingClue: math.Log(leading)}
	if chance := f.Chance(list, lemma); chance > 0 {
		w := f.model.Word(lemma)
		c[liftClue] = math.Log(chance * f.freshEvents / float64(w.Events))
		c[scenarioClue] = float64(f.scenarioChance(w.Frame))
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

// Place returns the index of the event that a missing lemma would most likely come
// before. The lemma's Chance in the Missing list must be above zero.
func (f *Forecast) Place(lemma string) int {
	i, _ := f.model.lemmaIndex(lemma)
	best := endGap + 1
	for gap := best; gap < len(f.gaps); gap++ {
		// The gaps run backward, so a tie goes to the earliest place in the document.
		if f.chances[gap][i] >= f.chances[best][i] {
			best = gap
		}
	}
	return f.eventAfter(best)
}
