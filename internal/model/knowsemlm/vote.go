package knowsemlm

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"

	"ensue/internal/nn"
)

// A ballot is the forecast for one list of one request, in probabilities that are summed by lemma.
// It has a row for each of its queries.
type ballot struct {
	*Request
	queries []query
	// most is how many candidates to keep.
	most    int
	opinion *Opinion

	// batch.vote sets the remaining fields. The ballots of one vote share a tally.
	*tally
	// firstRow is where the ballot's rows start in the tally.
	firstRow int
	// candidates has the greatest mean first.
	candidates []candidate
}

// weighedLemmas is how many of its own lemmas the model puts to a second opinion.
const weighedLemmas = 24

// A candidate is a lemma that a ballot may list.
type candidate struct {
	lemma string
	// rows has the lemma's probability in each row of the ballot.
	rows []float64
	// units has the probability that the softmax gives each of the lemma's units, row by row.
	units []float32
	// mean is the mean of rows, until an opinion corrects it.
	mean float64
}

// unitsIn returns the probabilities in one row of the lemma's units, of which there are n.
func (c candidate) unitsIn(row, n int) []float32 { return c.units[row*n:][:n] }

func byMean(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.mean, a.mean), strings.Compare(a.lemma, b.lemma))
}

// vote finds the candidates of each ballot. The softmax over all units, its
// sum by lemma and the choice of the best are left to the device.
func (b *batch) vote(kind headKind, ballots []*ballot) {
	t := &tally{batch: b}
	poll := nn.Poll{Groups: &b.lemmaUnits}
	var queries []query
	for _, v := range ballots {
		v.tally = t
		v.firstRow = len(queries)
		queries = append(queries, v.queries...)
		if v.opinion != nil {
			v.most = max(v.most, weighedLemmas)
		}
		poll.Places = min(max(poll.Places, v.most), len(b.lemmas))
	}
	t.forecast = b.answer(kind, queries)
	softmax := nn.Normalize(b.g, t.Scores)
	t.divide()

	// The device first ranks each ballot's lemmas.
	for _, v := range ballots {
		v.enter(&poll)
	}
	rankings := softmax.Top(b.g, poll)
	b.g.Wait()
	for i, v := range ballots {
		v.choose(rankings[i*poll.Places:][:poll.Places])
	}

	// It then gives the probabilities of the chosen lemmas' units alone.
	chances := softmax.Chances(b.g, candidateCells(ballots))
	b.g.Wait()
	for _, v := range ballots {
		chances = v.takeChances(chances)
	}
}

// enter adds the ballot to a poll. An outcome is found by name, so a rule can
// predict what training never saw: such a lemma becomes a candidate at once.
func (v *ballot) enter(poll *nn.Poll) {
	rowWeight := 1 / float32(len(v.queries))
	// extra has what to add to the mean that the softmax gives a lemma.
	extra := map[string]float32{}
	for row := v.firstRow; row < v.firstRow+len(v.queries); row++ {
		poll.Rows.Add(row, rowWeight*v.softmaxShare[row])
		for _, granted := range v.grants[row] {
			extra[granted.lemma()] += rowWeight * granted.chance
		}
	}
	for lemma := range v.Barred {
		extra[lemma] = float32(math.Inf(-1))
	}
	for lemma, mean := range extra {
		if id, known := v.lemmaIDs[lemma]; known {
			poll.Extra.Add(id, mean)
		} else if mean >= 0 {
			v.candidates = append(v.candidates, candidate{lemma: lemma, mean: float64(mean)})
		}
	}
	poll.Rows.Put()
	poll.Extra.Put()
}

// choose keeps the best lemmas of the ballot's ranking as candidates, and adds the lemmas that its opinion proposes.
func (v *ballot) choose(ranking []nn.Place) {
	for _, place := range ranking {
		// Only a barred lemma has a total below zero.
		if place.Total >= 0 {
			v.candidates = append(v.candidates, candidate{lemma: v.lemmas[place.Group], mean: float64(place.Total)})
		}
	}
	slices.SortFunc(v.candidates, byMean)
	v.candidates = v.candidates[:min(v.most, len(v.candidates))]
	if v.opinion == nil {
		return
	}
	for _, lemma := range v.opinion.Proposed {
		known := v.byLemma[lemma] != nil
		if known && !v.Barred[lemma] && !v.hasCandidate(lemma) {
			v.candidates = append(v.candidates, candidate{lemma: lemma})
		}
	}
}

func (v *ballot) hasCandidate(lemma string) bool {
	return slices.ContainsFunc(v.candidates, func(c candidate) bool { return c.lemma == lemma })
}

// candidateCells returns a cell of the tally for each ballot, candidate, row and
// unit, in the order that takeChances expects.
func candidateCells(ballots []*ballot) []nn.Cell {
	count := 0
	for _, v := range ballots {
		for _, c := range v.candidates {
			count += len(v.queries) * len(v.byLemma[c.lemma])
		}
	}
	cells := make([]nn.Cell, 0, count)
	for _, v := range ballots {
		for _, c := range v.candidates {
			units := v.byLemma[c.lemma]
			for row := range v.queries {
				for _, unit := range units {
					cells = append(cells, nn.Cell{Row: int32(v.firstRow + row), Col: int32(unit)})
				}
			}
		}
	}
	return cells
}

// takeChances sets the candidates' probabilities in each row. It takes the chances
// of their units from the front of a list, and returns the rest of the list.
func (v *ballot) takeChances(chances []float32) []float32 {
	rowsOf := map[string][]float64{}
	for i := range v.candidates {
		c := &v.candidates[i]
		units := len(v.byLemma[c.lemma])
		cells := units * len(v.queries)
		c.units = chances[:cells]
		chances = chances[cells:]

		c.rows = make([]float64, len(v.queries))
		rowsOf[c.lemma] = c.rows
		for row := range c.rows {
			unitChances := c.unitsIn(row, units)
			f32.Scale(unitChances, unitChances, v.softmaxShare[v.firstRow+row])
			c.rows[row] = float64(f32.Sum(unitChances))
		}
	}
	for row := range v.queries {
		for _, granted := range v.grants[v.firstRow+row] {
			if rows := rowsOf[granted.lemma()]; rows != nil {
				rows[row] += float64(granted.chance)
			}
		}
	}
	return chances
}

// rank sorts the candidates again, after their rows have changed.
func (v *ballot) rank() {
	for i, c := range v.candidates {
		v.candidates[i].mean = f64.Mean(c.rows)
	}
	slices.SortFunc(v.candidates, byMean)
}

// winners returns the candidates to list. If the ballot has an opinion, that corrects their means first.
func (v *ballot) winners() []candidate {
	if v.opinion != nil {
		for i, c := range v.candidates {
			rate := v.PerSentence * f64.Mean(c.rows)
			v.candidates[i].mean = v.opinion.Rate(c.lemma, rate) / v.PerSentence
		}
		slices.SortFunc(v.candidates, byMean)
	}
	return v.candidates[:min(v.Top, len(v.candidates))]
}
