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

// A ballot is the forecast for one request in probabilities, summed by lemma.
type ballot struct {
	*Request
	queries []query
	// most is how many candidates to keep.
	most    int
	opinion *Opinion

	// The rest is set by vote. The ballot's rows of the tally start at first.
	*tally
	first int
	// candidates is sorted by the mean over the rows.
	candidates []candidate
}

// weighedLemmas is how many of its own the model puts to a second opinion.
const weighedLemmas = 24

type candidate struct {
	lemma string
	// rows has its probability in each row, and units that of each of its units, row by row.
	rows  []float64
	units []float32
	mean  float64
}

// vote finds the candidates of each ballot. The softmax over all units, its
// sum by lemma and the choice of the best are left to the device.
func (b *batch) vote(kind int, ballots []*ballot) {
	t, poll := &tally{batch: b}, nn.Poll{Groups: &b.lemmaUnits}
	var queries []query
	for _, v := range ballots {
		v.tally, v.first, queries = t, len(queries), append(queries, v.queries...)
		if v.opinion != nil {
			v.most = max(v.most, weighedLemmas)
		}
		poll.Places = min(max(poll.Places, v.most), len(b.lemmas))
	}
	t.forecast = b.answer(kind, queries)
	units := nn.Normalize(b.g, t.Scores)
	t.weigh()

	for _, v := range ballots {
		v.enter(&poll)
	}
	places := units.Top(b.g, poll)
	b.g.Wait()

	var cells []nn.Cell
	for i, v := range ballots {
		v.choose(places[i*poll.Places:][:poll.Places])
		for _, c := range v.candidates {
			own := b.byLemma[c.lemma]
			for row := range v.queries {
				for _, u := range own {
					cells = append(cells, nn.Cell{Row: int32(v.first + row), Col: int32(u)})
				}
			}
		}
	}
	chances := units.Chances(b.g, cells)
	b.g.Wait()
	for _, v := range ballots {
		chances = v.fill(chances)
	}
}

// enter adds the ballot to a poll. An outcome is found by name, so a rule can
// predict what training never saw: such a lemma becomes a candidate at once.
func (v *ballot) enter(poll *nn.Poll) {
	each, byRule := 1/float32(len(v.queries)), map[string]float32{}
	for row := v.first; row < v.first+len(v.queries); row++ {
		poll.Rows.Add(row, each*v.plain[row])
		for _, d := range v.direct[row] {
			byRule[d.lemma()] += each * d.chance
		}
	}
	for lemma := range v.Barred {
		byRule[lemma] = float32(math.Inf(-1))
	}
	for lemma, mean := range byRule {
		if id, known := v.lemmaIDs[lemma]; known {
			poll.Extra.Add(id, mean)
		} else if mean >= 0 {
			v.candidates = append(v.candidates, candidate{lemma: lemma, mean: float64(mean)})
		}
	}
	poll.Rows.Put()
	poll.Extra.Put()
}

func (v *ballot) choose(places []nn.Place) {
	for _, p := range places {
		if p.Total >= 0 {
			v.candidates = append(v.candidates, candidate{lemma: v.lemmas[p.Group], mean: float64(p.Total)})
		}
	}
	slices.SortFunc(v.candidates, byMean)
	if v.candidates = v.candidates[:min(v.most, len(v.candidates))]; v.opinion == nil {
		return
	}
	for _, lemma := range v.opinion.Proposed {
		if v.byLemma[lemma] != nil && !v.Barred[lemma] && !slices.ContainsFunc(v.candidates, func(c candidate) bool { return c.lemma == lemma }) {
			v.candidates = append(v.candidates, candidate{lemma: lemma})
		}
	}
}

// fill takes the chances of the candidates' units from the front of a list, and returns the rest.
func (v *ballot) fill(chances []float32) []float32 {
	rows := map[string][]float64{}
	for i := range v.candidates {
		c := &v.candidates[i]
		n := len(v.byLemma[c.lemma])
		c.rows, c.units, chances = make([]float64, len(v.queries)), chances[:n*len(v.queries)], chances[n*len(v.queries):]
		rows[c.lemma] = c.rows
		for row := range c.rows {
			units := c.units[row*n:][:n]
			f32.Scale(units, units, v.plain[v.first+row])
			c.rows[row] = float64(f32.Sum(units))
		}
	}
	for row := range v.queries {
		for _, d := range v.direct[v.first+row] {
			if own := rows[d.lemma()]; own != nil {
				own[row] += float64(d.chance)
			}
		}
	}
	return chances
}

func (v *ballot) rank() {
	for i, c := range v.candidates {
		v.candidates[i].mean = f64.Mean(c.rows)
	}
	slices.SortFunc(v.candidates, byMean)
}

// winners returns the candidates to list.
func (v *ballot) winners() []candidate {
	if v.opinion != nil {
		for i, c := range v.candidates {
			v.candidates[i].mean = v.opinion.Rate(c.lemma, v.PerSentence*f64.Mean(c.rows)) / v.PerSentence
		}
		slices.SortFunc(v.candidates, byMean)
	}
	return v.candidates[:min(v.Top, len(v.candidates))]
}

func byMean(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.mean, a.mean), strings.Compare(a.lemma, b.lemma))
}
