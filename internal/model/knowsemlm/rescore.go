package knowsemlm

import (
	"cmp"
	"math"
	"slices"

	"ensue/internal/nn"
)

// The shortlist is so many lemmas, each in so many gaps. Each is judged by the
// tokens that follow it, up to lookAhead.
const (
	shortLemmas = 12
	shortGaps   = 3
	lookAhead   = 2
)

// trust is the power of the likelihood ratio. The gap head has already read the
// following sentence, so the ratio may only settle close calls: at 0.25 it
// already lowers recall on development data.
const trust = 0.1

// rescore weighs the best pairs of a gap and a lemma by sequence probability,
// as section 5.1 of the paper does: by how much likelier the story's next
// tokens become once the event is put in.
func (b *batch) rescore(v *ballot, gaps []query) {
	s := b.stories[0]
	type trial struct {
		// rows is the candidate's, and nil in a run with nothing put in.
		rows []float64
		gap  int
	}
	var trials []trial
	var in inputs
	var lengths, targets []int
	var starts []nn.State
	var queries []query
	// run queues a first token and those after a gap, with a query for each that it must predict.
	run := func(first token, start, gap int) {
		from := gaps[gap].token
		n := min(lookAhead, len(s.tokens)-1-from)
		for i := range n {
			if i > 0 {
				first = s.tokens[from+i]
			}
			in.add(b, 0, first)
			queries, targets = append(queries, query{token: from + i}), append(targets, int(s.tokens[from+i+1].unit))
		}
		lengths, starts = append(lengths, n), append(starts, b.stateAt(start))
	}
	// plain has the run with nothing put in, for each gap that is tried.
	plain := map[int]int{}
	for _, c := range v.candidates[:min(shortLemmas, len(v.candidates))] {
		order := make([]int, len(gaps))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(c.rows[j], c.rows[i]) })
		unit := int32(b.unitIDs[v.guess(c, order[0]).Predicate])
		for _, gap := range order[:min(shortGaps, len(order))] {
			at := gaps[gap].token
			if _, ok := plain[gap]; !ok {
				plain[gap], trials = len(trials), append(trials, trial{})
				run(s.tokens[at], at-1, gap)
			}
			trials = append(trials, trial{c.rows, gap})
			run(token{unit: unit}, at, gap)
		}
	}
	if len(trials) == 0 {
		return
	}
	states, _ := b.lstm.Apply(b.g, in.vectors(b), lengths, starts)
	likelihoods := sumRuns(b.ask(tokenHead, queries, states), targets, lengths)

	// The shortlist keeps its total, so that the probabilities stay calibrated.
	var before, after float64
	for i, t := range trials {
		if t.rows != nil {
			before += t.rows[t.gap]
			t.rows[t.gap] *= math.Exp(trust * (likelihoods[i] - likelihoods[plain[t.gap]]))
			after += t.rows[t.gap]
		}
	}
	for _, t := range trials {
		if t.rows != nil {
			t.rows[t.gap] *= before / after
		}
	}
	v.rank()
}

// sumRuns returns the log-likelihood of the targets in each run of rows.
func sumRuns(f forecast, targets, lengths []int) []float64 {
	sums, row, shares := make([]float64, len(lengths)), 0, make([]float32, len(f.Outcomes))
	for i, n := range lengths {
		for range n {
			lo, hi := f.Span(row)
			p, q := f.Scores.Row(row), shares[lo:hi]
			lambda := f.Split(row, p, q)
			chance := (1 - lambda) * p[targets[row]]
			for j, outcome := range f.Outcomes[lo:hi] {
				if outcome == targets[row] {
					chance += lambda * q[j]
				}
			}
			sums[i] += math.Log(float64(chance))
			row++
		}
	}
	return sums
}
