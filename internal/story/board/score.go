package board

import (
	"maps"
	"math"
	"slices"
	"time"

	"ensue/schemas"
)

// A count is of the tested predictions of one model in one story, its hits, and the baseline's.
type count [3]int64

const tested, hits, baseline = 0, 1, 2

// An account is what is kept of a story as a whole.
type account struct {
	Story     string
	Documents int
	// Joined is that under which it is listed.
	Joined int64
	Counts map[string]count
}

// A total sums the results of one model.
type total struct {
	Predictions, Stories int64
	Count                count
	// Products sums those of each story's count with itself, to give intervals.
	Products [len(count{})]count
	// Leads sums those of the hits, and of the baseline's.
	Leads count
	Bands [bands]band
	// Open has the predictions that have not come true, and the tested ones among them, by when they expire.
	Open map[int64][2]int64
}

type totals map[string]*total

// replace counts one result of a story in place of another. Either may be nil.
func (ts totals) replace(a *account, old, next *result) {
	for sign, r := range map[int64]*result{-1: old, 1: next} {
		if r == nil {
			continue
		} else if ts[r.Model] == nil {
			ts[r.Model] = new(total)
		}
		t, c := ts[r.Model], a.Counts[r.Model]
		t.addStory(c, -1)
		if r.Tested {
			c[tested] += sign * int64(r.Predictions)
		}
		c[hits], c[baseline] = c[hits]+sign*int64(len(r.Hits)), c[baseline]+sign*int64(len(r.Baseline))
		t.addStory(c, 1)
		t.addResult(r, sign)
		a.Counts[r.Model] = c
	}
}

func (t *total) addStory(c count, sign int64) {
	if c[tested] > 0 {
		t.Stories += sign
	}
	for i := range c {
		t.Count[i] += sign * c[i]
		for j := range c {
			t.Products[i][j] += sign * c[i] * c[j]
		}
	}
}

func (t *total) addResult(r *result, sign int64) {
	t.Predictions += sign * int64(r.Predictions)
	for _, h := range r.Hits {
		t.Leads[hits] += sign * h.Lead
	}
	for _, lead := range r.Baseline {
		t.Leads[baseline] += sign * lead
	}
	for i, b := range r.Bands {
		to := &t.Bands[i]
		to.Sentences, to.Promised, to.Hits = to.Sentences+sign*b.Sentences, to.Promised+sign*b.Promised, to.Hits+sign*b.Hits
	}
	open, waiting := t.Open[r.Expires], sign*int64(r.Predictions-len(r.Hits))
	if open[0] += waiting; r.Tested {
		open[1] += waiting
	}
	if t.Open == nil {
		t.Open = map[int64][2]int64{}
	}
	t.Open[r.Expires] = open
}

// tidy forgets what has expired, and the models that have no predictions left.
func (ts totals) tidy(now time.Time) {
	for model, t := range ts {
		maps.DeleteFunc(t.Open, func(expires int64, _ [2]int64) bool { return expires <= now.Unix() })
		if t.Predictions == 0 {
			delete(ts, model)
		}
	}
}

// With fewer hits than this, the normal approximation claims more than is known.
const leastHits = 10

// ratio returns that of two counts, with its interval. Stories are the units that vary.
func (t *total) ratio(over, under int, most float64) (float64, [2]float64) {
	n, p := float64(t.Count[under]), &t.Products
	if n == 0 {
		return 0, [2]float64{}
	}
	r := float64(t.Count[over]) / n
	if t.Stories < 2 || min(t.Count[over], t.Count[under]) < leastHits {
		return round(r), [2]float64{}
	}
	spread := float64(p[over][over]) - 2*r*float64(p[over][under]) + r*r*float64(p[under][under])
	margin := 1.96 * math.Sqrt(max(spread, 0)*float64(t.Stories)/float64(t.Stories-1)) / n
	return round(r), [2]float64{round(max(0, r-margin)), round(min(most, r+margin))}
}

func round(x float64) float64 { return math.Round(x*1e5) / 1e5 }

func (t *total) tally(of int) schemas.Tally {
	out := schemas.Tally{Hits: int(t.Count[of]), LeadSeconds: t.Leads[of] / max(t.Count[of], 1)}
	out.HitRate, out.Interval = t.ratio(of, tested, 1)
	return out
}

// Scores returns that of each model, by name.
func (b *Board) Scores() ([]schemas.Score, error) {
	r, all, scores := reader{from: b.db}, totals{}, []schemas.Score{}
	r.get([]byte(totalsKey), &all)
	all.tidy(b.now())
	for _, model := range slices.Sorted(maps.Keys(all)) {
		t := all[model]
		s := schemas.Score{
			Model: model, Predictions: int(t.Predictions), Tested: int(t.Count[tested]), Settled: int(t.Count[tested]), Stories: int(t.Stories),
			Tally: t.tally(hits), Baseline: t.tally(baseline), Calibration: []schemas.Band{},
		}
		s.Lift, s.LiftInterval = t.ratio(hits, baseline, math.Inf(1))
		for _, open := range t.Open {
			s.Open, s.Settled = s.Open+int(open[0]), s.Settled-int(open[1])
		}
		for i, b := range t.Bands {
			if n := float64(b.Sentences); n > 0 {
				s.Calibration = append(s.Calibration, schemas.Band{
					From: bandEdges[i], To: bandEdges[i+1], Sentences: int(b.Sentences), Promised: round(float64(b.Promised) / 1e6 / n), Observed: round(float64(b.Hits) / n),
				})
			}
		}
		scores = append(scores, s)
	}
	return scores, r.err
}
