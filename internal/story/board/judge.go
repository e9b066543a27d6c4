package board

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"time"

	"ensue/internal/lang/lexicon"
	"ensue/internal/story"
	"ensue/schemas"
)

// scored is how many events of a forecast count.
const scored = 10

// An entry is what scoring needs of one document. Its events and its forecast may come in either order.
type entry struct {
	Joined int64
	// Read says that the events have come, which give the fields down to Names.
	Read   bool
	Header schemas.Header
	Title  string
	// Time and Expires are in seconds since 1970.
	Time, Expires int64
	Sentences     int
	// Facts has the asserted events, by lemma.
	Facts map[string][]fact
	// Names counts the mentions of each proper name, and the slots that it fills.
	Names map[string]int

	Forecast *forecast
	Result   *result
}

type fact struct {
	Sentence        int
	Subject, Object schemas.Slot
}

type forecast struct {
	Header    schemas.Header
	Model     string
	Next      []schemas.Expectation
	Baseline  []string
	Scenarios []schemas.Scenario
}

func seconds(stamp string) int64 {
	t, _ := time.Parse(time.RFC3339, stamp)
	return t.Unix()
}

func (e *entry) read(d *schemas.Events) {
	e.Read, e.Header, e.Title, e.Sentences = true, d.Header, d.Title, len(d.Sentences)
	e.Time, e.Expires, e.Facts, e.Names = seconds(d.Thread.Time), seconds(d.Thread.Expires), map[string][]fact{}, map[string]int{}
	for _, s := range d.Sentences {
		e.Title = cmp.Or(e.Title, s.Text)
		for _, name := range s.Names {
			e.Names[name.Text]++
		}
	}
	brief := func(s schemas.Slot) schemas.Slot {
		if s.Kind == "clause" {
			return schemas.Slot{}
		}
		return schemas.Slot{Text: s.Text, Name: s.Name, Type: s.Type, Word: s.Word}
	}
	for _, event := range d.Events {
		if event.Modality == schemas.Asserted && !lexicon.Stop(event.Lemma) {
			e.Facts[event.Lemma] = append(e.Facts[event.Lemma], fact{event.Sentence, brief(event.Subject), brief(event.Object)})
		}
		for _, s := range []schemas.Slot{event.Subject, event.Object, event.Modifier} {
			if s.Type != "ARG" && s.Name != "" {
				e.Names[s.Name]++
			}
		}
	}
}

func forecastOf(p *schemas.Prediction) *forecast {
	f := &forecast{Header: p.Header, Model: p.Model, Scenarios: p.Scenarios}
	for i, e := range p.Forecast.Next[:min(scored, len(p.Forecast.Next), len(p.Forecast.Baseline))] {
		f.Next = append(f.Next, schemas.Expectation{Lemma: e.Lemma, Text: e.Text, Probability: e.Probability, Subject: e.Subject, Object: e.Object})
		f.Baseline = append(f.Baseline, p.Forecast.Baseline[i])
	}
	return f
}

// current returns the forecast, if it was made from the version that has been read.
func (e *entry) current() *forecast {
	if f := e.Forecast; f != nil && e.Read && f.Header.Hash == e.Header.Hash && e.Header.DuplicateOf == "" {
		return f
	}
	return nil
}

// A result is how one forecast has fared.
type result struct {
	Model   string
	Expires int64
	// Predictions counts its events, and Tested says that a document came in time.
	Predictions int
	Tested      bool
	Hits        []hit
	// Baseline has the lead of each of the baseline's hits.
	Baseline []int64
	Bands    [bands]band
}

type hit struct {
	// Item is its index in the forecast.
	Item     int
	Joined   int64
	Sentence int
	Lead     int64
}

// A band sums over sentences. Promised is in millionths, so that sums are exact in any order.
type band struct{ Sentences, Promised, Hits int64 }

const bands = 6

var bandEdges = [bands + 1]float64{0, 0.01, 0.02, 0.04, 0.08, 0.16, 1}

func (r *result) equal(o *result) bool { return reflect.DeepEqual(r, o) }

// judge scores the forecast of the last of some documents against those that came after it.
func judge(before, after []*entry) *result {
	e := before[len(before)-1]
	f := e.current()
	if f == nil {
		return nil
	}
	r := &result{Model: f.Model, Expires: e.Expires, Predictions: len(f.Next), Tested: slices.ContainsFunc(after, e.testedBy)}
	for i, expected := range f.Next {
		b := &r.Bands[slices.IndexFunc(bandEdges[1:], func(edge float64) bool { return expected.Probability < edge || edge == 1 })]
		h, sentences, ok := follow(expected, before, after)
		b.Sentences, b.Promised = b.Sentences+sentences, b.Promised+sentences*int64(math.Round(expected.Probability*1e6))
		if h.Item = i; ok {
			r.Hits, b.Hits = append(r.Hits, h), b.Hits+1
		}
	}
	for _, lemma := range f.Baseline {
		if h, _, ok := follow(schemas.Expectation{Lemma: lemma}, before, after); ok {
			r.Baseline = append(r.Baseline, h.Lead)
		}
	}
	return r
}

// testedBy reports whether a document that came later is news from the time when the forecast was open.
func (e *entry) testedBy(later *entry) bool {
	// Midnight stands for a whole day.
	const day = 24 * 60 * 60
	since := e.Time <= later.Time || later.Time%day == 0 && e.Time < later.Time+day
	return later.Header.DuplicateOf == "" && later.Sentences > 0 && since && later.Time < e.Expires
}

// follow returns the hit of a prediction, and counts the sentences that it waited through.
// Only the story's first report of a lemma can be one, since any other may be the same event again.
func follow(expected schemas.Expectation, before, after []*entry) (h hit, sentences int64, ok bool) {
	e := before[len(before)-1]
	if slices.ContainsFunc(before, func(o *entry) bool { return o.Facts[expected.Lemma] != nil }) {
		return h, 0, false
	}
	for _, later := range after {
		facts := later.Facts[expected.Lemma]
		if e.testedBy(later) {
			for _, f := range facts {
				if story.Fits(expected.Subject, f.Subject) && story.Fits(expected.Object, f.Object) {
					return hit{Joined: later.Joined, Sentence: f.Sentence, Lead: max(0, later.Time-e.Time)}, sentences + int64(f.Sentence) + 1, true
				}
			}
			sentences += int64(later.Sentences)
		}
		if facts != nil {
			break
		}
	}
	return h, sentences, false
}
