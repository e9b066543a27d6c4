package scoreboard

import (
	"math"
	"reflect"
	"slices"

	"ensue/internal/entity"
	"ensue/schemas"
)

// A Result is how one forecast has fared.
type Result struct {
	Model string
	// Expires is when the forecast ends, in seconds since 1970.
	Expires int64
	// Predictions counts the events of the forecast.
	Predictions int
	// Tested says that a later document came in time.
	Tested bool
	Hits   []Hit
	// Baseline has the Lead of each of the baseline's hits.
	Baseline []int64
	Bands    [bands]band
}

// Equal reports whether two results are the same. Either may be nil.
func (r *Result) Equal(other *Result) bool { return reflect.DeepEqual(r, other) }

// A Hit is a prediction that came true.
type Hit struct {
	// Item is the prediction's index in Forecast.Next.
	Item int
	// Joined and Sentence locate the document and the sentence that told of the event.
	Joined   int64
	Sentence int
	// Lead is the time from the forecast to the hit, in seconds.
	Lead int64
}

// A band sums, for calibration, the predictions whose probabilities lie between two of bandEdges.
type band struct {
	// Sentences counts the sentences that each prediction waited through.
	Sentences int64
	// Promised sums the prediction's probability for each of those sentences. It is in millionths,
	// so that sums are exact in any order.
	Promised int64
	Hits     int64
}

const (
	bands   = 6
	million = 1e6
)

var bandEdges = [bands + 1]float64{0, 0.01, 0.02, 0.04, 0.08, 0.16, 1}

// bandOf returns the index of the band that has a probability.
func bandOf(probability float64) int {
	for i := range bands - 1 {
		if probability < bandEdges[i+1] {
			return i
		}
	}
	return bands - 1
}

// Judge returns the result of a report's forecast, or nil if the report has no current forecast.
// Before and after are its neighbours in its story, in the order in which they joined. The caller
// chooses how many of them count.
func Judge(before []*Report, report *Report, after []*Report) *Result {
	f := report.Current()
	if f == nil {
		return nil
	}
	t := trial{before: before, report: report, after: after}
	r := &Result{
		Model:       f.Model,
		Expires:     report.Expires,
		Predictions: len(f.Next),
		Tested:      slices.ContainsFunc(after, report.testedBy),
	}
	for i, expected := range f.Next {
		hit, waited, ok := t.follow(expected)
		b := &r.Bands[bandOf(expected.Probability)]
		b.Sentences += waited
		b.Promised += waited * int64(math.Round(expected.Probability*million))
		if ok {
			hit.Item = i
			r.Hits = append(r.Hits, hit)
			b.Hits++
		}
	}
	for _, lemma := range f.Baseline {
		if hit, _, ok := t.follow(schemas.Expectation{Lemma: lemma}); ok {
			r.Baseline = append(r.Baseline, hit.Lead)
		}
	}
	return r
}

// testedBy reports whether a document that came later is news from the time when the report's forecast was open.
func (r *Report) testedBy(later *Report) bool {
	const day = 24 * 60 * 60
	isNews := later.Header.DuplicateOf == "" && later.Sentences > 0
	// Midnight stands for a whole day.
	sameDay := later.Time%day == 0 && r.Time < later.Time+day
	sinceForecast := r.Time <= later.Time || sameDay
	return isNews && sinceForecast && later.Time < r.Expires
}

// A trial is a report whose forecast is being judged, with its neighbours in its story.
type trial struct {
	before []*Report
	report *Report
	after  []*Report
}

// follow returns the hit of a prediction, if it has one, and counts the sentences that it waited through.
// Only the story's first report of a lemma can be a hit, since any other may be the same event again.
func (t trial) follow(expected schemas.Expectation) (hit Hit, waited int64, ok bool) {
	tellsIt := func(r *Report) bool { return r.Facts[expected.Lemma] != nil }
	if tellsIt(t.report) || slices.ContainsFunc(t.before, tellsIt) {
		return Hit{}, 0, false
	}
	for _, later := range t.after {
		facts := later.Facts[expected.Lemma]
		if t.report.testedBy(later) {
			if fact, found := fulfilment(expected, facts); found {
				hit = Hit{Joined: later.Joined, Sentence: fact.Sentence, Lead: max(0, later.Time-t.report.Time)}
				return hit, waited + int64(fact.Sentence) + 1, true
			}
			waited += int64(later.Sentences)
		}
		if facts != nil {
			break
		}
	}
	return Hit{}, waited, false
}

// fulfilment returns the first fact whose subject and object fit the entities that a prediction names.
func fulfilment(expected schemas.Expectation, facts []Fact) (Fact, bool) {
	for _, fact := range facts {
		if entity.Fits(expected.Subject, fact.Subject) && entity.Fits(expected.Object, fact.Object) {
			return fact, true
		}
	}
	return Fact{}, false
}
