package knowsemlm

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"

	"ensue/internal/lexicon"
	"ensue/internal/nn"
	"ensue/schemas"
)

// A ballot is the forecast for one request in probabilities, summed by lemma.
type ballot struct {
	*Request
	queries []query
	// most is how many candidates to keep.
	most int

	// The rest is set by vote. The ballot's rows of the tally start at first.
	*tally
	first int
	// candidates is sorted by the mean over the rows.
	candidates []candidate
}

// A tally is the forecast that some ballots share.
type tally struct {
	*Model
	forecast
	// plain has the share of each row that goes to the softmax over units, and
	// edges the probability that each gives its outcome.
	plain, edges []float32
}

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
	t, poll := &tally{Model: b.Model}, nn.Poll{Groups: &b.lemmaUnits}
	var queries []query
	for _, v := range ballots {
		v.tally, v.first, queries = t, len(queries), append(queries, v.queries...)
		poll.Places = min(max(poll.Places, v.most), len(b.lemmas))
	}
	t.forecast = b.answer(kind, queries)
	units := nn.Normalize(b.g, t.Scores)
	t.Fetch(b.g)
	b.g.Wait()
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

// weigh divides each row between the units and the edges.
func (t *tally) weigh() {
	t.plain, t.edges = make([]float32, len(t.Ends)), make([]float32, len(t.sources))
	for row := range t.plain {
		lo, hi := t.Span(row)
		lambda := t.Split(row, t.edges[lo:hi])
		added, kept := addedEvidence(t.sources[lo:hi])
		t.plain[row] = kept * (1 - lambda)
		for i := lo; i < hi; i++ {
			t.edges[i] = kept*lambda*t.edges[i] + added[i-lo]
		}
	}
}

// enter adds the ballot to a poll. An outcome is found by name, so a rule can
// predict what training never saw: such a lemma becomes a candidate at once.
func (v *ballot) enter(poll *nn.Poll) {
	each, byRule := 1/float32(len(v.queries)), map[string]float32{}
	for row := v.first; row < v.first+len(v.queries); row++ {
		poll.Rows.Add(row, each*v.plain[row])
		for i, hi := v.Span(row); i < hi; i++ {
			byRule[v.sources[i].lemma()] += each * v.edges[i]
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
	v.candidates = v.candidates[:min(v.most, len(v.candidates))]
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
		for i, hi := v.Span(v.first + row); i < hi; i++ {
			if own := rows[v.sources[i].lemma()]; own != nil {
				own[row] += float64(v.edges[i])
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

func (s source) lemma() string { return lexicon.Lemma(outcome(s.rule, s.way)) }

func byMean(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.mean, a.mean), strings.Compare(a.lemma, b.lemma))
}

// addedEvidence returns the probability that each rule is given for the
// sentences added to its base, or for being declared, and the share that is left for the network. In
// training the LSTM absorbs what the base knows, so the network learns to give
// rules little weight, and next to none if their outcome surprises it. Left to
// itself, it would ignore what users teach it.
func addedEvidence(sources []source) (shares []float32, kept float32) {
	// Added evidence gets a tenth at most, and a rule half its weight at ten sentences.
	const most, half = 0.1, 10
	shares = make([]float32, len(sources))
	total := float32(half)
	for i, src := range sources {
		n, nearness := float32(src.rule.Added), 2/float32(2+src.distance)
		if src.rule.Source == schemas.Declared {
			n = declaredWorth
		}
		shares[i], total = nearness*n*n/(n+half), total+nearness*n
	}
	kept = 1
	for i := range shares {
		shares[i] *= most / total
		kept -= shares[i]
	}
	return shares, kept
}
