package forecast

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// A record is what a world has learnt from following a sample of one level's scopes.
type record struct {
	// Rounds has the samples that are still being followed, oldest first.
	Rounds []round `json:"rounds"`
	// Followed counts the scopes that have been followed to each of Horizons, and Hits those of them that had a
	// report of each kind by then. Both fade with time.
	Followed [spans]float32 `json:"followed"`
	Hits     []Curve        `json:"hits"`

	Calibration calibration `json:"calibration"`
}

// A round is a sample of the scopes that were due on one day.
type round struct {
	Day    Day      `json:"day"`
	Scopes []string `json:"scopes"`
}

const (
	// roundSize is how many scopes of a level are followed from one day. It is enough for all the countries.
	roundSize = 256
	// recordHalfLife is the number of days of news after which a count of the record has lost half its weight.
	recordHalfLife = 365
)

// endDay learns from the rounds that reach a horizon on a day, and starts that day's rounds.
func (w *World) endDay(day Day) {
	due := w.Due(day)
	for i, level := range Levels {
		r := &w.Records[i]
		if w.Stream.hasNews(day-1, day) {
			r.fade()
		}
		r.follow(w, level, day)
		if sample := sampleOf(due, level, day); len(sample) > 0 {
			r.Rounds = append(r.Rounds, round{Day: day, Scopes: sample})
		}
	}
	w.Closed = day
	w.mineRules(day)
	if day%pruneEvery == 0 {
		w.prune(day)
	}
}

// sampleOf returns some scopes of a level, in an order that looks random and depends only on them and on the day.
func sampleOf(scopes []Scope, level Level, day Day) (sample []string) {
	lots := map[string]uint32{}
	for _, s := range scopes {
		if s.Level == level {
			lots[s.About] = hashOf(strconv.Itoa(int(day)) + s.About + "drawn")
			sample = append(sample, s.About)
		}
	}
	slices.SortFunc(sample, func(a, b string) int { return cmp.Or(cmp.Compare(lots[a], lots[b]), cmp.Compare(a, b)) })
	return slices.Clone(sample[:min(len(sample), roundSize)])
}

func (r *record) fade() {
	kept := float32(math.Exp2(-1.0 / recordHalfLife))
	for span := range spans {
		r.Followed[span] *= kept
		for kind := range r.Hits {
			r.Hits[kind][span] *= kept
		}
	}
}

// follow counts the outcomes of the rounds that reach a horizon on a day.
func (r *record) follow(w *World, level Level, day Day) {
	r.Hits = append(r.Hits, make([]Curve, len(w.Kinds)-len(r.Hits))...)
	hit := make([]bool, len(w.Kinds))
	for _, round := range r.Rounds {
		span := slices.Index(Horizons[:], int(day-round.Day))
		if span < 0 || w.Void(round.Day, Horizons[span]) {
			continue
		}
		for _, about := range round.Scopes {
			r.Followed[span]++
			clear(hit)
			w.eachReport(Scope{level, about}, round.Day, day, func(kind int32, _ Day) {
				if !hit[kind] {
					r.Hits[kind][span]++
				}
				hit[kind] = true
			})
		}
	}
	r.Rounds = slices.DeleteFunc(r.Rounds, func(round round) bool { return day-round.Day >= MostDays })
}

// priorScopes is how many followed scopes the bundled frequency of a kind is worth.
const priorScopes = 100

// frequency returns how often a kind has followed in the scopes of the level. Each horizon is shrunk to what the
// horizon before it suggests, given the shape of a prior, since a young stream knows its short horizons first.
func (r *record) frequency(kind int, prior Curve) (c Curve) {
	var hits Curve
	if kind < len(r.Hits) {
		hits = r.Hits[kind]
	}
	scale := float32(1)
	var before float32
	for span := range spans {
		expected := probabilityOf(float64(scale * prior[span]))
		share := (float64(hits[span]) + priorScopes*expected) / (float64(r.Followed[span]) + priorScopes)
		c[span] = max(before, float32(hazardOf(share)))
		before = c[span]
		scale = c[span] / prior[span]
	}
	return c
}
