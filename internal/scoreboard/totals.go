package scoreboard

import "iter"

// The things that are counted, as indexes of a count.
const (
	testedPredictions = iota
	modelHits
	baselineHits
	counters
)

// A count has a number for each thing that is counted.
type count [counters]int64

// StoryCounts has the counts of one story, by model. The caller keeps it with the story, because the
// intervals of a score depend on how the hits are spread over stories.
type StoryCounts map[string]count

// Totals has the sum of all results, by model.
type Totals map[string]*total

// A total sums the results of one model.
type total struct {
	Predictions int64
	// Stories counts the stories that have a tested prediction.
	Stories int64
	Count   count
	// Products[i][j] sums, over stories, the product of a story's counts i and j. It gives the intervals.
	Products [counters]count
	// Leads is the total time from forecast to hit, at the indexes modelHits and baselineHits.
	Leads count
	Bands [bands]band
	// Open counts the predictions that have not come true, by when they expire or have expired.
	Open map[int64]waiting
}

// waiting counts some predictions that have not come true, and how many of them are tested.
type waiting struct {
	_msgpack    struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	All, Tested int64
}

// Replace counts one result of a story in place of another, and updates the story's counts.
// Either result may be nil.
func (ts Totals) Replace(story StoryCounts, old, next *Result) {
	ts.add(story, old, -1)
	ts.add(story, next, 1)
}

// add counts a result if the sign is 1, and takes it out again if the sign is -1.
func (ts Totals) add(story StoryCounts, r *Result, sign int64) {
	if r == nil {
		return
	}
	t := ts[r.Model]
	if t == nil {
		t = new(total)
		ts[r.Model] = t
	}
	c := story[r.Model]
	t.addStory(c, -1)
	if r.Tested {
		c[testedPredictions] += sign * int64(r.Predictions)
	}
	c[modelHits] += sign * int64(len(r.Hits))
	c[baselineHits] += sign * int64(len(r.Baseline))
	t.addStory(c, 1)
	story[r.Model] = c
	t.addResult(r, sign)
	if t.Predictions == 0 {
		delete(ts, r.Model)
	}
}

// addStory updates the sums that are taken over stories.
func (t *total) addStory(c count, sign int64) {
	if c[testedPredictions] > 0 {
		t.Stories += sign
	}
	for i := range c {
		t.Count[i] += sign * c[i]
		for j := range c {
			t.Products[i][j] += sign * c[i] * c[j]
		}
	}
}

// addResult updates the sums that are taken over results.
func (t *total) addResult(r *Result, sign int64) {
	t.Predictions += sign * int64(r.Predictions)
	for _, h := range r.Hits {
		t.Leads[modelHits] += sign * h.Lead
	}
	for _, lead := range r.Baseline {
		t.Leads[baselineHits] += sign * lead
	}
	for i, b := range r.Bands {
		t.Bands[i].Sentences += sign * b.Sentences
		t.Bands[i].Promised += sign * b.Promised
		t.Bands[i].Hits += sign * b.Hits
	}
	t.addOpen(r, sign)
}

// addOpen updates the count of the predictions that have not come true.
func (t *total) addOpen(r *Result, sign int64) {
	if t.Open == nil {
		t.Open = map[int64]waiting{}
	}
	unmet := sign * int64(r.Predictions-len(r.Hits))
	open := t.Open[r.Expires]
	open.All += unmet
	if r.Tested {
		open.Tested += unmet
	}
	t.Open[r.Expires] = open
	if open == (waiting{}) {
		delete(t.Open, r.Expires)
	}
}

// Reopen counts anew the predictions that have not come true, from all the results that the totals have.
func (ts Totals) Reopen(results iter.Seq[*Result]) {
	for _, t := range ts {
		clear(t.Open)
	}
	for r := range results {
		if t := ts[r.Model]; t != nil {
			t.addOpen(r, 1)
		}
	}
}
